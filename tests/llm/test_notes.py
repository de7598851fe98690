"""What becomes of a model's decision: notes in blocks, and beliefs."""

import json

import pytest

from tests.llm.model_servers import Says, adds, decides, finds, notes_that, replaces
from tests.llm.talking import NAME, blocks, held, talk
from tests.sidecars import DAY, contents, everything

AYE = Says("Aye.")


def archived(world):
    return contents(m for m in world.get_memories("Mara", 10, {"category": "note"}) if not m.facts)


def called(name):
    return {"about": "name", "note": f"Is called {name}.", "value": name}


def test_each_fact_of_a_line_is_a_note_and_a_belief_whatever_the_game_has_defined(small, model):
    small.define_attributes({"place": {}})
    work = [{"about": "work", "note": f"Is a {job}.", "value": job} for job in ("smith", "bard")]
    allergy = {"about": "health", "note": "Cannot eat nuts."}
    model.will(AYE, finds({"about": "greeting"}, called("Wren"), *work, allergy))
    assert talk(small, "hi im wren, smith and bard. no nuts")["tools"] == ["core_memory_append"] * 4
    assert blocks(small)["human"] == "Is called Wren.\nIs a smith.\nIs a bard.\nCannot eat nuts."
    noted = {("noted", "Is a bard."), ("noted", "Cannot eat nuts.")}
    assert held(small) == {("name", "Wren"), ("work", "smith"), *noted}
    assert small.get_belief("Mara", "Player", "name")["source"] == "Player"
    small.import_world(small.export_world())
    assert small.believes("Mara", "Player", "name", "Wren")


def test_a_decision_sees_the_lines_around_it_and_no_players_text_is_in_its_schema(small, model):
    small.define_block("Mara", "human", 'Says "arr" a lot.')
    small.define_block("Mara", 'the "heist"', "")
    small.record_dialogue("Mara", "Player", "", "Can you ride?")
    model.will(Says("Then walk."), notes_that("Cannot ride."), adds())
    talk(small, "nope")
    asked = model.requests[1]["messages"][-1]["content"]
    assert all(f'"{text}"' in asked for text in ("Can you ride?", "nope", "Then walk."))
    assert held(small) == {("noted", "Cannot ride.")}
    schema = json.dumps(model.requests[1]["response_format"])
    assert "heist" not in schema and "a lot" not in schema and "\\" not in schema


@pytest.mark.parametrize("kind", ["changing", "fixed", "many"])
def test_a_new_name_outdates_the_old_though_the_model_does_not_say_so(small, model, kind):
    small.define_attributes({"name": {"kind": kind}} if kind != "fixed" else {})
    model.will(AYE, finds(called("Wren")), AYE, finds(called("Ned")), adds("name"), AYE)
    talk(small)
    small.adjust_feeling("Mara", "Player", "trust", -60 if kind == "fixed" else 0)
    assert talk(small, "make that ned")["tools"] == ["core_memory_replace_fact"]
    assert (blocks(small)["human"], held(small)) == ("Is called Ned.", {("name", "Ned")})
    talk(small, "Hello", manage_memory=False)
    assert "called Wren" not in model.sent() and model.sent().count("called Ned") == 1


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ("partner", "partner", ""),
        ("partner", "promise", ""),
        ("past", "partner", ""),
        ("partner", "family", "Adores Pell.\n"),
        ("partner", "home", "Adores Pell.\n"),
        ("past", "taste", "Adores Pell.\n"),
    ],
)
def test_an_authored_note_that_shares_no_word_goes_if_a_person_has_one_of_its_subject(
    small, model, first, second, left
):
    small.define_block("Mara", "human", "Keeps bees.\nAdores Pell.")
    model.will(AYE, decides(first, note="Is single."), replaces("adores Pell", second))
    talk(small, "im single now")
    assert blocks(small)["human"] == f"Keeps bees.\n{left}Is single."
    assert held(small) == {("noted" if left else "partner", "Is single.")}


@pytest.mark.parametrize(
    ("second_look", "also"),
    [
        (adds("work"), {("noted", "Juggles.")}),
        (replaces("Is a smith.", "relative"), {("noted", "Juggles.")}),
        (adds("joke"), set()),
    ],
)
def test_a_job_stays_unless_the_second_look_agrees(small, model, second_look, also):
    model.will(AYE, decides("work", note="Is a smith.", value="smith"))
    talk(small, "im a smith")
    model.will(AYE, decides("work", note="Juggles.", value="juggler"), second_look)
    talk(small, "i juggle")
    assert held(small) == {("work", "smith"), *also}


@pytest.mark.parametrize(
    ("second_look", "block"),
    [
        (replaces("Hates rain.", "taste"), '"rain is fine after all"'),
        (replaces("Hates rain.", "joke"), "Hates rain."),
        (adds(), "Hates rain."),
    ],
)
def test_chat_that_touches_a_note_is_kept_only_if_it_corrects_it(small, model, second_look, block):
    small.define_block("Mara", "human", "Hates rain.")
    model.will(AYE, decides("mood"), second_look)
    talk(small, "rain is fine after all")
    assert blocks(small)["human"] == block


def test_owning_up_to_a_wrong_note_is_no_secret(small, model):
    small.define_block("Mara", "human", "Is called Wren.")
    model.will(AYE, decides("confession", note="Is Ned."), replaces("Is called Wren.", "name"))
    talk(small, "i lied, im ned")
    assert blocks(small)["human"] == "Is Ned."
    assert not any(memory.secret for memory in everything(small, "Mara"))


@pytest.mark.parametrize(
    "parts",
    [
        [{"about": "name", "note": "Asks for their name.", "value": "name"}],
        [{"about": "question"}, {"about": "home", "note": "Has lodgings.", "value": "here"}],
    ],
)
def test_a_question_without_its_mark_is_no_note(small, model, parts):
    model.will(AYE, finds(*parts))
    assert talk(small, "whats my name")["tools"] == []


@pytest.mark.parametrize(
    ("before", "said"), [("Good day.", "soup pls"), ("What now?", "a big bowl of soup pls")]
)
def test_the_reply_is_shown_only_beside_a_bare_answer(small, model, before, said):
    small.record_dialogue("Mara", "Player", "", f"I keep geese. {before}")
    model.will(Says("Soup is coming."), decides("order"))
    talk(small, said)
    asked = model.requests[1]["messages"][-1]["content"]
    assert asked == f'The player says: "{said}"\n(in answer to "{before}")'


def test_a_fact_is_not_replaced_by_one_on_another_subject(small, model):
    small.define_block("Mara", "human", "Cuida de las abejas.")
    model.will(AYE, notes_that("Caza de las sierras."), replaces("Cuida de las abejas."))
    talk(small, "vivo de la caza")
    assert blocks(small)["human"] == "Cuida de las abejas.\nCaza de las sierras."


@pytest.mark.parametrize(("day_length", "due"), [(0, 2 * DAY + 100), (600, 1800)])
def test_a_promise_falls_due_unless_it_is_kept(small, model, day_length, due):
    small.configure_world({"day_length": day_length})
    small.advance_time(100)
    promises = [{"about": "promise", "note": f"Will bring {x}.", "days": 2} for x in ("ore", "ale")]
    model.will(AYE, finds(*promises), AYE, notes_that("Brought ale."), replaces("Will bring ale."))
    talk(small, "ore and ale in 2 days")
    talk(small, "heres the ale")
    assert "days until it is due" in model.sent(2)
    small.advance_time(3 * DAY)
    events = [each.belief for each in small.take_events() if each.event == "belief_due"]
    assert [(each["value"], each["due"]) for each in events] == [("Will bring ore.", due)]
    assert blocks(small)["human"] == "Will bring ore.\nBrought ale."


@pytest.mark.parametrize(
    ("said", "kept"), [("我对花生过敏", '"我对花生过敏"'), ("Do you remember me?", "")]
)
def test_the_speakers_own_words_stand_in_for_a_note_that_has_none_of_them(small, model, said, kept):
    model.will(AYE, notes_that("Is allergic to peanuts."))
    talk(small, said)
    assert blocks(small)["human"] == kept


@pytest.mark.parametrize("said", ["any news", "do you have a niece"])
def test_what_only_the_character_said_is_no_note_on_the_speaker(small, model, said):
    small.record_dialogue("Mara", "Player", "", "What will it be?")
    model.will(Says("My niece keeps geese."), notes_that("A niece keeps geese."))
    assert talk(small, said)["tools"] == []


def test_a_fact_goes_to_the_chosen_block_but_never_to_the_persona(small, model):
    small.define_block("Mara", "debts", "")
    for label, note in (("debts", "Owes ten."), ("persona", "Borrowed six.")):
        model.will(AYE, decides("debt", note=note, label=label), *[adds()] * (label != "debts"))
        talk(small, note)
    owes = {"debts": "Owes ten.", "human": "Borrowed six."}
    assert blocks(small) == {"persona": "", "system_rules": ""} | owes


@pytest.mark.parametrize(
    ("eagerness", "choice", "tool"),
    [
        ("normal", notes_that("Hunts wolves."), "core_memory_append"),
        ("low", notes_that("Hunts wolves."), None),
        ("normal", decides("shared project", label="Wolf hunt", note="We hunt."), "memory_create"),
        ("normal", decides("shared project", label="Barn", note="We build a barn."), None),
        ("normal", decides("tale"), "archival_memory_insert"),
        ("normal", decides("remark"), None),
        ("normal", finds(), None),
        ("high", decides("remark"), "archival_memory_insert"),
        ("normal", Says(notes_that("Hunts wolves.").text[:-2], cut=True), "core_memory_append"),
    ],
)
def test_each_kind_of_decision_has_its_tool(small, model, eagerness, choice, tool):
    small.configure_blocks({"eagerness": eagerness})
    model.will(AYE, choice)
    assert talk(small, "I hunt wolves.")["tools"] == ([tool] if tool else [])


@pytest.mark.parametrize("choice", [decides("remark"), notes_that("Hunts wolves.")])
def test_a_long_line_is_archived_word_for_word(small, model, choice):
    model.will(AYE, choice)
    talk(small, line := "I hunt wolves" + ", and then more wolves" * 4)
    assert archived(small) == [f"Player: {line}"]


def test_a_fact_for_a_full_block_is_still_believed_and_recalled(small, model):
    small.define_block("Mara", "human", "Keeps bees.", {"limit": 12})
    model.will(AYE, notes_that("Hunts wolves."), adds(), AYE)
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


@pytest.mark.parametrize("sign", ["keep_secret", "secret", "confession"])
def test_what_is_confided_is_in_no_block_and_no_gossip(request, model, sign):
    world = request.getfixturevalue("inn" if sign == "keep_secret" else "small")
    world.configure_gossip({"secret_trust": -50})
    note = ("core_memory_append", {"label": "human", "text_to_append": "Stole the bell."})
    if sign == "keep_secret":
        model.will(Says("", [note, ("keep_secret", {})]), AYE)
    else:
        model.will(AYE, decides(sign, note="Stole the bell."))
    talk(world, "between us, i stole the bell", importance=0.9, listeners=["Tom"])
    assert held(world) == {("noted", "Stole the bell.")} and blocks(world)["human"] == ""
    assert all(memory.secret for name in ("Mara", "Tom") for memory in everything(world, name))
    assert world.gossip("Mara", "Odo", 5) == world.gossip("Tom", "Odo", 5) == []
