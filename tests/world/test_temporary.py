import pytest

from tests.sidecars import contents, refused

PAST = [{"content": "Grew up in the hills"}]


def spawn(world, name):
    world.add_temporary_agent(name, PAST)
    world.define_memories(name, [{"content": "Owes the chief a horse"}])
    world.define_block(name, "persona", "I am a bandit.")
    world.define_group("Gang", [{"id": "cave", "content": "The loot is in the cave"}], [name])
    world.update_relationship(name, "Chief", 0)


def assert_gone(world, name):
    for _ in ("in this playthrough", "in a new game"):
        assert name not in world.list_agents()
        assert world.list_group_members("Gang") == []
        assert "bandit" not in world.get_system_prompt_addition(name)
        world.new_game()
    world.add_temporary_agent(name)
    world.forget_agent(name)
    world.add_memory(name, {"content": "Settled down"})
    world.forget_temporary_agents()
    assert name in world.list_agents(), "the name is still marked as temporary"


def test_a_forgotten_temporary_character_does_not_return_in_a_new_game(world):
    spawn(world, "Bandit")
    world.forget_agent("Bandit")
    assert_gone(world, "Bandit")


@pytest.mark.parametrize("cause", ["crash", "slot", "earlier slot", "new game"])
def test_what_is_left_behind_can_be_cleared(sidecar, cause):
    with sidecar.connect() as world:
        world.save_slot("before")
        spawn(world, "Bandit")
        if cause == "crash":
            sidecar.restart()
        elif cause == "slot":
            world.save_slot("during")
            world.forget_agent("Bandit")
            world.load_slot("during")
        elif cause == "earlier slot":
            world.load_slot("before")
        else:
            world.new_game()
        world.forget_temporary_agents()
        assert_gone(world, "Bandit")


def test_clearing_spares_those_to_keep_and_the_cast(world):
    for name in ("Ash", "Birch"):
        world.add_temporary_agent(name, PAST)
    world.add_memory("Mara", {"content": "Saw a bandit"})
    world.rename_agent("Birch", "Cedar")
    world.forget_temporary_agents(["Ash"])
    assert world.list_agents() == ["Ash", "Mara"]


def test_adding_it_again_changes_nothing(world):
    world.add_temporary_agent("Bandit", PAST)
    (memory,) = world.get_memories("Bandit")
    world.forget_memory("Bandit", memory.id)
    world.add_temporary_agent("Bandit", PAST)
    assert world.get_memories("Bandit") == []


def test_a_lasting_character_cannot_be_made_temporary(world):
    world.add_memory("Mara", {"content": "Baked bread"})
    with refused("id_conflict", "lasting character"):
        world.add_temporary_agent("Mara")
    world.forget_temporary_agents()
    assert contents(world.get_memories("Mara")) == ["Baked bread"]
