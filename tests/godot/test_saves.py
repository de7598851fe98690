import json
from pathlib import Path

from folkmind_protocol import limits


def test_loading_a_slot_rewinds_the_world_and_raises_a_signal(project):
    run = project.run("saves.gd", "rewind_to_a_slot")
    assert run["saved"] is run["loaded"] is True
    assert run["memories"] == ["after the load", "before the save"]
    assert run["score"] == 53
    assert run["missing"] == [False, "not_found"]
    assert [slot["name"] for slot in run["slots"]] == ["day 1"]
    assert run["new game"] == run["deleted"] == [True, []]
    assert run["loads"] == [["load_slot", "day 1"], ["new_game", ""]]


def test_signals_of_a_playthrough_that_was_left_are_not_raised(project):
    run = project.run("saves.gd", "leave_playthroughs_with_signals_pending")
    assert run["heard"] == ["makes its handler load", "before a load that fails"]


def test_one_manager_may_write_straight_after_anothers_load(project):
    run = project.run("saves.gd", "write_through_a_second_manager_after_a_load")
    assert run["memories"] == ["after the new game"]


def test_a_world_larger_than_a_frame_travels_through_a_json_save(project):
    saved = project.run("saves.gd", "export_into_a_json_save")
    assert saved["size"] > 2 * limits.MAX_FRAME_BYTES
    loaded = project.run("saves.gd", "import_from_a_json_save")
    assert loaded["cut"] == [False, "invalid_import"]
    assert (loaded["before"], loaded["imported"]) == (0, True)
    assert loaded["digest"] == saved["digest"]


def test_a_players_old_files_are_imported_once_and_left_untouched(project):
    folder = Path(project.run("calls.gd", "read_settings")["user folder"]) / "memories"
    folder.mkdir()
    tom = {"agent": "Old Tom", "memories": [{"id": "1", "content": "The well ran dry"}]}
    player = {"agent": "Player", "memories": [{"id": "1", "content": "Met Tom"}]}
    (folder / "Old Tom_memories.json").write_text(json.dumps(tom)[:-9])
    (folder / "Player_memories.json").write_text(json.dumps(player))
    (folder / "relationships.json").write_text('{"Old Tom_Player": 80.0, "a_b_c": 10}')

    damaged = project.run("saves.gd", "read_then_start_a_new_game")
    assert (damaged["memories"], damaged["score"]) == ([], 50)
    assert "Old Tom_memories.json" in damaged.output

    (folder / "Old Tom_memories.json").write_text(json.dumps(tom), encoding="utf-16")
    files = {path: path.read_bytes() for path in folder.iterdir()}
    repaired = project.run("saves.gd", "read_then_start_a_new_game")
    assert (repaired["memories"], repaired["score"]) == (["The well ran dry"], 80)
    assert "a_b_c" in repaired.output

    later = project.run("saves.gd", "read_then_start_a_new_game")
    assert (later["memories"], later["score"]) == ([], 50)
    assert {path: path.read_bytes() for path in folder.iterdir()} == files
