import time

from tests.sidecars import DAY, refused


def test_a_new_world_runs_on_the_wall_clock(world):
    assert time.time() <= world.get_time() <= time.time()
    with refused("wrong_clock", "set_time"):
        world.advance_time(1)


def test_game_time_moves_only_when_told_and_survives_a_kill(sidecar):
    with sidecar.connect() as world:
        world.set_time(10)
        world.advance_time(0.75)
        sidecar.restart()
        assert world.get_time() == 10.75
        assert world.get_memory("A", world.add_memory("A", {"content": "x"})).timestamp == 10


def test_zero_is_a_time_like_any_other(game):
    game.set_time(500)
    memory_id = game.add_memory("Mara", {"content": "dawn", "timestamp": 0})
    assert game.get_memory("Mara", memory_id).timestamp == 0


def test_switching_a_world_with_memories_needs_the_shift_that_keeps_their_ages(sidecar):
    with sidecar.connect() as world:
        world.add_memory("Mara", {"content": "x", "timestamp": time.time() - 3.5 * DAY})
        sidecar.restart()
        with refused("wrong_clock", "set_time(seconds, true)"):
            world.set_time(0)
        world.set_time(0, shift_memories=True)
        assert "[3 days ago] x" in world.format_memories_for_prompt("Mara")
        assert world.get_time() == 0


def test_a_setting_gives_game_time_and_its_start(world):
    world.configure_world({"game_time": True, "start_time": 600})
    world.advance_time(50)
    world.configure_world({"game_time": True, "memory_limit": 7})
    assert world.get_time() == 650
    world.new_game()
    assert world.get_time() == 600


def test_a_new_game_winds_game_time_back_to_where_it_first_began(world):
    world.set_time(100)
    world.set_time(900)
    world.new_game()
    assert (world.get_time(), world.get_world_info()["clock"]) == (100, "game")


def test_the_setting_waits_for_a_new_game_if_the_world_holds_memories(world):
    world.define_memories("Mara", [{"content": "x"}])
    world.configure_world({"game_time": True, "memory_limit": 50})
    with refused("wrong_clock", "new_game"):
        world.advance_time(1)
    world.new_game()
    assert (world.get_time(), world.get_memories("Mara", 99_999)[0].timestamp) == (0, 0)
