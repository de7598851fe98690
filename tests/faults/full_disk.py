"""Tests on a file system that is really full. test_disk.py runs them where they may mount one."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from folkmind.storage.sqlite import SqliteStorage
from tests.sidecars import Sidecar, contents, everything, refused

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder], check=True)
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(data):
    with (data / "filler").open("ab", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(4096))
    assert shutil.disk_usage(data).free == 0


def play(data, end=Sidecar.stop):
    with Sidecar(data) as sidecar:
        with sidecar.connect() as world:
            world.add_memories("Mara", [{"content": f"{n} " + "x" * 900} for n in range(300)])
            world.save_slot("old")
            world.save_slot("new")
            world.add_memory("Tom", {"content": "unsaved"})
        end(sidecar)


@pytest.mark.parametrize("end", [Sidecar.stop, Sidecar.kill])
def test_a_start_can_read_list_and_delete_and_then_write(data, end):
    play(data, end)
    for file in filter(Path.is_file, data.iterdir()):
        file.unlink()
    fill(data)
    with Sidecar(data) as sidecar, sidecar.connect() as world:
        assert contents(world.get_memories("Tom")) == ["unsaved"]
        with refused("storage_failed", "Free some space"):
            world.add_memories("Tom", [{"content": "refused" * 900}] * 30)
        with refused("storage_failed", "Free some space"):
            world.save_slot("new")
        assert [slot["name"] for slot in world.list_slots()] == ["new", "old"]
        world.delete_slot("old")
        world.add_memory("Tom", {"content": "after"})
        sidecar.restart()
        assert contents(everything(world, "Tom")) == ["unsaved", "after"]
        assert [(s["name"], s["damaged"]) for s in world.list_slots()] == [("new", False)]


def test_a_deletion_that_frees_nothing_still_succeeds(data):
    play(data)
    for number, slot in enumerate(data.glob("worlds/*/slots/*")):
        (data / str(number)).hardlink_to(slot)
    fill(data)
    with Sidecar(data) as sidecar, sidecar.connect() as world:
        world.delete_slot("old")
        fill(data)
        world.delete_slot("new")
        assert world.list_slots() == []


def test_a_world_of_format_1_is_read_and_upgraded_once_there_is_room(data):
    shutil.copytree(FORMAT_1 / "data", data, dirs_exist_ok=True)
    fill(data)
    with Sidecar(data) as sidecar, sidecar.connect() as world:
        assert world.get_memory("Tom", "theft").actor == "Wren"
        with refused("storage_failed"):
            world.advance_time(1)
        before = world.export_world()
        (data / "filler").unlink()
        world.save_slot("upgraded")
        sidecar.restart()
        assert world.export_world() == before
    assert len(list(data.glob("worlds/*/world.format-1.db"))) == 1


def test_slots_from_a_cloud_folder_can_be_deleted_before_the_world_exists(data, tmp_path):
    play(tmp_path / "first")
    slots = SqliteStorage(data).folder("default").path.with_name("slots")
    shutil.copytree(next(tmp_path.glob("first/worlds/*/slots")), slots)
    fill(data)
    with Sidecar(data) as sidecar, sidecar.connect() as world:
        assert world.list_agents() == []
        world.delete_slot("old")
        world.add_memory("Tom", {"content": "first"})
        assert [slot["name"] for slot in world.list_slots()] == ["new"]


def test_a_game_makes_room_although_its_queued_writes_are_refused(data, project):
    play(data)
    fill(data)
    project.settings["folkmind/world/memory_limit"] = 500
    run = project.run("recovery.gd", "make_room")
    assert run["before"] == [["unsaved"], ["new", "old"]]
    assert run["deleted"] is run["flushed"] is True
    assert run["after"] == [["queued", "unsaved"], ["new"], 500]
