"""For small models: one schema-constrained list of what a line tells, in place of tool calls.

All that never changes comes first and the new line last, so that a server can cache the rest.
The schema holds no text of a player's, since servers fail on odd characters in one.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from folkmind.dialogue.answers import as_line, object_at, parsed, without_thoughts
from folkmind.dialogue.chat import Exchange, Question, answered_in_json, object_schema, one_of
from folkmind.dialogue.notes import ONE_AT_A_TIME, statements
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.operations.blocks import Block

_MAX_TOKENS = 200
_MAX_PARTS = 6
_CONTEXT_LENGTH = 200
_BARE_ANSWER_LENGTH = 16
_TEXT = {"type": "string"}

# A small model names a subject far better than it judges whether something matters. The lists
# have synonyms that models reach for.
PROMISE, SECRET, CONFESSION = "promise", "secret", "confession"
PROJECT, REMARK, QUESTION = "shared project", "remark", "question"
_VITAL_OF_MANY = ("family", "health", "allergy", "debt", CONFESSION, SECRET)
_OF_MANY = (
    *_VITAL_OF_MANY,
    *("body", "skill", "taste", "diet", "fear", "belief", "goal", "past", "belongings", "habit"),
)
VITAL = (*ONE_AT_A_TIME, *_VITAL_OF_MANY, PROMISE)
PERSONAL = (*ONE_AT_A_TIME, *_OF_MANY, PROMISE)
LONG = ("tale", "report", "instructions")
CHAT = ("greeting", "mood", REMARK)
_PASSING = (*CHAT, QUESTION, "order", "request", "joke")

_TASK = """\
You keep notes on a game's player. Say in JSON what the player's line is about.
A lasting fact about the player is one of: name, age, home, work, partner, family, health, body, \
skill, taste, fear, belief, goal, past, belongings, debt, confession, secret, promise. Note each \
such fact briefly, in the player's own words and language.
Anything else is one of: greeting, question, order, joke, mood, remark, tale, report, \
instructions, shared project."""


class Line(NamedTuple):
    """What the speaker said, between the character's words before it and after it."""

    said: str
    before: str = ""
    reply: str = ""


class Part(NamedTuple):
    """One thing that a line is about."""

    about: str
    note: str = ""
    value: str = ""
    label: str = ""
    days: object = None


def _fact(about: str, note: str, value: str = "") -> dict[str, Any]:
    return {"about": about, "note": note} | ({"value": value} if value else {})


def _promise(note: str, days: int) -> dict[str, Any]:
    return {"about": PROMISE, "note": note, "days": days}


# The line, its language and its parts.
_LINES: list[tuple[Line, str, list[dict[str, Any] | str]]] = [
    (
        Line("hello! im tamsin, i make barrels and milk makes me ill"),
        "English",
        [
            "greeting",
            _fact("name", "Is called Tamsin.", "Tamsin"),
            _fact("work", "Makes barrels.", "barrel maker"),
            _fact("health", "Milk makes them ill."),
        ],
    ),
    (Line("u know what my job is right"), "English", ["question"]),
    (
        Line("我在山上安家了，还养了条狗"),
        "Chinese",
        [_fact("home", "在山上安家了。", "山上"), _fact("belongings", "养了一条狗。")],
    ),
    (Line("sure and my uncle is a teapot xD"), "English", ["joke"]),
    (
        Line("we broke up", "How is your sweetheart?"),
        "English",
        [_fact("partner", "Broke up with their sweetheart.", "nobody")],
    ),
    (
        Line("soup pls. u get ur ladder back in 2 days"),
        "English",
        ["order", _promise("Will give the ladder back.", 2)],
    ),
    (
        Line("hola, mi tio esta en la carcel"),
        "Spanish",
        ["greeting", _fact("family", "Su tío está en la cárcel.")],
    ),
    (Line("im freezing, what a day"), "English", ["mood"]),
    (Line("to cross the fen pass the oak, wade the ford and wait"), "English", ["instructions"]),
    (
        Line("keep this quiet but i poisoned the well"),
        "English",
        [_fact(SECRET, "Poisoned the well.")],
    ),
    (
        Line("lets rebuild the mill together"),
        "English",
        [{"about": PROJECT, "note": "We will rebuild the mill.", "label": "mill"}],
    ),
    (Line("给我拿壶热水"), "Chinese", ["order"]),
    (
        Line("truth is im no knight, i shear sheep lol"),
        "English",
        [_fact("work", "Shears sheep, and is no knight.", "sheep shearer")],
    ),
    (Line("me voy a dar una vuelta, estoy molido"), "Spanish", ["mood"]),
    (Line("if i had wings id be off south by now hehe"), "English", ["joke"]),
    (
        Line("oda", "What do they call you?", "Welcome."),
        "English",
        [_fact("name", "Is called Oda.", "Oda")],
    ),
    (Line("yep", "Is the stew good?", "I am glad."), "English", [REMARK]),
    (
        Line("enough plum cake, im sick of it for good"),
        "English",
        [_fact("taste", "Is sick of plum cake.")],
    ),
]


def question(line: Line, other_blocks: Sequence[Block], *, with_examples: bool) -> Question:
    """`other_blocks` are those that a note may go to, besides the speaker's own.

    It shows no old notes, since a small model then lists those and overlooks the line.
    """
    label = {"label": _TEXT} if other_blocks else {}
    days = {"anyOf": [{"type": "integer"}, {"type": "null"}]}
    sorts = [
        object_schema(about=one_of(ONE_AT_A_TIME), note=_TEXT, value=_TEXT, **label),
        object_schema(about=one_of(_OF_MANY), note=_TEXT, **label),
        object_schema(about=one_of([PROMISE]), note=_TEXT, days=days),
        object_schema(about=one_of([PROJECT]), note=_TEXT, label=_TEXT),
        object_schema(about=one_of([*LONG, *_PASSING])),
    ]
    asked = _about_line(line)
    if other_blocks:
        listed = "; ".join(map(_described, other_blocks))
        asked += f'\n(Labels for a note: "human", which is the usual one; {listed})'
    # Having named the language, a model keeps to it.
    schema = object_schema(language=_TEXT, parts={"type": "array", "items": {"anyOf": sorts}})
    return Question(_TASK, _examples() if with_examples else (), asked, _MAX_TOKENS, schema=schema)


def parts_of(answer: str) -> list[Part] | None:
    """None if the answer does not follow the schema. The whole parts of a cut answer count."""
    text, parts = without_thoughts(answer), []
    objects = (object_at(text, at)[0] for at, letter in enumerate(text) if letter == "{")
    for found in filter(None, objects):
        about, *texts = (as_line(found.get(name)) for name in Part._fields[:-1])
        if about in (*PERSONAL, PROJECT, *LONG, *_PASSING):
            note, value, label = texts
            parts.append(Part(about, note, value, label, found.get("days")))
        if len(parts) == _MAX_PARTS:
            break
    return parts if parts or parsed(answer).get("parts") == [] else None


@cache
def _examples() -> list[Exchange]:
    return [
        answered_in_json(
            _about_line(line),
            {
                "language": language,
                "parts": [{"about": each} if isinstance(each, str) else each for each in parts],
            },
        )
        for line, language, parts in _LINES
    ]


def _about_line(line: Line) -> str:
    # A small model takes notes on all that it is shown, so it sees only what explains the line.
    before = "".join(statements(line.before)[-1:])
    is_bare_answer = before.endswith(("?", "？")) and len(line.said) <= _BARE_ANSWER_LENGTH
    reply = plain_text(line.reply) if is_bare_answer else ""
    lines = [
        f'The player says: "{plain_text(line.said)}"',
        before and f'(in answer to "{before[-_CONTEXT_LENGTH:]}")',
        reply and f'(The host replied: "{reply[:_CONTEXT_LENGTH]}")',
    ]
    return "\n".join(filter(None, lines))


def _described(block: Block) -> str:
    purpose = f" ({plain_text(block['description'])})" if block["description"] else ""
    return f'"{plain_text(block["label"])}"{purpose}'
