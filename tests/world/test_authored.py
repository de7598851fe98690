from tests.sidecars import WEEK, contents, everything, refused

BACKSTORY = [{"content": "I was born at the mill"}, {"id": "trade", "content": "I bake bread"}]


def test_defining_at_every_start_adds_each_memory_once(sidecar):
    with sidecar.connect() as world:
        world.define_memories("Mara", BACKSTORY)
        sidecar.restart()
        world.define_memories("Mara", BACKSTORY)
        assert contents(everything(world, "Mara")) == ["I was born at the mill", "I bake bread"]


def test_what_play_changed_stays_until_a_new_game(game):
    game.define_memories("Mara", BACKSTORY)
    born, _ = everything(game, "Mara")
    game.forget_memory("Mara", born.id)
    game.update_memory("Mara", "trade", {"content": "I brew ale"})
    game.define_memories("Mara", [BACKSTORY[0], {"id": "trade", "content": "I bake cakes"}])
    assert contents(everything(game, "Mara")) == ["I brew ale"]
    game.new_game()
    assert contents(everything(game, "Mara")) == ["I was born at the mill", "I bake cakes"]


def test_rewording_reaches_a_memory_that_play_left_alone(game):
    game.define_memories("Mara", BACKSTORY)
    game.advance_time(2 * WEEK)
    game.consolidate_old_memories("Mara")
    game.define_memories("Mara", [{"id": "trade", "content": "I bake cakes"}])
    memory = game.get_memory("Mara", "trade")
    assert (memory.content, memory.timestamp) == ("I bake cakes", 0)


def test_replace_withdraws_the_other_definitions(game):
    game.define_memories("Mara", BACKSTORY)
    game.add_memory("Mara", {"content": "played"})
    game.define_memories("Mara", [{"content": "I was born at sea"}], replace=True)
    assert contents(everything(game, "Mara")) == ["played", "I was born at sea"]
    game.new_game()
    assert contents(everything(game, "Mara")) == ["I was born at sea"]


def test_definitions_outlast_loading_a_slot_from_before_them(game):
    game.save_slot("old version")
    game.define_memories("Mara", BACKSTORY)
    game.load_slot("old version")
    assert game.count_memories("Mara") == 0
    game.new_game()
    assert game.count_memories("Mara") == 2


def test_two_definitions_cannot_share_an_id(game):
    with refused("id_conflict", "'a'"):
        game.define_memories("Mara", [{"id": "a", "content": "x"}, {"id": "a", "content": "y"}])
    game.new_game()
    assert game.list_agents() == []
