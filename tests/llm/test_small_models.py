import json

import pytest

from tests.llm.model_servers import Fails, Says, decides, notes_that
from tests.llm.talking import NAME, blocks, is_untouched, streamed, talk
from tests.sidecars import contents, refused

CALL = json.dumps({"name": NAME[0], "arguments": NAME[1]})
CUT_CHOICE = Says('{"line": {"about": "na', cut=True)
OVERFLOW = Fails(400, "too large", "exceed_context_size_error")


def notes(world):
    return contents(world.get_memories("Mara", 10, {"category": "note"}))


def test_a_call_in_the_text_is_carried_out_and_its_announcement_dropped(inn, model):
    model.will(Says(f"Let me note that.\n<tools>{CALL}</tools>"), Says("Hello,\0 \ud83dWren."))
    assert talk(inn)["text"] == "Hello, Wren."
    assert blocks(inn)["human"] == "Is called Wren."


def test_an_invented_label_and_an_invented_fact_change_nothing(inn, model):
    calls = [
        ("core_memory_append", {"label": "weather", "content": "It is raining."}),
        ("core_memory_append", {"label": "human", "content": "Has a pet dragon."}),
        ("archival_memory_insert", {"content": "The king is dead."}),
    ]
    model.will(Says("", calls), Says("So it is."))
    assert talk(inn, "It is raining.")["tools"] == []
    assert "you have no block" in model.sent() and model.sent().count("nobody said that") == 2


def test_a_model_that_gives_no_dialogue_is_reported(inn, model):
    model.will(Says("<think>Hm.</think>"), Says(""))
    with refused("bad_reply", "no dialogue"):
        talk(inn)
    assert is_untouched(inn)


def test_the_recorded_failures_of_small_models_leak_nothing_and_lose_nothing(inn, model, test_data):
    path = test_data / "samples/llm-replies/native-tool-calls.jsonl"
    samples = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    inn.define_block("Mara", "human", "Drinks ale.")
    took_effect = []
    for sample in samples:
        inn.new_game()
        message, is_cut = sample["message"], sample["finish_reason"] == "length"
        functions = [call["function"] for call in message.get("tool_calls", ())]
        calls = [(function["name"], function["arguments"]) for function in functions]
        model.will(Says(message["content"], calls, cut=is_cut), Says("Aye."))
        reply = talk(inn, sample["player"])
        shown = " ".join(streamed(inn)).lower()
        assert reply["text"] == "Aye."
        assert not any(part in shown for part in ("<", "{", "core_memory", "block", "player"))
        assert blocks(inn)["human"].startswith("Drinks ale.")
        assert sample["player"] in inn.get_recent_memories("Mara", 2)[-1].content
        assert is_cut or reply["tools"] or "Error:" in model.sent()
        took_effect += reply["tools"]
    assert took_effect == ["core_memory_append", "archival_memory_insert", "memory_create"]


def test_a_decision_is_held_to_the_labels_and_facts_that_can_be_changed(small, model):
    small.define_block("Mara", "persona", "Keeps the inn.")
    small.define_block("Mara", "prices", "Ale is a copper.", {"read_only": True})
    small.define_block("Mara", "debts", "")
    small.define_block("Mara", "human", "Lives in Oakvale. Keeps bees.")
    model.will(Says("A fine town."), notes_that("Lives in Sable.", "Lives in Oakvale."))
    assert talk(small, "I moved to Sable.")["tools"] == ["core_memory_replace_fact"]
    assert blocks(small)["human"] == "Lives in Sable. Keeps bees."
    assert streamed(small) == ["A fine", "A fine town."]
    reply, choice = model.requests
    assert "tools" not in reply and "Keeps the inn." in model.sent(0)
    schema = choice["response_format"]["json_schema"]["schema"]["properties"]["line"]["anyOf"]
    personal = schema[0]["properties"]
    assert personal["label"]["enum"] == ["human", "debts"]
    assert personal["replaces"]["enum"] == ["nothing", "Lives in Oakvale."]


def test_a_fact_goes_to_the_chosen_block_but_never_to_the_persona(small, model):
    small.define_block("Mara", "debts", "")
    for label in ("debts", "persona"):
        model.will(Says("Aye."), decides("debt", news="Owes ten.", label=label))
        talk(small, "I owe you ten.")
    owes = dict.fromkeys(("human", "debts"), "Owes ten.")
    assert blocks(small) == {"persona": "", "system_rules": ""} | owes


def test_a_new_home_replaces_the_old_without_naming_it(small, model):
    small.define_block("Mara", "human", "Lives in Oakvale. Keeps bees.")
    model.will(Says("Aye."), notes_that("Moved to Sable.", "Lives in Oakvale."))
    talk(small, "We settled in Sable with the bees.")
    assert blocks(small)["human"] == "Moved to Sable. Keeps bees."
    assert "Notes: Lives in Oakvale. Keeps bees." in model.sent()


def test_a_fact_is_not_replaced_by_one_on_another_subject(small, model):
    small.define_block("Mara", "human", "Keeps bees.")
    model.will(Says("Aye."), notes_that("Hunts wolves.", "Keeps bees."))
    talk(small, "I hunt wolves.")
    assert blocks(small)["human"] == "Keeps bees.\nHunts wolves."


@pytest.mark.parametrize(
    ("eagerness", "choice", "tool"),
    [
        ("normal", decides("skill", news="Hunts wolves."), "core_memory_append"),
        ("low", decides("skill", news="Hunts wolves."), None),
        ("normal", notes_that("Has a dragon."), "archival_memory_insert"),
        ("normal", decides("shared project", label="Wolf hunt", news="We hunt."), "memory_create"),
        ("normal", decides("tale"), "archival_memory_insert"),
        ("normal", decides("remark"), None),
        ("high", decides("remark"), "archival_memory_insert"),
    ],
)
def test_each_kind_of_decision_has_its_tool(small, model, eagerness, choice, tool):
    small.configure_blocks({"eagerness": eagerness})
    model.will(Says("Aye."), choice)
    assert talk(small, "I hunt wolves.")["tools"] == ([tool] if tool else [])


def test_a_long_remark_is_archived(small, model):
    model.will(Says("Aye."), decides("remark"))
    assert talk(small, "The wolves come at dusk. " * 4)["tools"] == ["archival_memory_insert"]


def test_a_long_line_that_gives_a_fact_is_archived_too(small, model):
    model.will(Says("Aye."), notes_that("Hunts wolves."))
    reply = talk(small, "I hunt wolves" + ", and then more wolves" * 4)
    assert reply["tools"] == ["core_memory_append", "archival_memory_insert"]


def test_what_follows_a_greeting_is_judged_alone(small, model):
    model.will(Says("Aye."), decides("greeting"), notes_that("Hunts wolves."))
    talk(small, "Evening! I hunt wolves.")
    assert blocks(small)["human"] == "Hunts wolves."
    assert model.requests[-1]["messages"][-1]["content"].endswith('says: "I hunt wolves."')


def test_a_question_taken_for_news_is_not_archived(small, model):
    model.will(Says("Aye."), decides("name", news="Is called Tamsin."))
    assert talk(small, "Do you remember me?")["tools"] == []


def test_a_fact_for_a_full_block_is_archived_word_for_word(small, model):
    small.define_block("Mara", "human", "Keeps bees.", {"limit": 12})
    model.will(Says("Aye."), notes_that("Hunts wolves."))
    talk(small, "I hunt wolves.")
    assert (blocks(small)["human"], notes(small)) == ("Keeps bees.", ["Player: I hunt wolves."])


@pytest.mark.parametrize(
    ("steps", "token_limit", "cause"),
    [
        ([CUT_CHOICE, decides("pirates")], 0, "ignored its schema"),
        ([Fails(400, "no such thing")] * 3, 0, "no such thing"),
        ([], 10, "reset_token_use"),
    ],
)
def test_a_reply_outlasts_a_failed_decision(small, model, sidecar_for, steps, token_limit, cause):
    small.configure_conversation({"token_limit": token_limit})
    model.will(Says("Aye."), *steps)
    reply = talk(small)
    assert (reply["text"], reply["tools"]) == ("Aye.", [])
    assert cause in reply["warning"] and cause in sidecar_for("openai", "decision").log()
    assert contents(small.search_memories("Mara", "Wren")) == ["Player: I am Wren.\nMara: Aye."]


def test_a_reply_sees_whole_blocks_unless_they_overflow(small, model):
    small.set_block("Mara", "persona", "Keeps the Heron inn. " * 90)
    small.set_block("Mara", "human", "\n".join(f"Owes Odo {n} crowns." for n in range(90)))
    model.will(OVERFLOW, Says("Aye."))
    talk(small, manage_memory=False)
    assert "Owes Odo 89 crowns." in model.sent(0)
    assert "Owes Odo 0 crowns." in model.sent(1) and "Owes Odo 89" not in model.sent(1)


def test_a_cut_or_overflowing_decision_is_retried(small, model):
    model.will(Says("Aye."), OVERFLOW, CUT_CHOICE, decides("tale"))
    assert talk(small)["tools"] == ["archival_memory_insert"]
    assert len(model.requests[-1]["messages"]) == 2
