import pytest

from folkmind.storage.sqlite import SqliteStorage
from tests.sidecars import contents, refused, run_command


@pytest.fixture
def stopped(sidecar):
    with sidecar.connect() as world:
        world.add_memories("Mara", [{"content": f"memory {n} " * 20} for n in range(300)])
        world.save_slot("good")
        world.add_memory("Tom", {"content": "after the save"})
    sidecar.stop()
    return sidecar


def overwrite_the_middle(data):
    middle = len(data) // 8192 * 4096
    return data[:middle] + b"\xab" * 8192 + data[middle + 8192 :]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"not a database" * 500,
        overwrite_the_middle,
        lambda data: data.replace(b'"memory 7 ', b"\0memory 7 "),
    ],
    ids=["emptied", "cut short", "replaced", "pages overwritten", "record overwritten"],
)
def test_a_damaged_world_is_reported_kept_and_recovered_from_a_slot(stopped, spoil):
    (path,) = stopped.data.glob("worlds/*/world.db")
    spoilt = spoil(path.read_bytes())
    path.write_bytes(spoilt)
    report = run_command("check", "--data", stopped.data)
    assert report.returncode == 1
    assert "PROBLEM world 'default'" in report.stdout
    assert "ok        slot 'good'" in report.stdout
    assert path.read_bytes() == spoilt

    with stopped.start().connect() as world:
        with refused("damaged", str(path)):
            world.get_memories("Mara")
        with refused("damaged"):
            world.add_memory("Mara", {"content": "x"})
        with refused("damaged"):
            world.save_slot("good")
        assert [slot["name"] for slot in world.list_slots()] == ["good"]
        world.load_slot("good")
        assert len(world.get_memories("Mara", 1000)) == 300
        world.save_slot("good")
    assert path.with_name("world.damaged-1.db").stat().st_size >= len(spoilt)


def test_a_missing_database_is_not_an_empty_world(stopped):
    next(stopped.data.glob("worlds/*/world.db")).unlink()
    with stopped.start().connect() as world:
        with refused("damaged", "missing"):
            world.list_agents()
        world.new_game()
        assert world.list_agents() == []


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:-9], lambda data: data.replace(b"memory 7 ", b"memory 8 ")]
)
def test_a_damaged_slot_is_refused_and_leaves_the_world(stopped, spoil):
    (path,) = stopped.data.glob("worlds/*/slots/*.slot")
    path.write_bytes(spoil(path.read_bytes()))
    assert "PROBLEM   slot 'good'" in run_command("check", "--data", stopped.data).stdout
    with stopped.start().connect() as world:
        with refused("damaged", "'good'", "checksum"):
            world.load_slot("good")
        assert contents(world.get_memories("Tom")) == ["after the save"]
        world.save_slot("another")


def test_a_slot_without_a_readable_name_is_listed_and_can_be_deleted(stopped):
    (path,) = stopped.data.glob("worlds/*/slots/*.slot")
    path.write_bytes(b"")
    with stopped.start().connect() as world:
        (slot,) = world.list_slots()
        assert (slot["name"], slot["damaged"]) == (path.name, True)
        world.delete_slot(slot["name"])
        assert world.list_slots() == []


async def test_damage_that_nothing_has_read_yet_is_not_saved_over_a_good_slot(stopped):
    (path,) = stopped.data.glob("worlds/*/world.db")
    path.write_bytes(overwrite_the_middle(path.read_bytes()))
    (slot,) = stopped.data.glob("worlds/*/slots/*.slot")
    before = slot.read_bytes()
    store = SqliteStorage(stopped.data).store("default")
    with refused("damaged"):
        await store.snapshot("good", 0, 0, await store.open())
    await store.close()
    assert slot.read_bytes() == before
