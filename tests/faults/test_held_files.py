"""Files that another program holds, as virus scanners and cloud folders do on Windows."""

import sqlite3
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from tests.sidecars import contents, refused

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows lets files be held")


def hold(path, *, alone):
    """Returns what lets go. Unless it is held `alone`, others may still read and write it."""
    import _winapi

    sharing = 0 if alone else 3
    handle = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, sharing, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    return lambda: _winapi.CloseHandle(handle)


@contextmanager
def held_for_a_moment(path, *, alone):
    timer = threading.Timer(0.5, hold(path, alone=alone))
    timer.start()
    yield
    timer.join()


@pytest.fixture
def saved(sidecar):
    with sidecar.connect() as world:
        world.add_memory("Mara", {"content": "saved"})
        world.save_slot("s")
        yield world, next(sidecar.data.glob("worlds/*/slots/*.slot"))


@on_windows
@pytest.mark.parametrize("alone", [False, True])
def test_a_slot_that_is_held_for_a_moment_is_waited_for(saved, alone):
    world, slot = saved
    for call in (world.save_slot, world.load_slot):
        with held_for_a_moment(slot, alone=alone):
            call("s")
    with held_for_a_moment(slot, alone=alone):
        assert [(each["name"], each["damaged"]) for each in world.list_slots()] == [("s", False)]
    with held_for_a_moment(slot, alone=alone):
        world.delete_slot("s")
    assert world.list_slots() == []


@on_windows
def test_the_database_and_what_a_kill_left_behind_are_waited_for(saved, sidecar):
    world, slot = saved
    database = slot.parent.with_name("world.db")
    with held_for_a_moment(database, alone=False):
        world.load_slot("s")
    for leftover, call in [
        (slot.with_name("saving.partial"), world.save_slot),
        (database.with_name("incoming.partial"), world.load_slot),
    ]:
        leftover.write_bytes(b"half")
        with held_for_a_moment(leftover, alone=True):
            call("s")
    sidecar.stop()
    sidecar.start()
    with held_for_a_moment(database, alone=True), sidecar.connect() as again:
        assert contents(again.get_memories("Mara")) == ["saved"]


@on_windows
def test_a_long_hold_is_named_and_spoils_nothing(saved):
    world, slot = saved
    world.add_memory("Mara", {"content": "later"})
    let_go = hold(slot, alone=True)
    world.save_slot("another")
    assert [each["name"] for each in world.list_slots()] == ["another", "s"]
    for call in (world.save_slot, world.delete_slot):
        with refused("storage_failed", slot.name, "Another program"):
            call("s")
    let_go()
    world.load_slot("s")
    assert contents(world.get_memories("Mara")) == ["saved"]


def test_a_program_that_reads_the_database_is_named_and_spoils_nothing(saved):
    world, slot = saved
    world.add_memory("Mara", {"content": "later"})
    with closing(sqlite3.connect(slot.parent.with_name("world.db"))) as viewer:
        viewer.execute("BEGIN")
        viewer.execute("SELECT count(*) FROM records")
        world.add_memory("Mara", {"content": "meanwhile"})
        with refused("storage_failed", "Another program"):
            world.save_slot("s")
    world.save_slot("s")
    world.load_slot("s")
    assert world.count_memories("Mara") == 3
