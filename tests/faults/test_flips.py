import sqlite3
from contextlib import closing

import pytest

from folkmind.storage.database import Database
from folkmind.storage.sqlite import SqliteStorage
from tests.faults.flips import flip
from tests.postgres import run_sql
from tests.sidecars import Sidecar, contents, refused


def test_no_flipped_bit_of_a_file_reaches_a_slot_or_an_export(tmp_path):
    outcomes = flip(tmp_path, 15, seed=0)
    assert all(outcomes[place, "refused"] for place in ("closed", "open", "journal"))


def test_no_flipped_or_lost_row_of_a_database_reaches_a_slot_or_an_export(tmp_path, database):
    outcomes = flip(tmp_path, 20, seed=0, database=database)
    assert {outcome for _, outcome in outcomes} == {"refused"}
    assert {place for place, _ in outcomes} == {"partition", "kind", "key", "value", "row"}


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE records SET value = replace(value, 'content', 'contenu') WHERE key = 'm'",
        "UPDATE records SET key = 'n' WHERE key = 'm'",
        "UPDATE records SET key = CAST(key AS BLOB) WHERE key = 'm'",
        "UPDATE records SET kind = 'memorx' WHERE key = 'm'",
        "UPDATE records SET partition = 'agent:Tom' WHERE key = 'm'",
        "DELETE FROM records WHERE key = 'm'",
        "DELETE FROM records WHERE partition = 'agent:Mara'",
        "UPDATE records SET key = 'agent:Marb' WHERE key = 'agent:Mara'",
    ],
)
def test_a_changed_or_lost_record_is_damage_for_its_character_and_for_a_save(
    shared_sidecar, world_name, change
):
    folder = SqliteStorage(shared_sidecar.data).folder(world_name)
    with shared_sidecar.connect(world_name) as world:
        world.add_memories("Mara", [{"id": "m", "content": "one"}, {"content": "two"}])
        world.add_memory("Wren", {"content": "unharmed"})
        world.save_slot("good")
        world.load_slot("good")
        with closing(sqlite3.connect(folder.path)) as database, database:
            assert database.execute(change).rowcount
        with refused("damaged", "'agent:Mara'", "The newest undamaged slot is 'good'"):
            world.get_memories("Mara")
        assert contents(world.get_memories("Wren")) == ["unharmed"]
        with refused("damaged"):
            world.save_slot("good")
        world.load_slot("good")
        assert len(world.get_memories("Mara")) == 2


def test_the_newest_slot_that_passes_its_checksum_is_named(sidecar):
    with sidecar.connect() as world:
        for name in ("old", "sound", "spoilt"):
            world.save_slot(name)
        (path,) = sidecar.data.glob("worlds/*/slots/spoilt-*")
        path.write_bytes(path.read_bytes().replace(b"CREATE", b"CREATF"))
        assert [slot["damaged"] for slot in world.list_slots()] == [True, False, False]
        with refused("damaged", "'spoilt'", "The newest undamaged slot is 'sound'"):
            world.load_slot("spoilt")


@pytest.mark.parametrize(
    "change", ["UPDATE folkmind.slot_parts SET keys[1] = 'x'", "DELETE FROM folkmind.slot_parts"]
)
def test_a_damaged_slot_in_a_database_is_refused_and_listed(tmp_path, database, change):
    with Sidecar(tmp_path, f"--database={database}") as sidecar, sidecar.connect() as world:
        world.save_slot("sound")
        world.add_memory("Mara", {"content": "kept"})
        world.save_slot("spoilt")
        run_sql(database, f"{change} WHERE slot = (SELECT max(id) FROM folkmind.slots)")
        with refused("damaged", "'spoilt'", "The newest undamaged slot is 'sound'"):
            world.load_slot("spoilt")
        sidecar.restart()
        assert [slot["damaged"] for slot in world.list_slots()] == [True, False]
        assert contents(world.get_memories("Mara")) == ["kept"]


async def test_a_save_of_untouched_files_need_not_read_the_records(tmp_path, monkeypatch):
    """Also after checkpoints, a restart and a load. It keeps saves quick."""
    checks = []
    monkeypatch.setattr(Database, "require_checksums", lambda database: checks.append(database))
    for _ in range(2):
        store = SqliteStorage(tmp_path).store("w")
        fence = await store.open()
        for step in (lambda: store.restore("s", {}, fence), store.size):  # noqa: B023
            for number in range(12):
                await store.commit({("p", "k", ""): f"{number} " * 300_000}, fence)
            assert next(tmp_path.rglob("*-wal")).stat().st_size < 6_000_000
            await store.snapshot("s", 0, 0, fence)
            await step()
        await store.commit({("p", "k", "last"): fence}, fence)
        await store.close()
    assert checks == []
    next(tmp_path.rglob("world.crc")).unlink()
    store = SqliteStorage(tmp_path).store("w")
    await store.snapshot("s", 0, 0, await store.open())
    await store.close()
    assert len(checks) == 1


def test_a_flipped_fence_is_damage_and_not_another_sidecar(shared_sidecar, world_name):
    path = SqliteStorage(shared_sidecar.data).folder(world_name).path
    with shared_sidecar.connect(world_name) as world:
        world.save_slot("good")
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE owner SET fence = fence + 4")
        with refused("damaged", "'good'"):
            world.add_memory("Mara", {"content": "refused"})
        world.load_slot("good")
        world.add_memory("Mara", {"content": "stored"})
