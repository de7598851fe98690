"""For small models: one schema-constrained list of what a line tells, in place of tool calls.

All that never changes comes first and the new line last, so that a server can cache the rest.
The schema holds no text of a player's, since servers fail on odd characters in one.
"""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from folkmind.dialogue.answers import as_line, object_at, parsed, without_thoughts
from folkmind.dialogue.chat import Exchange, Question, object_schema, one_of
from folkmind.dialogue.notes import ONE_AT_A_TIME
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.operations.blocks import Block

_MAX_TOKENS = 200
_MAX_PARTS = 6
_CONTEXT_LENGTH = 200

# A small model names a subject far better than it judges whether something matters. The lists
# have synonyms that models reach for.
PROMISE, SECRET, PROJECT, REMARK = "promise", "secret", "shared project", "remark"
_VITAL_OF_MANY = ("family", "health", "allergy", "debt", "confession", SECRET)
_OF_MANY = (
    *_VITAL_OF_MANY,
    *("body", "skill", "taste", "diet", "fear", "belief", "goal", "past", "belongings", "habit"),
)
VITAL = (*ONE_AT_A_TIME, *_VITAL_OF_MANY, PROMISE)
PERSONAL = (*ONE_AT_A_TIME, *_OF_MANY, PROMISE)
LONG = ("tale", "report", "instructions")
_PASSING = ("greeting", "question", "order", "request", "joke", "mood", REMARK)

_TASK = """\
You keep notes on a game's player. Say in JSON what each part of the player's line is about.
A lasting fact about the player is one of: name, age, home, work, partner, family, health, body, \
skill, taste, fear, belief, goal, past, belongings, debt, confession, secret, promise.
For such a fact, "note" states it briefly, in the player's own words and language. If it makes \
one of the notes untrue, "old" repeats that note. Otherwise "old" is empty.
Anything else is one of: greeting, question, order, joke, mood, remark, tale, report, \
instructions, shared project.
Note nothing that only the host says."""


class Line(NamedTuple):
    """What the speaker said, between the character's words before it and after it."""

    said: str
    before: str = ""
    reply: str = ""


class Part(NamedTuple):
    """One thing that a line is about. `old` is the note that it makes untrue."""

    about: str
    old: str = ""
    note: str = ""
    value: str = ""
    label: str = ""
    days: object = None


def _fact(about: str, note: str, value: str = "", old: str = "") -> dict[str, Any]:
    return {"about": about, "old": old, "note": note} | ({"value": value} if value else {})


def _promise(note: str, days: int) -> dict[str, Any]:
    return {"about": PROMISE, "note": note, "days": days}


# The notes, the line, its language and its parts. Each has the real question's form, or models
# copy the notes.
_EXAMPLES: list[tuple[str, Line, str, list[dict[str, Any] | str]]] = [
    (
        "Is tall. Sings.",
        Line("hello! im tamsin, i make barrels and milk makes me ill", reply="Sit by my fire."),
        "English",
        [
            "greeting",
            _fact("name", "Is called Tamsin.", "Tamsin"),
            _fact("work", "Makes barrels.", "barrel maker"),
            _fact("health", "Milk makes them ill."),
        ],
    ),
    (
        "Is called Jory. Is a cook.",
        Line("u know what my job is right", reply="You are a cook."),
        "English",
        ["question"],
    ),
    (
        "Has a boat. Sleeps at the abbey. Is rich.",
        Line("we took a room above the forge", reply="Warm, at least."),
        "English",
        [_fact("home", "Lives above the forge.", "above the forge", "Sleeps at the abbey.")],
    ),
    (
        "姓王。在码头扛货。怕黑。",
        Line("我当上郎中了，还养了条狗", reply="了不起。"),
        "Chinese",
        [
            _fact("work", "当上了郎中。", "郎中", "在码头扛货。"),
            _fact("belongings", "养了一条狗。"),
        ],
    ),
    (
        "Is shy.",
        Line("sure and my uncle is a teapot xD", reply="Very funny."),
        "English",
        ["joke"],
    ),
    (
        "Likes rain. Is courting Ada. Has a son.",
        Line("we broke up", "How is your sweetheart?", "What a pity."),
        "English",
        [_fact("partner", "Broke up with Ada.", "nobody", "Is courting Ada.")],
    ),
    (
        "Owns a farm.",
        Line("u get ur ladder back in 2 days. soup pls", reply="Good. I need it for my pears."),
        "English",
        [_promise("Will give the ladder back.", 2), "order"],
    ),
    (
        "Tiene una hija. Se llama Paco.",
        Line("hola, mi tio esta en la carcel", reply="Vaya."),
        "Spanish",
        ["greeting", _fact("family", "Su tío está en la cárcel.")],
    ),
    (
        "Is old. Likes figs.",
        Line("im freezing, what a day", reply="My aunt says it will snow."),
        "English",
        ["mood"],
    ),
    (
        "Is tall. Loves plum cake. Owes ten crowns.",
        Line("enough plum cake, im sick of it", reply="More for me."),
        "English",
        [_fact("taste", "Is sick of plum cake.", old="Loves plum cake.")],
    ),
    (
        "Is shy.",
        Line("to cross the fen pass the dead oak, wade the second ford and wait for dusk"),
        "English",
        ["instructions"],
    ),
    (
        "Works on the ferry. Is called Hob.",
        Line("keep this quiet but i poisoned the well", reply="Gods!"),
        "English",
        [_fact(SECRET, "Poisoned the well.")],
    ),
    (
        "Is old.",
        Line("lets rebuild the mill, a little each day", reply="Gladly."),
        "English",
        [{"about": PROJECT, "note": "We will rebuild the mill.", "label": "mill"}],
    ),
    (
        "Swims well. Is called Piers. Has a scar.",
        Line("i go by fox these days", reply="Suits you."),
        "English",
        [_fact("name", "Is called Fox.", "Fox", "Is called Piers.")],
    ),
    ("Keeps goats.", Line("yep", "Is the stew good?", "I am glad."), "English", [REMARK]),
]


def question(
    line: Line, notes: Sequence[str], other_blocks: Sequence[Block], *, with_examples: bool
) -> Question:
    """`other_blocks` are those that a note may go to, besides the speaker's own."""
    text = {"type": "string"}
    label = {"label": text} if other_blocks else {}
    sorts = [
        object_schema(about=one_of(ONE_AT_A_TIME), old=text, note=text, value=text, **label),
        object_schema(about=one_of(_OF_MANY), old=text, note=text, **label),
        object_schema(
            about=one_of([PROMISE]),
            note=text,
            days={"anyOf": [{"type": "integer"}, {"type": "null"}]},
        ),
        object_schema(about=one_of([PROJECT]), note=text, label=text),
        object_schema(about=one_of([*LONG, *_PASSING])),
    ]
    asked = _asked(" ".join(notes), line)
    if other_blocks:
        listed = "; ".join(map(_described, other_blocks))
        asked = f'Labels for a note: "human" (the usual one); {listed}\n{asked}'
    return _question(asked, {"anyOf": sorts}, with_examples)


def subject_question(note: str, *, with_examples: bool) -> Question:
    """Asks only what a note is about. It begins as `question` does, and so shares its cache."""
    return _question(_asked("", Line(note)), object_schema(about=one_of(PERSONAL)), with_examples)


def parts_of(answer: str) -> list[Part] | None:
    """None if the answer does not follow the schema. The whole parts of a cut answer count."""
    text, parts = without_thoughts(answer), []
    objects = (object_at(text, at)[0] for at, letter in enumerate(text) if letter == "{")
    for found in filter(None, objects):
        about, *texts = (as_line(found.get(name)) for name in Part._fields[:-1])
        if about in (*PERSONAL, PROJECT, *LONG, *_PASSING):
            old, note, value, label = texts
            parts.append(Part(about, old, note, value, label, found.get("days")))
        if len(parts) == _MAX_PARTS:
            break
    return parts if parts or parsed(answer).get("parts") == [] else None


def _question(asked: str, part: dict[str, Any], with_examples: bool) -> Question:
    examples = []
    for notes, line, language, parts in _EXAMPLES if with_examples else ():
        listed = [{"about": each} if isinstance(each, str) else each for each in parts]
        answer = {"language": language, "parts": listed}
        compact = json.dumps(answer, separators=(",", ":"), ensure_ascii=False)
        examples.append(Exchange(_asked(notes, line), compact))
    # Having named the language, a model keeps to it.
    schema = object_schema(language={"type": "string"}, parts={"type": "array", "items": part})
    return Question(_TASK, examples, asked, _MAX_TOKENS, schema=schema)


def _asked(notes: str, line: Line) -> str:
    # Its last words are what the speaker answers, and its first what it makes of the answer.
    before, reply = plain_text(line.before), plain_text(line.reply)
    lines = [
        f"Notes: {notes or 'None yet.'}",
        before and f'Host: "{before[-_CONTEXT_LENGTH:]}"',
        f'Player: "{plain_text(line.said)}"',
        reply and f'Host: "{reply[:_CONTEXT_LENGTH]}"',
    ]
    return "\n".join(filter(None, lines))


def _described(block: Block) -> str:
    purpose = f" ({plain_text(block['description'])})" if block["description"] else ""
    return f'"{plain_text(block["label"])}"{purpose}'
