"""A computer that gets only the slot files also gets the settings and definitions in them."""

import shutil

import pytest

from tests.sidecars import Sidecar, contents

SETTINGS = {"game_time": True, "start_time": 50, "language": "german"}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    data = tmp_path_factory.mktemp("first")
    with Sidecar(data) as sidecar, sidecar.connect() as world:
        world.configure_world(SETTINGS)
        world.define_memories("Mara", [{"content": "born at sea"}])
        world.define_memories("Tom", [{"content": "cut from the game"}])
        world.set_time(100)
        world.save_slot("old")
        world.define_memories("Tom", [], True)
        world.save_slot("new")
    return data


@pytest.fixture
def second(first, tmp_path):
    slots = next(first.glob("worlds/*/slots"))
    shutil.copytree(slots, tmp_path / slots.relative_to(first))
    return tmp_path


def test_it_has_the_set_up_of_the_newest_slot_whichever_it_loads(second):
    with Sidecar(second) as sidecar, sidecar.connect() as world:
        assert (world.list_agents(), world.get_time()) == ([], 50)
        world.load_slot("old")
        assert world.get_settings()["world"].items() >= SETTINGS.items()
        world.new_game()
        assert (world.list_agents(), world.get_time()) == (["Mara"], 50)
        assert contents(world.get_memories("Mara")) == ["born at sea"]


def test_what_the_game_changes_or_withdraws_there_stays_so(second):
    with Sidecar(second) as sidecar:
        with sidecar.connect() as world:
            world.configure_world({"language": "french"})
            world.define_memories("Mara", [], True)
        sidecar.stop()
        with sidecar.start().connect() as world:
            world.load_slot("new")
            assert world.get_settings()["world"]["language"] == "french"
            world.new_game()
            assert world.list_agents() == []


def test_a_damaged_slot_is_passed_over(second):
    (newest,) = second.glob("worlds/*/slots/new-*")
    newest.write_bytes(newest.read_bytes()[:-9])
    with Sidecar(second) as sidecar, sidecar.connect() as world:
        world.new_game()
        assert world.list_agents() == ["Mara", "Tom"]
