import json

import pytest

from tests.llm.decisions import Decides
from tests.llm.model_servers import Fails, Says
from tests.llm.talking import NAME, blocks, is_untouched, streamed, talk
from tests.sidecars import contents, refused

CALL = json.dumps({"name": NAME[0], "arguments": NAME[1]})
CUT_CHOICE = Says('{"answer": "fa', cut=True)
OVERFLOW = Fails(400, "too large", "exceed_context_size_error")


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
    reply = talk(inn, "It is raining.")
    assert reply["tools"] == [] and "A note was refused" in reply["warning"]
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
        assert sample["player"] in inn.get_memories("Mara", 1, {"tags": ["dialogue"]})[0].content
        assert is_cut or reply["tools"] or "Error:" in model.sent()
        took_effect += reply["tools"]
    assert took_effect == ["core_memory_append", "archival_memory_insert", "memory_create"]


@pytest.mark.parametrize(
    ("steps", "token_limit", "cause"),
    [
        ([CUT_CHOICE, Decides("pirates")], 0, "ignored its schema"),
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
    model.will(Says("Aye."), OVERFLOW, CUT_CHOICE, Decides("report"))
    assert talk(small)["tools"] == ["archival_memory_insert"]
    assert len(model.requests[-1]["messages"]) == 2
