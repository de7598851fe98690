"""What a game has after it has left a damaged world, or has come to another computer."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.sidecars import Sidecar, contents, refused, run_command


def spoil(data, partition):
    (path,) = data.glob("worlds/*/world.db")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE records SET key = key || 'x' WHERE partition = ?", (partition,))


def keep_only_slots(data):
    for path in [*data.rglob("*")]:
        if path.is_file() and path.suffix != ".slot":
            path.unlink()


@pytest.mark.parametrize(
    ("fault", "slot"),
    [
        (lambda data: next(data.glob("worlds/*/world.db")).write_bytes(b""), ""),
        (lambda data: spoil(data, "setup"), "good"),
        (lambda data: spoil(data, "world"), ""),
        (keep_only_slots, ""),
    ],
    ids=["emptied", "set-up", "playthrough", "second computer"],
)
def test_the_addons_settings_and_definitions_hold_after_a_recovery(project, fault, slot):
    project.settings["folkmind/world/game_time"] = True
    assert project.run("recovery.gd", "start_and_save", axis="awe")["saved"]
    fault(project.data)
    project.settings["folkmind/world/memory_limit"] = 500
    run = project.run("recovery.gd", "start_and_recover", axis="envy", slot=slot)
    if fault is keep_only_slots:
        assert run["error"] == {}
    else:
        assert "The newest undamaged slot is 'good'." in run["error"]["message"]
    assert (run["slots"], run["recovered"]) == (["good"], True)
    assert (run["backstory"], run["axes"]) == (["I was born at the mill"], ["envy"])
    assert (run["info"]["clock"], run["info"]["settings"]["memory_limit"]) == ("game", 500)


def test_a_set_up_that_is_damaged_during_play_comes_back_from_memory(sidecar):
    with sidecar.connect() as world:
        world.define_feeling_axes({"awe": {}})
        spoil(sidecar.data, "setup")
        world.new_game()
        sidecar.restart()
        assert list(world.get_feelings("Mara", "Tom")["axes"]) == ["awe"]
        world.save_slot("sound again")


def test_a_slot_of_a_damaged_world_can_be_deleted(sidecar):
    with sidecar.connect() as world:
        world.set_time(0)
        world.save_slot("good")
        sidecar.stop()
        spoil(sidecar.data, "world")
        sidecar.start()
        world.delete_slot("good")
        with refused("damaged", "There is no undamaged slot"):
            world.list_agents()


def test_slots_from_a_cloud_folder_are_ordinary_and_so_is_the_copy_of_a_conflict(tmp_path):
    with Sidecar(tmp_path) as sidecar:
        with sidecar.connect() as world:
            world.add_memory("Mara", {"content": "on one computer"})
            world.save_slot("auto")
            (path,) = tmp_path.glob("worlds/*/slots/*")
            copy = shutil.copy(path, path.with_name("auto (conflict).slot"))
            world.add_memory("Mara", {"content": "on the other"})
            world.save_slot("auto")
        sidecar.stop()
        keep_only_slots(tmp_path)
        assert run_command("check", "--data", tmp_path).returncode == 0
        with sidecar.start().connect() as world:
            assert world.list_agents() == []
            assert [slot["name"] for slot in world.list_slots()] == ["auto", copy.name]
            world.load_slot(copy.name)
            assert contents(world.get_memories("Mara")) == ["on one computer"]
            assert world.list_worlds() == ["default"]
