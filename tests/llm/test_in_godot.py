import json
import re
import time

import pytest

from tests.docs.test_guides import examples_in, play
from tests.llm.decisions import Decides, notes_that
from tests.llm.model_servers import Says
from tests.sidecars import wait_until


@pytest.fixture
def project(project, model):
    project.settings |= {
        "folkmind/model/name": "m",
        "folkmind/model/url": model.url("openai"),
        "folkmind/model/options": '{"top_p": 0.5}',
    }
    return project


def test_a_reply_comes_as_signals_and_a_name_outlasts_the_game(project, model):
    model.will(Says("Sit down, Wren."), notes_that("Is called Wren."))
    run = project.run("turns_scenario.gd", "say_one_line")
    assert run["connected at the return"] is False
    assert run["pieces"] == ["Sit", " down,", " Wren."]
    assert run["endings"] == [[run["turn"], "Mara", "Sit down, Wren."]]
    assert model.requests[0]["top_p"] == 0.5
    model.will(Says("Wren."), Decides("question"))
    assert project.run("turns_scenario.gd", "await_one_line")["reply"]["text"] == "Wren."
    assert "Is called Wren." in model.sent(-2)


def test_a_cancel_a_load_another_world_a_kill_and_bad_input_each_end_in_one_signal(project, model):
    for _ in range(4):
        model.will_hold("Good day to")
    run = project.start("turns_scenario.gd", "cut_turns_off")
    run.wait_for("streaming")
    run.sidecar().kill()
    run.resume()
    run.finish()
    codes = ["turn_cancelled", "turn_interrupted"] * 2 + ["invalid_argument"]
    expected = zip(run["turns"], codes, strict=True)
    assert run["endings"] == [[turn, "Mara", code] for turn, code in expected]
    assert (run["memories"], len(model.requests)) == (0, 4)
    assert run["failures"] == []


def test_an_awaited_reply_may_take_longer_than_any_deadline(project, model):
    project.settings |= {"folkmind/deadlines/bulk_ms": 3000, "folkmind/deadlines/read_ms": 2000}
    hold = model.will_hold("Wren.")
    model.will(Decides("question"))
    run = project.start("turns_scenario.gd", "await_one_line")
    wait_until(lambda: model.requests, 60)
    time.sleep(5)
    hold.set()
    run.finish()
    assert run["reply"].get("text") == "Wren.", run.output


def test_the_wait_for_a_refused_turn_names_why_it_was_refused(project):
    run = project.run("turns_scenario.gd", "await_a_refused_line")
    failures = [(each["operation"], each["code"]) for each in run["failures"]]
    assert (run["reply"], failures) == ({}, [("wait_for_reply", "invalid_argument")])


KEEP_ONE_OF_TWO_PROMISES = """
func play() -> void:
	MemoryManager.set_time(0)
	MemoryManager.converse("Mara", "Player", "ore and ale in 2 days")
	await MemoryManager.reply_finished
	keep_promise("Mara", MemoryManager.list_beliefs("Mara", {"value": "Will bring ale."})[0])
	report("human", MemoryManager.get_blocks("Mara")[1].value)
	var due := []
	MemoryManager.belief_due.connect(func(_agent, belief): due.append(belief.value))
	MemoryManager.advance_time(3 * 86400)
	MemoryManager.set_block("Mara", "human", "")
	while (await MemoryManager.block_changed)[2]:
		pass
	report("due", due)
"""


def test_the_manuals_function_ends_a_promise(project, model):
    promises = dict.fromkeys(["Will bring ore.", "Will bring ale."], "promise")
    model.will(Says("Aye."), Decides("promise", promises, days=2))
    function = re.search(r"func keep_promise.*\n(\t.*\n)+", examples_in("models.md"))[0]
    run = play(project, function + KEEP_ONE_OF_TWO_PROMISES)
    assert (run["human"], run["due"]) == ("Will bring ore.", ["Will bring ore."])


def test_a_failed_turn_that_nobody_hears_is_a_warning(project):
    assert "[invalid_argument]" in project.run("turns_scenario.gd", "fail_unheard").output


def test_a_turn_without_a_sidecar_ends_in_a_signal(project):
    project.environment["FOLKMIND_SIDECAR"] = str(project.folder / "missing")
    run = project.run("turns_scenario.gd", "say_one_line")
    assert run["endings"] == [[run["turn"], "Mara", "unavailable"]]
    assert "converse" not in [failure["operation"] for failure in run["failures"]]


def test_an_action_and_a_feeling_come_with_the_reply(project, model):
    action = {"name": "give", "arguments": {"count": 2}}
    choice = {"actions": [action], "feelings": {"fear": "much more"}}
    model.will(Says("Take it."), Says(json.dumps(choice)))
    model.will(Says('{"answer": "yes"}'), Says('{"answer": "threat"}'))
    run = project.run("turns_scenario.gd", "ask_for_an_item")
    assert (run["reply"]["actions"], run["fear"]) == ([action], 10)
    assert "What do you want?" in model.sent(0)
