import json
import os

import pytest

import folkmind
from folkmind.storage import world_zip
from folkmind.storage.postgres import PostgresStorage
from tests.sidecars import contents, run_command


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    with folkmind.launch(folder / "data", "村") as world:
        world.add_memory("李明", {"content": "桥塌了", "timestamp": 5})
        original = world.export_world()
    result = run_command("export", folder / "w.json", "--data", folder / "data", "--world", "村")
    assert result.returncode == 0, result.stderr
    return folder, original


def test_an_export_is_readable_and_imports_as_an_editor_would_save_it(exported, tmp_path):
    folder, original = exported
    text = (folder / "w.json").read_text(encoding="utf-8")
    assert '"content":"桥塌了"' in text
    resaved = json.dumps(json.loads(text), indent=2).replace("\n", "\r\n")
    (tmp_path / "w.json").write_bytes(resaved.encode("utf-16"))
    with folkmind.launch(tmp_path) as world:
        world.add_memory("Mara", {"content": "about to be replaced"})
    result = run_command("import", tmp_path / "w.json", "--data", tmp_path)
    assert "'before import 1'" in result.stdout
    with folkmind.launch(tmp_path) as world:
        assert world.export_world() == original
        world.load_slot("before import 1")
        assert contents(world.get_memories("Mara")) == ["about to be replaced"]


def test_a_cut_export_is_named_and_makes_no_world(exported, tmp_path):
    (tmp_path / "cut.json").write_bytes((exported[0] / "w.json").read_bytes()[:-40])
    result = run_command("import", tmp_path / "cut.json", "--data", tmp_path / "data")
    assert result.returncode == 1
    assert "cut.json" in result.stderr and "cut short" in result.stderr
    assert not (tmp_path / "data").exists()


def test_exporting_an_unknown_world_lists_the_known_ones(exported, tmp_path):
    result = run_command("export", tmp_path / "w.json", "--data", exported[0] / "data")
    assert (result.returncode, "'村'" in result.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


def test_check_counts_a_sound_folder_and_keeps_names_from_driving_the_terminal(tmp_path):
    with folkmind.launch(tmp_path, "\x1b[31m[bold]") as world:
        world.add_memory("Mara", {"content": "x"})
        world.record_turn(1, {"gold": 3})
    result = run_command("check", "--data", tmp_path)
    assert result.returncode == 0
    assert "world '\\x1b[31m[bold]': format 2, 1 characters, 1 memories" in result.stdout
    assert "holds no worlds" in run_command("check", "--data", tmp_path / "typo").stderr


def told(result, status=0):
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def slots_of(world):
    return [(slot["name"], slot["game_time"], slot["real_time"]) for slot in world.list_slots()]


def test_a_world_goes_with_its_slots_to_a_database_and_back(tmp_path, database):
    data, there, back = tmp_path / "data", tmp_path / "there.zip", tmp_path / "back.ZIP"
    with folkmind.launch(data) as world:
        for slot in ("autosave", "../村"):
            world.add_memory("Mara", {"content": f"before {slot}"})
            world.save_slot(slot)
        world.add_memory("Mara", {"content": "never saved"})
        original, slots = world.export_world(), slots_of(world)
    environment = os.environ | {"FOLKMIND_DATABASE": database}
    told(run_command("export", there, "--data", data, env=environment))
    assert "Slots taken along: 2" in told(run_command("import", there, env=environment))
    checked = told(run_command("check", "--database", database))
    assert "slot 'autosave': 1 characters, 1 memories" in checked
    told(run_command("export", back, "--database", database))
    with folkmind.launch(data) as world:
        world.save_slot("autosave")
        world.new_game()
    imported = told(run_command("import", back, "--data", data))
    assert "'before import 1: autosave'" in imported and "村" not in imported
    with folkmind.launch(data) as world:
        assert (world.export_world(), slots_of(world)[2:]) == (original, slots)
        world.load_slot("autosave")
        assert contents(world.get_memories("Mara")) == ["before autosave"]
        world.load_slot("before import 1: autosave")
        assert world.export_world() == original


def test_a_damaged_slot_is_named_and_holds_back_no_other(tmp_path):
    with folkmind.launch(tmp_path) as world:
        world.save_slot("good")
        world.save_slot("bad")
    (bad,) = tmp_path.glob("worlds/*/slots/bad-*")
    bad.write_bytes(bad.read_bytes()[:-1])
    zipped = tmp_path / "w.zip"
    assert "Left out the slot 'bad'" in told(run_command("export", zipped, "--data", tmp_path), 1)
    assert [slot["name"] for slot in world_zip.listed_slots(zipped)] == ["good"]
    plain = told(run_command("export", tmp_path / "w.json", "--data", tmp_path))
    assert "Slots left behind: 2" in plain
    zipped.write_bytes(zipped.read_bytes()[:-40])
    assert "cut short" in told(run_command("import", zipped, "--data", tmp_path / "new"), 1)
    assert not (tmp_path / "new").exists()


async def test_a_world_that_a_sidecar_has_open_is_exported_but_not_replaced(
    exported, tmp_path, database
):
    storage = PostgresStorage(database, lease_seconds=120)
    await storage.start("ws://owner")
    store = storage.store("default")
    fence = await store.open()
    refusal = told(run_command("import", exported[0] / "w.json", "--database", database), 1)
    assert "open on the sidecar at ws://owner" in refusal
    warning = told(run_command("export", tmp_path / "w.json", "--database", database))
    assert "open on ws://owner" in warning
    await store.commit({("world", "clock", ""): "no clock"}, fence)
    assert "PROBLEM world 'default'" in told(run_command("check", "--database", database), 1)
    await storage.close()


def test_a_folder_and_a_database_together_are_refused(tmp_path, database):
    assert "not both" in told(run_command("check", "--data", tmp_path, "--database", database), 1)
