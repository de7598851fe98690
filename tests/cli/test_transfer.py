import json

import pytest

import folkmind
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
    assert "world '\\x1b[31m[bold]': format 1, 1 characters, 1 memories" in result.stdout
    assert "holds no worlds" in run_command("check", "--data", tmp_path / "typo").stderr
