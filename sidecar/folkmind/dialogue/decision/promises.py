"""Which facts of a line are promises, and whether a line ends an older promise."""

from collections.abc import Sequence
from itertools import chain, repeat

from folkmind.dialogue.chat import object_schema
from folkmind.dialogue.decision.asking import Line, Query, fields_in, whether
from folkmind.dialogue.decision.facts import PROMISE, Told

_TASK = """\
You read notes on a game's player. List in JSON the numbers of the notes in which the player \
promises to give, bring, pay or do something for the host. The list may be empty."""
_NOTES = [
    (["Hello.", "Is called Tamsin.", "Makes barrels.", "Will patch the fence by Friday."], [4]),
    (["Left the abbey.", "Will sail south one day.", "Has three sons."], []),
    (["You get the ladder back in 2 days.", "Swears it."], [1]),
    (["Su tío es obispo.", "Mañana traerá vino.", "Odia el pescado."], [2]),
    (["今年三十岁。", "老家在江南。", "怕黑。"], []),
    (["Tell nobody.", "Set the barn on fire."], []),
    (["The boat sank.", "Owes Gil 5 hams.", "Will hand over 3 eels next week."], [3]),
    (["Carves spoons.", "Has made 30.", "Sells them at fairs."], []),
]
_SCHEMA = object_schema(promises={"type": "array", "items": {"type": "integer"}})

# Asked whether a promise is still true, a small model says no to a delay and not to a delivery.
_KEPT, _CALLED_OFF, _NEW_TERMS = _ENDINGS = "kept", "called off", "new terms"
_WAITS, _UNRELATED = "not yet", "unrelated"
_FATES = (*_ENDINGS, _WAITS, _UNRELATED)
_FATE_TASK = f"""\
A game's player has made a promise. Say in JSON what the player's words today mean for it: \
{", ".join(_FATES)}."""
_FENCE, _SILVER = "Will patch the fence by Friday.", "Will pay 9 silver next week."
_FATE_LINES = [
    (_SILVER, "there u go, 9 silver", _KEPT),
    (_FENCE, "lend me a hammer for the fence", _WAITS),
    (_SILVER, "ill bring u some eels tomorrow", _UNRELATED),
    (_FENCE, "nah im not doing ur fence after all", _CALLED_OFF),
    ("明天还铲子。", "铲子还得再等等 抱歉", _WAITS),
    (_SILVER, "make it 12 silver in a fortnight instead", _NEW_TERMS),
    ("Traerá vino.", "aqui tienes el vino", _KEPT),
    (_SILVER, "still scraping the silver together", _WAITS),
    (_SILVER, "how much is that silver ring", _UNRELATED),
    (_FENCE, "fence is done, go look", _KEPT),
]


def _asked(notes: Sequence[str]) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(notes, 1))


_EXAMPLES = [(_asked(notes), {"promises": numbers}) for notes, numbers in _NOTES]


def with_promises_placed(told: Sequence[Told]) -> Query[list[Told]]:
    """The other subjects keep their order, and go to the other facts."""

    def read(answer: str) -> list[Told] | None:
        numbers = fields_in(answer).get("promises")
        if not isinstance(numbers, list):
            return None
        others = chain((each.about for each in told if each.about != PROMISE), repeat(""))
        return [
            Told(each.text, PROMISE if number in numbers else next(others))
            for number, each in enumerate(told, 1)
        ]

    return Query(_TASK, _EXAMPLES, _asked([each.text for each in told]), _SCHEMA, read)


def _which_fate(promise: str, line: Line) -> str:
    return f'Promise: "{promise}"\n{line.shown("Today")}\nWhat of the promise?'


_FATE_EXAMPLES = [(_which_fate(p, Line(said)), {"answer": a}) for p, said, a in _FATE_LINES]


def is_over(promise: str, line: Line) -> Query[bool]:
    return whether(_FATE_TASK, _FATE_EXAMPLES, _which_fate(promise, line), _FATES, yes=_ENDINGS)
