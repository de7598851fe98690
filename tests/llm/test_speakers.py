"""Several speakers, listeners, and what a turn's prompt holds."""

import re

import pytest

from tests.llm.decisions import notes_that, replaces
from tests.llm.model_servers import Says
from tests.llm.talking import blocks, held, talk
from tests.sidecars import DAY, contents, everything, refused

AYE = Says("Aye.")
QUIET = {"manage_memory": False}


def chat(model):
    return [message["content"] for message in model.requests[-1]["messages"][1:]]


def human_block(model):
    system = model.requests[-1]["messages"][0]["content"]
    return re.findall(r'<block label="human">(.*?)</block>', system, re.DOTALL)


def test_each_speaker_has_its_own_notes_once_the_player_is_named(small, model):
    small.configure_conversation({"player": "Alice"})
    small.define_block("Mara", "human", "Owes 40 gold.")
    model.will(AYE, notes_that("Owes 3 gold."))
    talk(small, "i owe you 3 gold", "Bob")
    assert "40 gold" not in str(model.requests)
    model.will(AYE, replaces("Owes 3 gold.", "Owes 5 gold."), AYE, AYE)
    talk(small, "no, 5 gold", "Bob")
    assert blocks(small)["human"] == "Owes 40 gold."
    assert held(small, "Bob") == {("noted", "Owes 5 gold.")}
    for old, new, notes in (("Bob", "Rob", "Owes 5 gold."), ("Alice", "Ally", "Owes 40 gold.")):
        small.rename_agent(old, new)
        talk(small, "what do i owe", new, **QUIET)
        assert human_block(model) == [f"\n- {notes}\n"]


@pytest.mark.parametrize(
    ("player", "asked", "options", "is_recalled"),
    [
        ("Alice", "did i promise gold", {}, False),
        ("Alice", "did alice promise gold", {}, True),
        ("Alice", "did i promise gold", {"present": ["Alice"]}, True),
        ("", "did i promise gold", {}, True),
    ],
)
def test_what_another_said_of_herself_is_recalled_only_when_she_comes_up(
    small, model, player, asked, options, is_recalled
):
    small.configure_conversation({"player": player})
    model.will(AYE, notes_that("Will pay forty gold.", "promise", days=2), AYE)
    talk(small, "i promise u forty gold", "Alice")
    small.record_dialogue("Mara", "Alice", "What did I say?", "Forty gold.")
    small.record_dialogue("Mara", "Alice", "Gus broke his promise in the well.", "Did he?")
    talk(small, asked, "Bob", **QUIET, **options)
    assert ("forty" in model.sent().lower()) == is_recalled
    assert "in the well" in model.sent() and ("Did he?" in model.sent()) == is_recalled


def test_a_talk_with_another_is_not_recalled_for_being_recent_unless_it_was_overheard(small, model):
    small.configure_conversation({"player": "Alice"})
    small.record_dialogue("Mara", "Alice", "Who am I?", "You are my niece.")
    small.record_dialogue("Odo", "Alice", "Fine day.", "It will snow.", {"listeners": ["Mara"]})
    model.will(AYE)
    talk(small, "hello", "Bob", **QUIET)
    assert "niece" not in model.sent() and "snow" in model.sent()


def test_one_who_was_named_before_brings_her_notes_but_not_the_replies_to_her(small, model):
    small.configure_conversation({"player": "Alice"})
    model.will(Says("Your home is Sable."), notes_that("Lives in Sable.", "home", "Sable"), AYE)
    talk(small, "i live in sable", "Alice")
    small.record_dialogue("Mara", "Bob", "Seen Alice?", "Yes.")
    talk(small, "and where does she live", "Bob", **QUIET)
    assert "Lives in Sable." in model.sent() and "Your home" not in model.sent()


def test_tools_edit_the_speakers_own_notes(inn, model):
    inn.configure_conversation({"player": "Alice"})
    inn.define_block("Mara", "human", "Owes 40 gold.")
    rewrite = ("core_memory_replace", {"label": "human", "new_value": "Herds sheep.\nIs deaf."})
    model.will(Says("", [rewrite]), AYE, AYE)
    talk(inn, "i herd sheep and im deaf", "Bob")
    talk(inn, "hi", "Bob")
    assert human_block(model)[0].endswith("\n- Herds sheep.\n- Is deaf.\n")
    assert blocks(inn)["human"] == "Owes 40 gold."


def test_listeners_remember_an_exchange_and_its_claims_as_hearsay(small, model):
    small.adjust_feeling("Ivo", "Wren", "trust", -80)
    model.will(AYE, notes_that("Lives in Sable.", "home", "Sable"))
    reply = talk(small, "i live in sable", "Wren", listeners=["Tom", "Ivo", "Tom", "Mara"])
    assert small.who_knows(reply["memory_id"]) == ["Ivo", "Mara", "Tom"]
    exchange, _ = everything(small, "Tom")
    assert (exchange.source, exchange.confidence) == ("Wren", 0.8)
    assert small.who_believes("Wren", "home", "Sable") == ["Mara", "Tom"]
    model.will(AYE)
    talk(small, "hello", "Wren", "Tom", **QUIET)
    assert chat(model) == ["hello"] and "Wren told you that" in model.sent()


def test_two_characters_talk_and_one_of_them_begins(small, model):
    lines = ["Any flour?", "Two sacks.", "Price?", "Six coins."]
    model.will(*map(Says, lines))
    text, agent, speaker = "", "Mara", "Odo"
    for _ in lines:
        options = QUIET | {"listeners": [speaker], "speaks_first": not text}
        text = talk(small, text, speaker, agent, **options)["text"]
        agent, speaker = speaker, agent
    assert "You speak first" in model.sent(0)
    assert [m["content"] for m in model.requests[1]["messages"][1:]] == lines[:1]
    assert chat(model) == lines[:3]
    assert contents(everything(small, "Mara"))[0] == "Mara: Any flour?"
    assert [memory.source for memory in everything(small, "Odo")] == ["Mara", "", "Mara", ""]


@pytest.mark.parametrize(("text", "first"), [("", False), (" ", True), ("Hello", True)])
def test_only_a_character_that_speaks_first_gets_no_text(small, text, first):
    with refused("invalid_argument", "speaks_first"):
        talk(small, text, speaks_first=first)


def test_a_game_records_its_own_dialogue_without_a_model(game):
    game.record_dialogue("Mara", "Wren", "A room?", "Two\ncoins.", {"listeners": ["Tom"]}, "deal")
    assert contents(everything(game, "Mara")) == ["Wren: A room?\nMara: Two coins."]
    assert game.who_knows("deal") == ["Mara", "Tom"]
    with refused("invalid_argument", "both blank"):
        game.record_dialogue("Mara", "Wren", " ")
    with refused("id_conflict"):
        game.record_dialogue("Odo", "Wren", "Hello", "", {"listeners": ["Tom"]}, "deal")
    assert not everything(game, "Odo")


def test_a_secret_is_marked_to_be_kept_or_withheld(inn, model):
    inn.add_memory("Mara", {"content": "The key is under the mat", "secret": True})
    hide = ("core_memory_append", {"label": "human", "text_to_append": "Hid the silver."})
    model.will(Says("", [hide]), AYE)
    talk(inn, "I hid the silver.", secret=True)
    assert "under the mat (a secret) (do not reveal it)" in model.sent(0)
    model.will(Says("", [("archival_memory_search", {"query": "key"})]), AYE)
    talk(inn, "Any news?", withhold_secrets=True)
    built = inn.build_prompt("Mara", {"query": "key", "withhold_secrets": True})["text"]
    assert not re.search("under the mat|silver", model.sent() + built)
    assert "under the mat" in inn.build_prompt("Mara")["text"]


def test_recall_follows_the_conversation(small, model):
    small.add_memory("Mara", {"content": "Agreed on nine coins for the pelts"})
    small.advance_time(DAY)
    chores = (f"{verb} the {thing}" for verb in ("Lost", "Sold", "Hid") for thing in "abcdefghij")
    small.add_memories("Mara", [{"content": f"{chore}{n}"} for n, chore in enumerate(chores)])
    model.will(AYE, AYE, AYE)
    for line in (
        "so what do I get for them?",
        "remember the pelts?",
        "and what do I get for them?",
    ):
        talk(small, line, **QUIET)
    assert ["nine coins" in model.sent(n) for n in range(3)] == [False, True, True]


@pytest.mark.parametrize(
    ("notes", "reply", "is_shown"),
    [("Is a smith.", "So.", True), ("", "So.", False), ("X", "", False)],
)
def test_a_small_model_is_shown_how_to_speak_of_one_that_it_has_notes_on(
    small, model, notes, reply, is_shown
):
    small.define_block("Mara", "human", notes)
    small.configure_prompts({"templates": {"opening_line": "Me?", "opening_reply": reply}})
    model.will(AYE, notes_that("Likes soup."))
    talk(small, "i like soup")
    first, *decision = ([m["content"] for m in body["messages"][1:]] for body in model.requests)
    assert first == ["Me?", "So."] * is_shown + ["i like soup"]
    assert "So." not in str(decision) + str(everything(small, "Mara"))


def test_the_day_and_the_role_come_from_templates(small, model):
    small.configure_world({"day_length": 600})
    small.advance_time(1300)
    templates = {"role": "Du bist {agent}. {speaker} spricht.", "role_reminder": "Sag du."}
    small.configure_prompts({"templates": templates})
    model.will(AYE)
    talk(small, include_day=True, **QUIET)
    system = model.requests[0]["messages"][0]["content"]
    assert system.startswith("Du bist Mara. Player spricht.")
    assert system.endswith("It is day 3.\n\nSag du.")


def test_on_real_time_the_day_is_a_date(world):
    text = world.build_prompt("Mara", {"include_day": True})["text"]
    assert re.fullmatch(r"Today is \d{4}-\d\d-\d\d\.", text)
