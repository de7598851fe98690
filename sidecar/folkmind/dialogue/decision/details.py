"""What some notes need besides their text: a short value, a due day or a block."""

from collections.abc import Sequence

from folkmind.dialogue.answers import as_line, parsed
from folkmind.dialogue.chat import object_schema
from folkmind.dialogue.decision.asking import TEXT, Line, Query
from folkmind.dialogue.decision.facts import PROJECT
from folkmind.dialogue.notes import SPEAKER_LABEL
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.operations.blocks import Block

NOBODY = "nobody"
_NONE = "none"
_WORD_TOKENS = 30
# Asked for a "partner", a small model names a brother or a child.
_ASKED_AS = {"partner": "lover or spouse"}

_VALUE_TASK = f"""\
You read notes on a game's player. Answer the question in JSON, with a word or two copied from the \
notes, or say "{_NONE}" if they do not tell."""
_VALUES = [
    ("Left the abbey. Rents a room above the forge.", "home", "above the forge"),
    ("当上了郎中。", "work", "郎中"),
    ("Has sung since the age of nine.", "age", _NONE),
    ("Broke up with Ann.", "partner", NOBODY),
    ("Se mudó a Lugo.", "home", "Lugo"),
    ("Has a son, Wat. They talk every week.", "partner", _NONE),
    ("和阿三成亲了。", "partner", "阿三"),
    ("Lo dejó con Gil.", "partner", NOBODY),
    ("Is unattached again.", "partner", NOBODY),
    ("Has a dog called Pip.", "name", _NONE),
    ("We will rebuild the mill together.", PROJECT, "mill"),
    ("Is called Tamsin. Makes barrels.", "work", "barrel maker"),
    ("Goes by Robin.", "name", "Robin"),
]
_DAYS_TASK = """\
A game's player makes a promise. Say in JSON in how many days it is due: 0 for today, or null if \
the player names no number of days and no day."""
_PROMISES = [
    ("u get ur ladder back in 2 days", 2),
    ("ill guard ur door whenever u need it", None),
    ("mañana t devuelvo la pala", 1),
    ("等我发了财就还你", None),
    ("give me a fortnight, ill find ur dog", 14),
]
_LABEL_TASK = f"""\
You file notes on a game's player. Say in JSON which of the labels fits a note. If none is meant \
for it, say "{SPEAKER_LABEL}"."""
_LABELS = [
    ("Owes Gil a ham.", '"debts" (Who owes what); "mill"', "debts"),
    ("Hates rain.", '"debts" (Who owes what); "mill"', SPEAKER_LABEL),
]


def _which_value(notes: str, subject: str) -> str:
    return f'"{notes}"\nThe player\'s {_ASKED_AS.get(subject, subject)} now?'


def _due(line: Line) -> str:
    return f"{line.shown()}\nIn how many days is that due?"


def _which_label(note: str, labels: str) -> str:
    return f'Labels: {labels}\nNote: "{note}"\nWhich label?'


_VALUE_EXAMPLES = [(_which_value(notes, about), {"value": v}) for notes, about, v in _VALUES]
_DAYS_EXAMPLES = [(_due(Line(said)), {"days": days}) for said, days in _PROMISES]
_LABEL_EXAMPLES = [(_which_label(note, labels), {"label": its}) for note, labels, its in _LABELS]


def value_of(subject: str, notes: Sequence[str]) -> Query[str]:
    """The answer is empty if the notes do not tell."""

    def read(answer: str) -> str:
        value = as_line(parsed(answer).get("value"))
        return "" if value.lower() == _NONE else value

    asked, schema = _which_value(" ".join(notes), subject), object_schema(value=TEXT)
    return Query(_VALUE_TASK, _VALUE_EXAMPLES, asked, schema, read, _WORD_TOKENS)


def days_until_due(line: Line) -> Query[tuple[object]]:
    """The answer holds the days as the model wrote them."""

    def read(answer: str) -> tuple[object]:
        return (parsed(answer).get("days"),)

    schema = object_schema(days={"anyOf": [{"type": "integer"}, {"type": "null"}]})
    return Query(_DAYS_TASK, _DAYS_EXAMPLES, _due(line), schema, read)


def label_for(note: str, blocks: Sequence[Block]) -> Query[str]:
    def read(answer: str) -> str:
        return as_line(parsed(answer).get("label"))

    asked = _which_label(note, "; ".join(map(_described, blocks)))
    return Query(_LABEL_TASK, _LABEL_EXAMPLES, asked, object_schema(label=TEXT), read, _WORD_TOKENS)


def _described(block: Block) -> str:
    purpose = f" ({plain_text(block['description'])})" if block["description"] else ""
    return f'"{plain_text(block["label"])}"{purpose}'
