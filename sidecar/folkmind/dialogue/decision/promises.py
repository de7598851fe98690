"""Which facts of a line are promises, for when they came with too few subjects."""

from collections.abc import Sequence
from itertools import chain, repeat

from folkmind.dialogue.chat import object_schema
from folkmind.dialogue.decision.asking import Query, fields_in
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
