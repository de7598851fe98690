import json

import pytest

from folkmind.dialogue.speech import calls_in, spoken, spoken_so_far
from tests.llm.model_servers import Fails, Says, decides
from tests.llm.talking import NAME, blocks, is_untouched, streamed, talk
from tests.sidecars import contents, refused

CALL = json.dumps({"name": NAME[0], "arguments": NAME[1]})
LEAKS = [
    f"<tools>\n{CALL}\n</tools>",
    f"<tool_call>{CALL}</tool_call>",
    f"[TOOL_CALLS] [{CALL}]",
    f"[ {CALL} ]",
    f"```json\n{CALL}\n```",
    f"<|python_tag|>{CALL.replace('arguments', 'parameters')}",
    CALL,
    CALL[:-9],
    '[core_memory_append(label="human")]',
]


def notes(world):
    return contents(world.get_memories("Mara", 10, {"category": "note"}))


def shown_while_streaming(raw, **options):
    return {spoken_so_far(raw[:end], "Mara", **options) for end in range(len(raw) + 1)}


@pytest.mark.parametrize("leak", LEAKS)
def test_no_part_of_a_call_in_the_text_is_ever_shown(leak):
    raw = f"Mara: <think>A name.</think>Good day, Wren. {leak}"
    assert shown_while_streaming(raw, by_sentence=True) == {"", "Good day, Wren."}
    words = {"", "Good", "Good day,", "Good day, Wren."}
    assert shown_while_streaming(raw, by_sentence=False) == words
    assert [call.name for call in calls_in(raw)] == ["core_memory_append"]


@pytest.mark.parametrize(
    "text", ["Ale is < 3 coppers [she winks] <3", "My memory is poor.", "请坐。"]
)
def test_ordinary_dialogue_is_left_alone(text):
    assert spoken(text, "Mara") == text
    assert calls_in(text) == []


def test_a_call_in_the_text_is_carried_out_and_its_announcement_dropped(inn, model):
    model.will(Says(f"Let me note that.\n{LEAKS[0]}"), Says("Hello,\0 \ud83dWren."))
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
    small.define_block("Mara", "persona", "Keeps the inn.", {"read_only": True})
    small.define_block("Mara", "human", "Lives in Oakvale. Keeps bees.")
    small.configure_blocks({"max_blocks": 3})
    change = decides(kind="change", old="Lives in Oakvale.", new="Lives in Sable.")
    model.will(Says("A fine town."), change)
    assert talk(small, "I moved to Sable.")["tools"] == ["core_memory_replace_fact"]
    assert blocks(small)["human"] == "Lives in Sable. Keeps bees."
    assert streamed(small) == ["A", "A fine", "A fine town."]
    reply, choice = model.requests
    assert "tools" not in reply and "Keeps the inn." in model.sent(0)
    schema = choice["response_format"]["json_schema"]["schema"]["properties"]["keep"]["anyOf"]
    kinds = {each["properties"]["kind"]["enum"][0]: each["properties"] for each in schema}
    assert kinds["fact"]["label"]["enum"] == ["human", "system_rules"]
    assert kinds["change"]["old"]["enum"] == ["Lives in Oakvale.", "Keeps bees."]
    assert "topic" not in kinds


@pytest.mark.parametrize(
    ("choice", "tool"),
    [
        ({"kind": "fact", "label": "human", "note": "Hunts wolves."}, "core_memory_append"),
        ({"kind": "topic", "label": "Wolf hunt", "note": "We hunt wolves."}, "memory_create"),
        ({"kind": "details"}, "archival_memory_insert"),
        ({"kind": "chatter"}, None),
    ],
)
def test_each_kind_of_decision_has_its_tool(small, model, choice, tool):
    model.will(Says("Aye."), decides(**choice))
    assert talk(small, "I hunt wolves.")["tools"] == ([tool] if tool else [])


def test_a_fact_for_a_full_block_is_archived_word_for_word(small, model):
    small.define_block("Mara", "human", "Keeps bees.", {"limit": 12})
    model.will(Says("Aye."), decides(kind="fact", label="human", note="Hunts wolves."))
    talk(small, "I hunt wolves.")
    assert (blocks(small)["human"], notes(small)) == ("Keeps bees.", ["Player: I hunt wolves."])


def test_a_cut_or_overflowing_decision_is_retried_and_then_reported(small, model):
    cut = Says('{"keep": {"kind": "fact", "lab', cut=True)
    model.will(Says("Aye."), cut, Says("I think it is chatter."))
    with refused("bad_reply", "schema"):
        talk(small)
    assert is_untouched(small)
    overflow = Fails(400, "too large", "exceed_context_size_error")
    model.will(Says("Aye."), overflow, cut, decides(kind="details"))
    assert talk(small)["tools"] == ["archival_memory_insert"]
    assert len(model.requests[-1]["messages"]) == 2
