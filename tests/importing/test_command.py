"""`folkmind import`, judged by what `folkmind export` then finds in the data folder."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest

from folkmind_protocol.limits import MAX_BULK_BYTES
from tests.importing.making import card, picture, xlsx
from tests.importing.reading import as_bytes
from tests.importing.test_world import FILES

FOLKMIND = shutil.which("folkmind", path=sysconfig.get_path("scripts"))
PLAYED = [
    {"id": "1", "timestamp": "2024-03-15 00:00", "content": "Wren returned my lantern"},
    {"id": "1", "timestamp": 1710460900, "content": "The bridge fell", "importance": 7},
    {"content": "Ate lunch"},
]
FOLDER = {
    "Mara_memories.json": json.dumps({"agent": "Mara", "memories": PLAYED}).encode("utf-16"),
    "relationships.json": {"Mara_mill_boy": 62.0},
    "backstories.csv": "Act 1\r\nAgent;Content;Importance\r\nmill_boy;René’s son;0,9\r\n".encode(
        "cp1252"
    ),
}


def folkmind(*arguments, zone="UTC"):
    return subprocess.run(
        [FOLKMIND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"TZ": zone},
    )


def folder_of(path, files):
    path.mkdir()
    for name, body in files.items():
        (path / name).write_bytes(as_bytes(body))
    return path


def records(data):
    file = data.with_suffix(".json")
    result = folkmind("export", file, "--data", data)
    assert result.returncode == 0, result.stderr
    return json.loads(file.read_text(encoding="utf-8"))["records"]


def memories(world):
    return [record for record in world if record["kind"] == "memory"]


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """The files, the data folder that they went into, and its records straight afterwards."""
    root = tmp_path_factory.mktemp("imported")
    files, data = folder_of(root / "files", FOLDER), root / "data"
    result = folkmind("import", files, "--data", data, zone="EST5EDT")
    assert "Imported 4 memories and 1 relationships" in result.stdout, result.stderr
    return files, data, records(data)


def test_a_folder_of_mixed_files_reaches_the_world_whatever_the_time_zone(imported):
    stored = {record["value"]["content"]: record["value"] for record in memories(imported[2])}
    assert stored["Wren returned my lantern"]["timestamp"] == 1710460800
    assert stored["The bridge fell"]["metadata"] == {"before_import": {"importance": 7}}
    assert stored["René’s son"]["importance"] == 0.9


def test_importing_twice_adds_nothing(imported):
    files, data, before = imported
    result = folkmind("import", files, "--data", data)
    assert "Imported 0 memories and 0 relationships" in result.stdout
    assert "Warning: Mara_memories.json, entry 2: importance 7" in result.stdout
    assert records(data) == before


def test_a_failed_import_changes_nothing(imported, tmp_path):
    _, data, before = imported
    files = {"Ada_memories.json": PLAYED, "Zed_memories.json": json.dumps(PLAYED)[:-10]}
    result = folkmind("import", folder_of(tmp_path / "files", files), "--data", data)
    assert result.returncode == 1
    assert "Zed_memories.json, entry 3" in result.stderr
    assert records(data) == before


def test_a_folder_that_godot_saved_is_imported_whole(test_data, tmp_path):
    (samples,) = {file.parent for file in test_data.glob("samples/*/*_memories.json")}
    result = folkmind("import", samples, "--data", tmp_path / "data")
    assert result.stdout.startswith("Imported 14 memories and 4 relationships"), result.stderr
    saved = [json.loads(file.read_bytes()) for file in samples.glob("*_memories.json")]
    assert {
        (record["partition"], record["key"], record["value"]["content"])
        for record in memories(records(tmp_path / "data"))
    } == {
        (f"agent:{file['agent']}", entry["id"], entry["content"])
        for file in saved
        for entry in file["memories"]
    }


def test_every_file_of_a_folder_is_imported_or_named(tmp_path):
    passed_over = {
        "sprite.png": picture(),
        "items.json": [{"name": "Sword"}],
        "cut.json": json.dumps(card())[:-9],
        "old.xls": b"\xd0\xcf\x11\xe0",
        "~$cast.xlsx": b"",
        "both.xlsx": xlsx({"A": [["agent", "content"], ["Eve", "Outdated"]]}),
    }
    files = FILES | passed_over | {"both.csv": "agent,content\nEve,Born\n"}
    folder = folder_of(tmp_path / "files", files)
    (folder / "act 2").mkdir()
    result = folkmind("import", folder, "--data", tmp_path / "data", "--player", "Wren")
    *warnings, defined, added = result.stdout.splitlines()
    assert defined == "Defined 2 personas and 1 memories of group lore."
    assert added.startswith("Imported 4 memories")
    assert [name for name in (*passed_over, "act 2") if name not in "".join(warnings)] == []
    stored = {record["value"]["content"] for record in memories(records(tmp_path / "data"))}
    assert {"Mara owes Wren.", "Born"} <= stored


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "cast.csv").open("wb") as file:
        file.truncate(MAX_BULK_BYTES + 1)
    result = folkmind("import", tmp_path / "cast.csv", "--data", tmp_path / "data")
    assert "is over 256 MiB" in result.stderr
    assert not (tmp_path / "data").exists()
