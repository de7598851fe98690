"""The files in fixtures/format-1 were written by the first release. Never write them again.

Those of the present format come from `python -m tests.storage.scripted_game`.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import folkmind
from folkmind.runtime import exports
from folkmind.runtime.registry import KINDS
from folkmind.world import formats
from folkmind.world.records import REPLAY
from tests.postgres import run_sql
from tests.sidecars import WEEK, Sidecar, contents, everything, refused, run_command
from tests.world.in_process import LocalClient, new_world

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")


def text_of(name):
    return (FORMAT_1 / name).read_text(encoding="utf-8")


def assert_is_the_stored_world(world):
    assert exports.read(world.export_world()) == exports.read(text_of("export.json"))
    assert world.list_agents() == ["Mara", "Tom", "李明"]
    assert world.get_time() == 2 * WEEK
    assert world.get_relationship_score("李明", "Mara") == 62
    assert world.get_memory("Mara", "lantern")[:14] == (
        *("lantern", 60, "event", ("Wren",), "Wren returned my lantern", "Lantern returned"),
        *(0.9, "mill", ("favour",), True, True, "Tom", 0.75, {"quest": [1, 2.5, None]}),
    )
    assert contents(everything(world, "Mara")) == [
        "I was born at the mill",
        "Wren returned my lantern",
        "Relationship improved by 12 points (now 62)",
        "Swept the floor",
        "(Mara, 李明) Relationship improved by 12 points (now 62) | Swept the floor",
    ]
    assert world.count_memories("Mara") == 3
    assert [memory.active for memory in world.search_memories("Mara", "floor", 1)] == [False]
    assert contents(world.search_memories("李明", "桥", 1)) == ["北门的桥塌了"]
    assert [step["agent"] for step in world.trace_memory("李明", "theft")] == ["李明", "Tom"]
    assert (world.is_lie("李明", "slander"), world.is_lie("李明", "theft")) == (True, False)
    assert world.get_feelings("Tom", "Wren")["axes"] == {"trust": -30, "awe": 30}
    assert (world.list_groups("Tom"), world.knows("Tom", "password")) == (["guards"], True)
    assert [block["value"] for block in world.get_blocks("Mara")] == [
        "I bake",
        "Is called Wren",
        "",
    ]
    (notices,) = world.get_blocks("Tom")[3:]
    assert (notices["value"], notices["limit"], notices["shared"]) == ("Curfew at ten", 200, True)
    assert "Gate damaged (turn 1)" in world.get_context_for_prompt(3)
    assert world.format_memories_for_prompt("Mara").startswith("Lately:")
    assert world.get_token_use("Mara")["limit"] == 900
    assert world.get_token_use("Tom") == {"input_tokens": 200, "output_tokens": 20, "limit": 5000}


def assert_holds_the_stored_world_and_slot(world):
    assert_is_the_stored_world(world)
    assert [(slot["name"], slot["game_time"]) for slot in world.list_slots()] == [
        ("day 14", 2 * WEEK)
    ]
    world.new_game()
    assert contents(everything(world, "Mara")) == ["I was born at the mill"]
    world.load_slot("day 14")
    assert_is_the_stored_world(world)


def test_the_fixture_of_the_present_format_holds_every_kind_of_record(tmp_path):
    """A new kind goes into `scripted_game.py`. After a release it also needs a new format."""
    fixture = FORMAT_1.with_name(f"format-{formats.FORMAT}")
    (path,) = shutil.copytree(fixture / "data", tmp_path / "data").glob("worlds/*/world.db")
    with closing(sqlite3.connect(path)) as database:
        stored = database.execute("SELECT kind FROM records WHERE partition > ''")
        assert {kind for (kind,) in stored} == set(KINDS)
    exported = json.loads((fixture / "export.json").read_bytes())["records"]
    assert {record["kind"] for record in exported} == {
        name for name, kind in KINDS.items() if kind.partition != REPLAY
    }


def test_a_world_a_slot_and_both_exports_of_format_1_open_whole(tmp_path):
    data = shutil.copytree(FORMAT_1 / "data", tmp_path / "data")
    with folkmind.launch(data) as world:
        assert_is_the_stored_world(world)
        assert world.get_world_info()["settings"]["memory_limit"] == 500
        world.define_memories("Mara", [{"content": "I was born at the mill", "importance": 0.8}])
        assert_holds_the_stored_world_and_slot(world)
        for name in ("export.txt", "export.json"):
            world.new_game()
            world.import_world(text_of(name))
            assert_is_the_stored_world(world)
    assert run_command("check", "--data", data).returncode == 0


def test_a_zip_of_format_1_imports_whole_with_its_slot(tmp_path):
    result = run_command("import", FORMAT_1 / "export.zip", "--data", tmp_path)
    assert result.returncode == 0, result.stderr
    with folkmind.launch(tmp_path) as world:
        assert_holds_the_stored_world_and_slot(world)


def test_a_postgresql_database_of_format_1_opens_whole_with_its_slot(tmp_path, database):
    run_sql(database, text_of("postgres.sql"))
    with Sidecar(tmp_path, f"--database={database}") as sidecar, sidecar.connect() as world:
        assert_holds_the_stored_world_and_slot(world)
        world.save_slot("later")
        world.delete_slot("day 14")
        assert [slot["name"] for slot in world.list_slots()] == ["later"]


def test_damage_in_format_1_gets_no_checksum_and_its_slot_mends_it(tmp_path, database):
    (path,) = shutil.copytree(FORMAT_1 / "data", tmp_path / "data").glob("worlds/*/world.db")
    path.write_bytes(path.read_bytes().replace(b'"order":2', b'"ordes":2'))
    run_sql(database, text_of("postgres.sql"))
    run_sql(database, """UPDATE folkmind.records SET value = '{"a": 1}' WHERE key = 'fm-2'""")
    for options in ([], [f"--database={database}"]):
        with Sidecar(tmp_path / "data", *options) as sidecar, sidecar.connect() as world:
            with refused("damaged", "The newest undamaged slot is 'day 14'"):
                world.save_slot("day 14")
            world.load_slot("day 14")
            assert world.count_memories("Mara") == 3
            world.save_slot("day 14")


def assert_holds_format_2(world):
    expected = exports.read((FORMAT_2 / "export.json").read_text(encoding="utf-8"))
    assert exports.read(world.export_world()) == expected
    assert [(slot["name"], slot["damaged"]) for slot in world.list_slots()] == [("day 14", False)]
    world.new_game()
    world.load_slot("day 14")
    assert exports.read(world.export_world()) == expected


def test_every_file_of_format_2_opens_whole(tmp_path, database):
    shutil.copytree(FORMAT_2 / "data", tmp_path / "stored")
    assert (
        run_command("import", FORMAT_2 / "export.zip", "--data", tmp_path / "zip").returncode == 0
    )
    run_sql(database, (FORMAT_2 / "postgres.sql").read_text(encoding="utf-8"))
    for folder, *options in (["stored"], ["zip"], ["log", f"--database={database}"]):
        with Sidecar(tmp_path / folder, *options) as sidecar, sidecar.connect() as world:
            assert_holds_format_2(world)
            world.import_world((FORMAT_2 / "export.txt").read_text(encoding="utf-8"))
            assert_holds_format_2(world)


def shout(records):
    for record in records:
        if record.kind == "memory":
            yield record._replace(value=record.value | {"content": record.value["content"] + "!"})
        else:
            yield record


def break_halfway(records):
    yield next(iter(records))
    raise OSError("interrupted")


async def test_a_later_format_migrates_worlds_slots_and_exports(tmp_path, monkeypatch):
    world, _ = new_world(tmp_path)
    client = LocalClient(world)
    await client.call("add_memory", agent="Mara", memory={"content": "hello"})
    await client.call("save_slot", name="old")
    exported = await client.call("export_world")
    await world.close()
    version = formats.FORMAT
    monkeypatch.setattr(formats, "FORMAT", version + 1)

    monkeypatch.setitem(formats.MIGRATIONS, version, break_halfway)
    world, _ = new_world(tmp_path)
    with refused("storage_failed", "interrupted"):
        await world.open()
    await world.close()

    monkeypatch.setitem(formats.MIGRATIONS, version, shout)
    for step in [("flush", {}), ("flush", {}), ("load_slot", {"name": "old"}),
                 ("import_world", {"data": exported})]:  # fmt: skip
        world, _ = new_world(tmp_path)
        await world.open()
        client = LocalClient(world, str(step))
        assert await client.burst([step]) == [None]
        assert contents(await client.call("get_memories", agent="Mara")) == ["hello!"]
        await world.close()
    assert len(list(tmp_path.glob(f"worlds/*/world.format-{version}.db"))) == 1


@pytest.fixture
def stopped(sidecar):
    with sidecar.connect() as world:
        world.save_slot("s")
    sidecar.stop()
    return sidecar


def test_a_world_of_a_later_format_is_refused_and_kept(stopped):
    (path,) = stopped.data.glob("worlds/*/world.db")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    stopped.start()
    with refused("newer_format", "format 99", str(path)):
        stopped.connect()
    stopped.stop()
    assert path.read_bytes() == before


def test_a_slot_of_a_later_format_is_refused(stopped):
    (path,) = stopped.data.glob("worlds/*/slots/*.slot")
    path.write_bytes(path.read_bytes().replace(b'"folkmind_slot": ', b'"folkmind_slot": 9', 1))
    with stopped.start().connect() as world, refused("newer_format", "'s'"):
        world.load_slot("s")
