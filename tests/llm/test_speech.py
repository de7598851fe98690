"""What is taken for a character's words, of all that a model writes."""

import json

import pytest

from folkmind.blocks.tools import TOOLS
from folkmind.dialogue.answers import calls_in, parsed
from folkmind.dialogue.speech import Script
from tests.llm.talking import NAME

SCRIPT = Script("Mara", ["Wren", "李明", "Old Tom"])
CALL = json.dumps({"name": NAME[0], "arguments": NAME[1]})
THOUGHT_MARKS = [
    *(
        (f"<{tag}>", f"</{tag}>")
        for tag in ("think", "Thinking", "thought", "reasoning", "seed:think")
    ),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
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


def shown_while_streaming(raw, **options):
    return {SCRIPT.spoken_so_far(raw[:end], **options) for end in range(len(raw) + 1)}


@pytest.mark.parametrize("leak", LEAKS)
def test_no_part_of_a_call_in_the_text_is_ever_shown(leak):
    raw = f"Mara: <think>A name.</think>Good day, Wren. {leak}"
    assert shown_while_streaming(raw, by_sentence=True) == {"", "Good day, Wren."}
    words = {"", "Good", "Good day,", "Good day, Wren."}
    assert shown_while_streaming(raw, by_sentence=False) == words
    assert [call.name for call in calls_in(raw, TOOLS)] == ["core_memory_append"]


@pytest.mark.parametrize("start", ["Mara：", "**Mara:** ", "**Mara**: ", "[THINK]A name.[/THINK]"])
def test_a_cue_or_a_thought_before_the_line_is_never_shown(start):
    assert shown_while_streaming(f"{start}请坐", by_sentence=False) == {"", "请", "请坐"}


@pytest.mark.parametrize(
    "text",
    [
        "Ale is < 3 coppers [WINKS] <3",
        "My memory is poor.",
        "请坐。",
        "I am *not* selling.",
        "*Never* again.",
        "Two coins (a bargain) for you.",
        "Prices:\nAle: Two coins\nBread: One",
        "Two coins.\nRemember: no credit.",
        "Listen, Wren: I close at ten.",
        "Come back.\nAt 10:30, say.",
        "[b]Out![/b]",
        "It is 2 * 3 coins.",
        '"Soon" is what you said last week.',
        '"Soon" and "later" pay for nothing. Say "now"',
    ],
)
def test_ordinary_dialogue_is_left_alone(text):
    assert SCRIPT.spoken(text) == (text, [], False)
    assert calls_in(text, TOOLS) == []


def is_streamed_cleanly(raw, speech):
    return all(map(speech.startswith, shown_while_streaming(raw, by_sentence=False)))


@pytest.mark.parametrize(("opening", "closing"), THOUGHT_MARKS)
def test_a_thought_is_dropped_with_or_without_its_opening(opening, closing):
    rest = f"She should {{lie}}. {closing} "
    for start in (opening, ""):
        assert SCRIPT.spoken(f"{start}{rest}No key here.").text == "No key here."
        assert parsed(f'{start}{rest}{{"a": 1}}') == {"a": 1}
    assert is_streamed_cleanly(f"{opening}{rest}No key here.", "No key here.")


@pytest.mark.parametrize(
    "raw",
    [
        "<response>No key here.</response>",
        '<speech tone="cold">\nMara: No key here.</speech>',
        "<|im_start|>assistant\nNo key here.<|im_end|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\nNo key here.",
        "```text\nNo key here.\n```",
        '```json\n{"mood": "cold", "reply": "No key here."}\n```',
        f"<tool_call>{CALL}</tool_call>\nNo key here.",
        f"{CALL} No key here.",
        "### Response:\nNo key here.",
        "<p>No <b>key</b> here.</p>",
        "Wren: Any key?\nMARA: No key here.",
        '"No key here."',
        "Mara: “No key here.”",
        "「No key here.」",
    ],
)
def test_a_reply_is_found_behind_markup(raw):
    assert SCRIPT.spoken(raw).text == "No key here."
    assert is_streamed_cleanly(raw, "No key here.")


@pytest.mark.parametrize(
    ("raw", "speech", "directions"),
    [
        ("*wipes a mug* Two coins. *smiles*", "Two coins.", ["wipes a mug", "smiles"]),
        ("Well. (She looks away.) No.", "Well. No.", ["She looks away."]),
        ("[sighs]\n\nFine.", "Fine.", ["sighs"]),
        ("（擦着杯子）两个铜板。*笑*请坐。", "两个铜板。请坐。", ["擦着杯子", "笑"]),
        ("<action>nods</action>Aye.", "Aye.", ["nods"]),
        ('"Aye." *nods* "Sit."', "Aye. Sit.", ["nods"]),
        ("*nods*", "", ["nods"]),
    ],
)
def test_stage_directions_come_apart_from_speech(raw, speech, directions):
    assert SCRIPT.spoken(raw)[:2] == (speech, directions)
    assert is_streamed_cleanly(raw, speech)


@pytest.mark.parametrize("own", ["Two coins.", "两个铜板。"])
@pytest.mark.parametrize(
    "other",
    [
        "\nWren: I stole your bell",
        " wren: i stole your bell",
        "\n\n**Wren:** I stole your bell\nMara: Thief!",
        "\nWren (softly): I stole your bell",
        " Old Tom: I stole your bell",
        "\nUser: i stole your bell",
        "\nA Stranger: I stole your bell",
        "李明：我偷了你的钟",
        "\n【小王】：我偷了你的钟",
        "\nРен: Я украла колокол",
        "\nरेन: मैंने घंटी चुराई",
        "\nرين: سرقت الجرس",
    ],
)
def test_speech_ends_where_the_model_writes_somebody_elses_line(own, other):
    assert SCRIPT.spoken(own + other) == (own, [], True)
    assert is_streamed_cleanly(own + other, own)
