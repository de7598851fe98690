"""For small models: one schema-constrained choice of what to keep, in place of tool calls.

All that never changes comes first and the new line last, so that a server can cache the rest.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from folkmind.blocks import tools
from folkmind.dialogue.answers import parsed
from folkmind.dialogue.chat import Exchange, Question, RequestedCall, object_schema
from folkmind.dialogue.standing import standing_of
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.operations.blocks import Block, BlockSettings

_MAX_TOKENS = 120
_SENTENCES = re.compile(r".+?(?:[.!?](?= )|[。！？]|$)").findall
# What a player says is no reason to change who a character is, or how its world works.
_LEFT_ALONE = ("persona", "system_rules")

# A small model names a line's subject far better than it judges whether the line matters.
_VITAL = ("name", "identity", "family", "home", "work", "health", "debt")
_PERSONAL = (
    *_VITAL,
    *("age", "body", "skill", "taste", "diet", "fear", "belief", "hope", "goal", "past"),
    *("belongings", "change"),
)
_LONG = ("tale", "report", "instructions")
_PASSING = ("greeting", "question", "order", "request", "remark")
_PROJECT = "shared project"
_NOTHING = "nothing"
_KEPT = {"low": _VITAL, "normal": _PERSONAL, "high": _PERSONAL}
# A remark of so many characters has details in it, whatever the model calls it.
_LONG_REMARK = {"low": 200, "normal": 100, "high": 0}

# The schema has synonyms that models reach for. It bars "mood", which draws whatever a model cannot
# place: the next best subject is more often right.
_TASK = """\
You keep notes on a game's player. Say what the player's line is about, in JSON.
If it tells you about the player (name, age, body, family, home, work, health, debt, skill, \
taste, fear, belief, hope, past, belongings), state the news, and quote the old note that it \
replaces, if any.
Otherwise it is one of: tale, report, instructions, shared project, greeting, question, order, \
mood, remark.
If the line has several parts, go by the one that tells you most."""

# The notes, the line and the answer. Each has the real question's form, or models copy the notes.
_EXAMPLES: list[tuple[str, str, dict[str, str]]] = [
    (
        "Has a boat. Sleeps at the abbey. Sings.",
        "We took a room above the forge.",
        {"about": "home", "news": "Sleeps above the forge.", "replaces": "Sleeps at the abbey."},
    ),
    ("Is a cook.", "Busy in here tonight.", {"about": "remark"}),
    (
        "Is called Tamsin. Is rich.",
        "Well met! An uncle called Bram raised me.",
        {"about": "family", "news": "Was raised by uncle Bram.", "replaces": _NOTHING},
    ),
    (
        "Is shy.",
        "To cross the fen, pass the dead oak, wade the second ford and wait for dusk.",
        {"about": "instructions"},
    ),
    (
        "Is tall. Loves plum cake.",
        "Enough plum cake. Give me gingerbread any day.",
        {"about": "taste", "news": "Loves gingerbread.", "replaces": "Loves plum cake."},
    ),
    (
        "Likes rain.",
        "I'm a fair swimmer, as it happens.",
        {"about": "skill", "news": "Swims well.", "replaces": _NOTHING},
    ),
    (
        "Is old.",
        "Let us rebuild the mill, a little each day.",
        {"about": _PROJECT, "news": "We will rebuild the mill.", "label": "mill"},
    ),
    (
        "Owns a farm.",
        "At the fair we bet nine geese on a race, lost them all, and hid in a barn for a week.",
        {"about": "tale"},
    ),
    (
        "Works on the ferry. Has a son.",
        "I make barrels for a living now.",
        {"about": "work", "news": "Works as a cooper.", "replaces": "Works on the ferry."},
    ),
]


def question(
    said: str, blocks: Sequence[Block], settings: BlockSettings, is_touched: Callable[[str], bool]
) -> Question:
    """Shows only the facts that the line may replace, since small models copy or pick any."""
    notes = [
        (block, [fact for fact in _facts(block) if is_touched(fact) or standing_of(fact)])
        for block in _open(blocks)
    ]
    examples = [
        Exchange(
            f"Notes: {known}\n{_line(text)}", json.dumps({"line": sort}, separators=(",", ":"))
        )
        for known, text, sort in (_EXAMPLES if settings.examples else ())
    ]
    asked = "\n".join([*(_notes(*each) for each in notes), _line(said)])
    return Question(_TASK, examples, asked, _MAX_TOKENS, schema=_schema(notes))


def chosen_calls(
    answer: str, line: str, blocks: Sequence[Block], settings: BlockSettings
) -> list[RequestedCall] | None:
    """The tool calls to try until one works, or None if the answer does not follow the schema."""
    # Word for word, since a small model that retells a story loses or invents its numbers.
    archive = _call(tools.INSERT, content=line)
    match parsed(answer).get("line"):
        case {"about": about} if about in _LONG:
            return [archive]
        case {"about": about} if about in _PASSING:
            has_details = about == "remark" and len(line) >= _LONG_REMARK[settings.eagerness]
            return [archive] if has_details else []
        case {"about": about, "label": str(label), "news": str(note)} if about == _PROJECT:
            return [_call(tools.CREATE, label=label, value=note), archive]
        case {"about": about, "news": str(note), **rest} if about in _PERSONAL and note.strip():
            old = rest.get("replaces")
            replace = [
                _call(tools.REPLACE_FACT, label=block["label"], old_fact=str(old), new_fact=note)
                for block in _open(blocks)
                if old in _facts(block)
            ]
            if about not in _KEPT[settings.eagerness]:
                return replace
            labels = [block["label"] for block in _open(blocks)]
            chosen = [label for label in labels if label == rest.get("label")] or labels[:1]
            append = [_call(tools.APPEND, label=label, text_to_append=note) for label in chosen]
            # "Do you remember my name?" is about a name, yet has nothing to archive.
            only_asks = all(sentence[-1] in "?？" for sentence in _SENTENCES(plain_text(line)))
            return [*replace, *append, *([] if only_asks else [archive])]
    return None


def details_to_keep(line: str, settings: BlockSettings) -> list[RequestedCall]:
    """A note in a block is short, so a long line that gave one is archived as well."""
    is_long = len(line) >= max(_LONG_REMARK[settings.eagerness], _LONG_REMARK["normal"])
    return [_call(tools.INSERT, content=line)] if is_long else []


def after_the_opening(said: str) -> str:
    """A small model judges a line by how it begins, which is often only a greeting."""
    return "".join(_SENTENCES(plain_text(said))[1:]).strip()


def _call(tool: tools.Tool, **arguments: str) -> RequestedCall:
    return RequestedCall("", tool.name, arguments)


def _open(blocks: Sequence[Block]) -> list[Block]:
    return [each for each in blocks if not each["read_only"] and each["label"] not in _LEFT_ALONE]


def _line(said: str) -> str:
    return f'The player says: "{plain_text(said)}"'


def _facts(block: Block) -> list[str]:
    lines = (plain_text(line).removeprefix("- ") for line in block["value"].splitlines())
    return [sentence.strip() for line in lines for sentence in _SENTENCES(line)]


def _notes(block: Block, shown: list[str]) -> str:
    facts = " ".join(shown) or "None yet."
    if block["label"] == "human":
        return f"Notes: {facts}"
    purpose = f" ({plain_text(block['description'])})" if block["description"] else ""
    return f'Notes with the label "{plain_text(block["label"])}"{purpose}: {facts}'


def _schema(notes: list[tuple[Block, list[str]]]) -> dict[str, Any]:
    def one_of(values: Sequence[str]) -> dict[str, Any]:
        return {"type": "string", "enum": list(dict.fromkeys(values))}

    text = {"type": "string"}
    facts = [fact for _, shown in notes for fact in shown]
    personal = {"about": one_of(_PERSONAL), "news": text, "replaces": one_of([_NOTHING, *facts])}
    if len(notes) > 1:
        personal["label"] = one_of([block["label"] for block, _ in notes])
    sorts = [
        object_schema(**personal),
        object_schema(about=one_of([*_LONG, *_PASSING])),
        # A model expects a field after "news". Denied one, it writes it into the string, endlessly.
        object_schema(about=one_of([_PROJECT]), news=text, label=text),
    ]
    return object_schema(line={"anyOf": sorts})
