"""What becomes of a model's decision: notes in blocks, and beliefs."""

import json
import re

import pytest

from tests.llm.decisions import Decides, called, notes_that, questions, replaces
from tests.llm.model_servers import Says
from tests.llm.talking import NAME, blocks, held, talk
from tests.sidecars import DAY, contents, everything

AYE = Says("Aye.")


def archived(world):
    return contents(m for m in world.get_memories("Mara", 10, {"category": "note"}) if not m.facts)


def test_each_fact_of_a_line_is_a_note_and_a_belief_whatever_the_game_has_defined(small, model):
    small.define_attributes({"place": {}})
    facts = {"Says hi.": "greeting", "Is called Wren.": "name", "Is a smith.": "work"}
    facts |= {"Is a bard.": "work", "Cannot eat nuts.": "health", "It is so.": "other"}
    model.will(AYE, Decides("fact", facts, {"name": "Wren", "work": "smith"}))
    assert talk(small, "hi im wren, smith and bard. no nuts")["tools"] == ["core_memory_append"] * 4
    assert blocks(small)["human"] == "Is called Wren.\nIs a smith.\nIs a bard.\nCannot eat nuts."
    noted = {("noted", "Is a bard."), ("noted", "Cannot eat nuts.")}
    assert held(small) == {("name", "Wren"), ("work", "smith"), *noted}
    assert small.get_belief("Mara", "Player", "name")["source"] == "Player"
    small.import_world(small.export_world())
    assert small.believes("Mara", "Player", "name", "Wren")


def test_a_subject_goes_to_the_note_that_holds_its_value(small, model):
    facts = {"Was thrown out.": "home", "Lives on a barge.": "other"}
    model.will(AYE, Decides("change", facts, {"home": "barge"}))
    talk(small, "got thrown out, i live on a barge")
    assert held(small) == {("noted", "Was thrown out."), ("home", "barge")}


def test_a_subject_that_the_model_left_out_is_asked_for(small, model):
    listed = Says('{"facts": ["Evening.", "Is a smith."], "about": ["greeting"]}')
    model.will(AYE, Says('{"answer": "fact"}'), listed, notes_that("Is a smith.", "work", "smith"))
    talk(small, "evening. im a smith")
    assert held(small) == {("work", "smith")}


@pytest.mark.parametrize("about", [["work", "promise"], ["work"]])
def test_a_promise_is_found_among_facts_that_came_with_too_few_subjects(small, model, about):
    facts = ["Is a smith.", "Hates rain.", "Will bring ore."]
    listed = Says(json.dumps({"facts": facts, "about": about}))
    rest = Decides("fact", values={"work": "smith"}, promises=[3], days=2)
    model.will(AYE, Says('{"answer": "fact"}'), listed, rest)
    talk(small, "im a smith, hate rain. ill bring ore in 2 days")
    noted = {("work", "smith"), ("noted", "Hates rain.")}
    assert held(small) == {*noted, ("promised", "Will bring ore.")}


def test_no_players_text_is_in_a_schema(small, model):
    small.define_block("Mara", "human", 'Says "arr" a lot.')
    small.define_block("Mara", 'the "heist"', "")
    facts = {"Lives in Arr.": "home", "Will pay.": "promise"}
    model.will(AYE, Decides("change", facts, {"home": "Arr"}))
    talk(small, "i live in arr, ill pay")
    schemas = [body["response_format"]["json_schema"]["schema"] for body in model.requests[1:]]
    asked = {schema["required"][0] for schema in schemas}
    assert asked == {"answer", "facts", "value", "days", "before", "label"}
    assert not any(text in json.dumps(schemas) for text in ("heist", "a lot", "Arr", "\\"))


@pytest.mark.parametrize(
    ("gist", "days", "attribute"),
    [("change", None, "noted"), ("change", 2, "promised"), ("promise", None, "promised")],
)
def test_news_of_a_change_is_a_promise_only_with_a_day(small, model, gist, days, attribute):
    model.will(AYE, notes_that("Gil waives the debt.", "promise", gist=gist, days=days))
    talk(small, "gil waives the debt")
    assert held(small) == {(attribute, "Gil waives the debt.")}


@pytest.mark.parametrize(("secrecy", "is_secret"), [("correction", False), ("tell nobody", True)])
def test_owning_up_to_a_wrong_note_is_a_secret_only_on_request(small, model, secrecy, is_secret):
    model.will(AYE, called("Wren"))
    talk(small)
    model.will(AYE, notes_that("Is Ned.", "name", "Ned", "confession", secrecy=secrecy))
    talk(small, "i lied, im ned")
    assert held(small) == {("name", "Ned")}
    assert ("Ned" not in blocks(small)["human"]) == is_secret
    assert any(memory.secret for memory in everything(small, "Mara")) == is_secret


@pytest.mark.parametrize(
    "decision",
    [
        notes_that("Asks for their name.", "question", gist="confession"),
        notes_that("Is called Tamsin.", "name"),
    ],
)
def test_a_question_without_its_mark_is_no_note(small, model, decision):
    model.will(AYE, decision)
    assert talk(small, "whats my name")["tools"] == []


def test_a_secret_stays_one_though_its_notes_fail(small, model):
    model.will(AYE, Says('{"answer": "confession"}'), Says("Hm."), Says("Hm."))
    assert "notes are missing" in talk(small, "i stole the bell")["warning"]
    assert [memory.secret for memory in everything(small, "Mara")] == [True]


@pytest.mark.parametrize(
    ("before", "said", "shown"),
    [
        ("Good day.", "soup pls", []),
        ("What now?", "oh just the same old thing that i always have", []),
        ("What now?", "a big bowl of soup pls", ["What now?"]),
        ("What now?", "soup", ["What now?", "It is coming."]),
    ],
)
def test_only_a_short_answer_that_seems_idle_is_judged_again_with_its_question(
    small, model, before, said, shown
):
    small.record_dialogue("Mara", "Player", "", f"I keep geese. {before}")
    model.will(Says("It is coming."), Decides("small talk"))
    talk(small, said)
    alone, *again = questions(model)
    assert "Host" not in alone and len(again) == bool(shown)
    assert re.findall('Host: "(.*)"', "".join(again)) == shown


def test_a_request_is_no_promise_in_the_speakers_own_words(small, model):
    model.will(AYE, notes_that("Will return the cup.", "promise", gist="order", days=1))
    talk(small, "can i have a dagger til then pls")
    assert held(small) == set()


def test_a_bare_answer_rests_on_its_question(small, model):
    small.record_dialogue("Mara", "Player", "", "Can you ride?")
    model.will(Says("Then walk."), Says('{"answer": "small talk"}'), notes_that("Cannot ride."))
    talk(small, "nope")
    assert held(small) == {("noted", "Cannot ride.")}


@pytest.mark.parametrize(("said", "noted"), [("and u?", ""), ("so do i", '"so do i"')])
def test_what_the_character_said_of_itself_is_no_note_on_the_speaker(small, model, said, noted):
    small.record_dialogue("Mara", "Player", "", "I keep geese.")
    model.will(AYE, notes_that("Keeps geese."))
    talk(small, said)
    assert blocks(small)["human"] == noted


@pytest.mark.parametrize(("day_length", "due"), [(0, 2 * DAY + 100), (600, 1800)])
def test_a_promise_falls_due_unless_it_is_kept(small, model, day_length, due):
    small.configure_world({"day_length": day_length})
    small.advance_time(100)
    promises = dict.fromkeys(["Will bring ore.", "Will bring ale."], "promise")
    model.will(AYE, Decides("promise", promises, days=2))
    talk(small, "ore and ale in 2 days")
    model.requests.clear()
    model.will(AYE, replaces("Will bring ale.", "Brought ale."))
    talk(small, "heres the ale")
    assert "days until it is due" in model.sent(0)
    assert questions(model)[-1].endswith("What of the promise?")
    small.advance_time(3 * DAY)
    events = [each.belief for each in small.take_events() if each.event == "belief_due"]
    assert [(each["value"], each["due"]) for each in events] == [("Will bring ore.", due)]
    assert blocks(small)["human"] == "Will bring ore.\nBrought ale."


@pytest.mark.parametrize(
    ("said", "note"),
    [
        ("我对花生过敏", "Is allergic to peanuts."),
        ("call me osric", "Call Oswith."),
        ("lope me perdono lo del burro", "Lope has forgiven the loss of the donkey."),
    ],
)
def test_the_speakers_own_words_stand_in_for_a_translated_or_garbled_note(small, model, said, note):
    model.will(AYE, notes_that(note))
    talk(small, said)
    assert blocks(small)["human"] == f'"{said}"'


def test_a_fact_goes_to_the_chosen_block_but_never_to_the_persona(small, model):
    small.define_block("Mara", "debts", "")
    for label, note in (("debts", "Owes ten."), ("persona", "Borrowed six.")):
        model.will(AYE, notes_that(note, "debt", label=label))
        talk(small, note)
    owes = {"debts": "Owes ten.", "human": "Borrowed six."}
    assert blocks(small) == {"persona": "", "system_rules": ""} | owes


@pytest.mark.parametrize(
    ("eagerness", "choice", "tool"),
    [
        ("normal", notes_that("Hunts wolves."), "core_memory_append"),
        ("low", notes_that("Hunts wolves."), None),
        ("low", notes_that("Hunts wolves.", "work", "hunter"), "core_memory_append"),
        ("normal", notes_that("We hunt.", "project", "hunt", "shared project"), "memory_create"),
        ("normal", notes_that("Hunts wolves.", gist="order"), None),
        ("normal", notes_that("Will hunt wolves.", "promise", gist="order"), "core_memory_append"),
        ("normal", Decides("report"), "archival_memory_insert"),
        ("normal", Decides("small talk"), None),
        ("normal", Decides("fact"), None),
        ("high", Decides("small talk"), "archival_memory_insert"),
    ],
)
def test_each_kind_of_decision_has_its_tool(small, model, eagerness, choice, tool):
    small.configure_blocks({"eagerness": eagerness})
    model.will(AYE, choice)
    assert talk(small, "I hunt wolves.")["tools"] == ([tool] if tool else [])


def test_the_whole_facts_of_an_answer_that_runs_on_are_kept(small, model):
    runs_on = Says('{"facts": ["Hunts wolves.", "Hunts and hunts and hun', cut=True)
    model.will(AYE, Says('{"answer": "fact"}'), runs_on, notes_that("Hunts wolves."))
    assert talk(small, "I hunt wolves.")["warning"] == ""
    assert blocks(small)["human"] == "Hunts wolves."


@pytest.mark.parametrize("choice", [Decides("small talk"), notes_that("Hunts wolves.")])
def test_a_long_line_is_archived_word_for_word(small, model, choice):
    model.will(AYE, choice)
    talk(small, line := "I hunt wolves" + ", and then more wolves" * 4)
    assert archived(small) == [f"Player: {line}"]


def test_long_directions_are_no_note_on_the_speaker(small, model):
    model.will(AYE, notes_that("Go to the mill.", "home", "mill", "order"))
    talk(small, line := "Go to the mill" + ", and then turn left again" * 4)
    assert (archived(small), held(small)) == ([f"Player: {line}"], set())


def test_a_fact_for_a_full_block_is_still_believed_and_recalled(small, model):
    small.define_block("Mara", "human", "Keeps bees.", {"limit": 12})
    model.will(AYE, notes_that("Hunts wolves."), AYE)
    assert talk(small, "I hunt wolves.")["tools"] == ["archival_memory_insert"]
    assert (blocks(small)["human"], held(small)) == ("Keeps bees.", {("noted", "Hunts wolves.")})
    talk(small, manage_memory=False)
    assert "Hunts wolves." in model.sent()


def test_tools_make_and_outdate_beliefs_too(either, model):
    promise = ("note_promise", {"text": "Will pay 40 gold.", "days": 1})
    model.will(Says("", [NAME, promise]), AYE)
    talk(either, "I am Wren, and I will pay 40 gold tomorrow.")
    assert either.get_belief("Mara", "Player", "promised")["due"] == DAY
    edits = [("Wren", "Ned"), ("Will pay 40 gold.", "")]
    fields = [{"label": "human", "old_fact": old, "new_fact": new} for old, new in edits]
    model.will(Says("", [("core_memory_replace_fact", each) for each in fields]), AYE)
    talk(either, "Not Wren but Ned. Here is the gold.")
    assert held(either) == {("noted", "Is called Ned.")}


@pytest.mark.parametrize("sign", ["keep_secret", "confession"])
def test_what_is_confided_is_in_no_block_and_no_gossip(request, model, sign):
    world = request.getfixturevalue("inn" if sign == "keep_secret" else "small")
    world.configure_gossip({"secret_trust": -50})
    note = ("core_memory_append", {"label": "human", "text_to_append": "Stole the bell."})
    if sign == "keep_secret":
        model.will(Says("", [note, ("keep_secret", {})]), AYE)
    else:
        model.will(AYE, notes_that("Stole the bell.", gist=sign))
    talk(world, "between us, i stole the bell", importance=0.9, listeners=["Tom"])
    assert held(world) == {("noted", "Stole the bell.")} and blocks(world)["human"] == ""
    assert all(memory.secret for name in ("Mara", "Tom") for memory in everything(world, name))
    assert world.gossip("Mara", "Odo", 5) == world.gossip("Tom", "Odo", 5) == []
