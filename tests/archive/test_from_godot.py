from tests.prompt.letter_tokenizer import write_letter_tokenizer


def test_a_game_archives_its_own_types_and_builds_a_prompt_after_a_restart(project):
    run = project.run("campaign.gd", "play_a_campaign")
    assert "• The gate fell (turn 3)" in run["context"]
    assert "• Rhea: Morale:65 Pos:(25,2.5)" in run["context"]
    assert "• Started: 0.5\n• Now: 12.5\n• Trend: rising" in run["context"]
    assert run["adaptive"] == "=== MAJOR EVENTS ===\n• The gate fell (turn 3)"
    assert run["context"] in run["injected"]
    assert run["turn"]["full_state"]["cell"] == [3, 4]
    assert run["info"]["summaries"] == [[1, 10], [11, 20]]
    assert run["compacted"]["reached"]
    assert (run["emptied"], run["restored"]) == (0, True)
    assert run["restored context"] == run["context"]
    assert run["compressions"] == [[10, "summary"], [20, "summary"], [25, "compaction"]]
    failures = [(each["operation"], each["code"]) for each in run["failures"]]
    assert failures == [("record_turn", "invalid_argument")] * 3
    for cause in ("already at turn 25", "key", "finite"):
        assert any(cause in each["message"] for each in run["failures"])

    write_letter_tokenizer(project.folder / "tokenizer.json")
    project.settings |= {"folkmind/sidecar/tokenizer": "res://tokenizer.json"}
    later = project.run("campaign.gd", "build_a_prompt")
    prompt = later["prompt"]
    assert "• The gate fell（第3回合）" in later["context"]
    assert later["context"] in prompt["text"]
    assert "- [今天] Tom告诉你：灯笼找到了" in prompt["text"]
    assert "- Wren：相识" in prompt["text"]
    assert (prompt["exact"], prompt["tokens"]) == (True, len(prompt["text"]))
