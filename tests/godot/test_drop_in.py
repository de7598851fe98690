import json
import time
from statistics import mean

LANTERN = "Wren returned my lantern"


def test_a_script_without_await_stores_hears_signals_and_recalls_after_a_restart(project):
    first = project.run("drop_in.gd", "first_run")
    assert first["found"] == [LANTERN]
    assert first["heard during the calls"] == []
    assert sorted(first["heard"]) == [
        ["added", "Mara", LANTERN],
        ["added", "李明/x", "北门的桥塌了 🌉"],
        ["relationship", "Mara", "Wren", 54],
        ["retrieved", "Mara", [LANTERN]],
    ]
    assert "WARNING" not in first.output

    second = project.run("drop_in.gd", "second_run")
    assert abs(second["lantern"].pop("timestamp") - time.time()) < 600
    assert second["lantern"] == {
        **{"id": first["id"], "category": "conversation", "participants": ["Wren"]},
        **{"content": LANTERN, "summary": "", "importance": 0.9, "location": "mill"},
        **{"tags": ["favour"], "pinned": False, "secret": False, "source": ""},
        **{"confidence": 1.0, "metadata": {}},
    }
    assert second["recent"] == ["A last word before quitting", LANTERN]
    assert second["bridge"]["timestamp"] == -5
    assert second["since"] == 2
    assert second["with"] == [LANTERN]
    assert second["history"] == [54, "acquaintance", [LANTERN]]
    assert f"[Today] {LANTERN}" in second["prompt"]


def test_the_remaining_members_of_the_microverse_style_api_work(project):
    run = project.run("drop_in.gd", "use_the_remaining_members")
    assert run["new"] == [True, False]
    assert run["saved"] == [True, True]
    assert run["agents"] == ["Mara", "Tom", "Wren"]
    assert run["all"]
    assert run["read only"]
    assert run["scores"] == {run["key"]: 53} == {"Mara_Wren": 53}
    assert "fish" in run["week"]
    assert run["weeks"] == "summary"
    assert run["label"] == "1 week ago"
    assert run["status"] == "best friend"
    assert run["seen by a plain node"] == 600
    assert run["path"] == "user://memories/"
    assert run["numbers"] == [1000, 0, 50]
    assert "WARNING" not in run.output


def test_a_real_conversation_is_recalled_after_a_restart(project, test_data, capsys):
    case = json.loads((test_data / "recall/locomo-dev.json").read_bytes())["cases"][0]
    stored = project.run("drop_in.gd", "store_conversation", **case)
    asked = project.run("drop_in.gd", "answer_questions", **case)
    recall = mean(
        len(set(found) & set(question["evidence"])) / len(set(question["evidence"]))
        for question, found in zip(case["questions"], asked["answers"], strict=True)
    )
    with capsys.disabled():
        print(
            f"\n{case['name']} from GDScript: recall@5 {recall:.3f},"
            f" add_memory {stored['usec per call']:.0f} us,"
            f" search_memories {asked['usec per call']:.0f} us"
        )
    assert asked["count"] == len(case["memories"])
    assert recall >= 0.6
