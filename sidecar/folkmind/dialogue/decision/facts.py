"""The second question: the facts of a line as plain sentences, and then their subjects.

Asked for anything between them, or shown old notes, a small model drops facts and translates them.
"""

from itertools import chain, repeat
from typing import NamedTuple

from folkmind.dialogue.answers import as_line, parsed
from folkmind.dialogue.chat import object_schema, one_of
from folkmind.dialogue.decision.asking import TEXT, Asker, Line, Query, fields_in
from folkmind.dialogue.notes import ONE_AT_A_TIME

PROMISE, PROJECT, RELATIVE = "promise", "project", "relative"
VITAL = (*ONE_AT_A_TIME, RELATIVE, "health", "debt", PROMISE)
NO_FACT = ("greeting", "order", "question")
_SUBJECTS = (*VITAL, PROJECT, "hobby", "taste", "origin", "belongings", "past", "other", *NO_FACT)

_MAX_TOKENS = 150
_MAX_FACTS = 6
_SCHEMA = object_schema(
    facts={"type": "array", "items": TEXT}, about={"type": "array", "items": one_of(_SUBJECTS)}
)
_TASK = f"""\
You keep notes on a game's player. List in JSON the lasting facts that the player tells, in the \
player's own words and language. Never translate. A note must be clear on its own, so keep a fact \
and its details in one sentence. Leave out questions, orders and asides. Then say what each fact \
is about: {", ".join(_SUBJECTS)}. Use name, age, home, work and partner only for the player's own, \
as they are now."""
# A model lists as many facts as the examples do, and leans to the language of the last one.
_LINES = [
    (Line("oda", "What do they call you?"), {"Is called Oda.": "name"}),
    (
        Line("哈哈 我在山上安家了，还养了条狗"),
        {"在山上安家了。": "home", "养了一条狗。": "belongings"},
    ),
    (
        Line("soup pls. i sold the boat, u get ur money in 2 days, i swear"),
        {"Sold the boat.": "belongings", "Will pay the money in 2 days.": PROMISE},
    ),
    (
        Line("jaja adivina, mi tio es obispo, desde mayo. mañana t traigo su vino"),
        {"Su tío es obispo desde mayo.": RELATIVE, "Traerá el vino de su tío.": PROMISE},
    ),
    (
        Line("nope thats over. im with tilda now, its great", "How is your sweetheart?"),
        {"Is now with Tilda, and not the old sweetheart.": "partner"},
    ),
    (
        Line("不啦 寺里着火了，现在我改当铁匠", "你还在当和尚吗？"),
        {"不当和尚了，现在当铁匠。": "work"},
    ),
    (
        Line("all gone! the herbs did it, can u believe that", "How is your cough?"),
        {"Was cured of the cough by herbs.": "health"},
    ),
    (
        Line("naci en lugo, de crio fui grumete. odio el pescado"),
        {"Nació en Lugo.": "origin", "De niño fue grumete.": "past", "Odia el pescado.": "taste"},
    ),
    (
        Line("whats that smell? i carve spoons btw, made 30 so far. tell me if u need any"),
        {"Carves spoons, and has made 30.": "hobby"},
    ),
    (
        Line("not a word to anyone, i set the barn on fire. i also fiddle at fairs on the side"),
        {"Set the barn on fire.": "past", "Also fiddles at fairs.": "hobby"},
    ),
    (Line("我姐上个月嫁人啦 可把我妈乐坏了"), {"姐姐上个月嫁人了。": RELATIVE}),
    (
        Line("hello! im tamsin, i make barrels and milk makes me ill, always has"),
        {"Is called Tamsin.": "name", "Makes barrels.": "work", "Milk makes them ill.": "health"},
    ),
]
_EXAMPLES = [
    (line.shown(), {"facts": list(facts), "about": list(facts.values())}) for line, facts in _LINES
]


class Told(NamedTuple):
    """`about` is empty if the model left it out."""

    text: str
    about: str


def facts_in(line: Line) -> Query[list[Told]]:
    return Query(_TASK, _EXAMPLES, line.shown(), _SCHEMA, _read, _MAX_TOKENS)


async def subject_of(ask: Asker, note: str) -> str:
    told = await ask(facts_in(Line(note)))
    return told[0].about if told else ""


def _read(answer: str) -> list[Told] | None:
    found = fields_in(answer)
    # An answer that was cut before its first fact is no answer.
    facts, about = found.get("facts") or parsed(answer).get("facts"), found.get("about")
    if not isinstance(facts, list):
        return None
    subjects = chain(map(as_line, about if isinstance(about, list) else ()), repeat(""))
    told = dict(zip(map(as_line, facts), subjects, strict=False))
    return [Told(text, subject) for text, subject in told.items() if text][:_MAX_FACTS]
