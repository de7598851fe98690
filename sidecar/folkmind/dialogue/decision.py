"""For small models: one schema-constrained choice of what to keep, in place of tool calls.

All that never changes comes first and the new line last, so that a server can cache the rest.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from folkmind.blocks import tools
from folkmind.dialogue.chat import Exchange, Question, RequestedCall, object_schema
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.operations.blocks import Block, BlockSettings

_MAX_TOKENS = 120
_SENTENCES = re.compile(r".+?(?:[.!?](?= )|[。！？]|$)").findall

_TASK = """\
You keep a game character's notes about the player. Read what the player says and answer in JSON, \
with one kind:
- "chatter": a greeting, question, request, joke, passing mood, or remark about the moment.
- "fact": a lasting fact about the player that the notes lack.
- "change": a note is no longer true. Give the old note and the new one.
- "details": a story, directions, a recipe, terms or instructions, with several particulars."""
_TOPIC = '- "topic": a shared undertaking that will keep coming up. Give it a label.'
_EAGERNESS = {
    "low": "Keep only names, promises, debts and what changes a life. All else is chatter.",
    "normal": "Keep what will still matter in a week.",
    "high": "Keep small facts too. Only empty talk is chatter.",
}

_EXAMPLE_NOTES = "Notes:\n[human] Works on the ferry. Rides a grey mare. Loves plum cake."
_EXAMPLES: list[tuple[str, dict[str, str]]] = [
    ("They call me Tamsin.", {"kind": "fact", "label": "human", "note": "Is called Tamsin."}),
    ("Busy in here tonight. I could use a seat.", {"kind": "chatter"}),
    (
        "I swapped the mare for a camel.",
        {"kind": "change", "old": "Rides a grey mare.", "new": "Rides a camel."},
    ),
    (
        "To cross the fen, keep the dead oak on your right, wade the second ford and wait for"
        " dusk.",
        {"kind": "details"},
    ),
    ("Have you any candles for sale?", {"kind": "chatter"}),
    (
        "Deep water frightens me.",
        {"kind": "fact", "label": "human", "note": "Is afraid of deep water."},
    ),
    (
        "You and I will rebuild the mill. I will bring news daily.",
        {"kind": "topic", "label": "mill_rebuilding", "note": "We will rebuild the mill."},
    ),
    (
        "Plum cake bores me lately, give me gingerbread.",
        {"kind": "change", "old": "Loves plum cake.", "new": "Loves gingerbread."},
    ),
    (
        "At the spring fair my uncle bet nine geese on a race, lost, and hid in a barn for a week.",
        {"kind": "details"},
    ),
]


def question(said: str, blocks: Sequence[Block], settings: BlockSettings) -> Question:
    writable = [block for block in blocks if not block["read_only"]]
    may_create = len(blocks) < settings.max_blocks
    lines = [_TASK, *[_TOPIC] * may_create, _EAGERNESS[settings.eagerness]]
    shown = [each for each in _EXAMPLES if may_create or each[1]["kind"] != "topic"]
    examples = [
        Exchange(
            _line(text) if at else f"{_EXAMPLE_NOTES}\n{_line(text)}", json.dumps({"keep": choice})
        )
        for at, (text, choice) in enumerate(shown if settings.examples else ())
    ]
    notes = "\n".join(["Another player. Notes:", *map(_notes, writable)])
    return Question(
        "\n".join(lines),
        examples,
        f"{notes}\n{_line(said)}",
        _MAX_TOKENS,
        schema=_schema(writable, may_create),
    )


def chosen_calls(
    answer: str, speaker: str, said: str, blocks: Sequence[Block]
) -> list[RequestedCall] | None:
    """The tool calls that an answer stands for, or None if it does not follow the schema."""
    match parsed(answer).get("keep"):
        case {"kind": "chatter"}:
            return []
        case {"kind": "fact", "label": str(label), "note": str(note)}:
            return _call(tools.APPEND, label=label, text_to_append=note)
        case {"kind": "change", "old": str(old), "new": str(new)} if new.strip():
            for block in blocks:
                if not block["read_only"] and old in _facts(block):
                    label = block["label"]
                    return _call(tools.REPLACE_FACT, label=label, old_fact=old, new_fact=new)
        case {"kind": "details"}:
            return verbatim(speaker, said)
        case {"kind": "topic", "label": str(label), "note": str(note)}:
            return _call(tools.CREATE, label=label, value=note)
    return None


def verbatim(speaker: str, said: str) -> list[RequestedCall]:
    """Word for word, since a small model that retells a story loses or invents its numbers."""
    return _call(tools.INSERT, content=f"{speaker}: {said}")


def parsed(answer: str) -> dict[str, Any]:
    """The JSON object in an answer, or an empty one. A server may ignore the schema."""
    answer = answer.rpartition("</think>")[2]
    try:
        value = json.loads(answer[answer.find("{") : answer.rfind("}") + 1], strict=False)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _call(tool: tools.Tool, **arguments: str) -> list[RequestedCall]:
    return [RequestedCall("", tool.name, arguments)]


def _line(said: str) -> str:
    return f"Player: {plain_text(said)}"


def _facts(block: Block) -> list[str]:
    lines = (plain_text(line).removeprefix("- ") for line in block["value"].splitlines())
    return [sentence.strip() for line in lines for sentence in _SENTENCES(line)]


def _notes(block: Block) -> str:
    purpose = plain_text(block["description"]).partition(":")[0].partition(". ")[0]
    return f"[{plain_text(block['label'])}] ({purpose}) {' '.join(_facts(block))}".rstrip()


def _schema(writable: Sequence[Block], may_create: bool) -> dict[str, Any]:
    def one_of(values: Sequence[str]) -> dict[str, Any]:
        return {"type": "string", "enum": list(dict.fromkeys(values))}

    def kind(name: str, **properties: dict[str, Any]) -> dict[str, Any]:
        return object_schema(kind=one_of([name]), **properties)

    text = {"type": "string"}
    kinds = [kind("chatter"), kind("details")]
    if writable:
        kinds.append(kind("fact", label=one_of([block["label"] for block in writable]), note=text))
    if facts := [fact for block in writable for fact in _facts(block)]:
        kinds.append(kind("change", old=one_of(facts), new=text))
    if may_create:
        kinds.append(kind("topic", label=text, note=text))
    return object_schema(keep={"anyOf": kinds})
