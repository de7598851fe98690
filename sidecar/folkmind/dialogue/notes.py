"""What a character notes about a speaker, and the facts that such a note claims."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from folkmind.memory.plain_text import plain_text
from folkmind.prompt.excerpts import sentences
from folkmind_protocol import limits
from folkmind_protocol.facts import NOTED, PROMISED, Fact

# The block that describes whoever is speaking.
SPEAKER_LABEL = "human"
# A person has one of each at a time, so a new one outdates the old.
ONE_AT_A_TIME = ("name", "age", "home", "work", "partner")
MAX_DAYS = 10_000
_WORD_IN_A_SENTENCE = re.compile(r"(?<=[\w,] )\w+")


class Note(NamedTuple):
    """`value` is for an attribute of `ONE_AT_A_TIME`, and `days` for a promise with a time."""

    text: str
    attribute: str = NOTED
    value: str = ""
    days: int | None = None

    def fact(self, speaker: str, due: float | None = None, *, negated: bool = False) -> Fact:
        value = (self.value or self.text)[: limits.MAX_NAME_LENGTH]
        return Fact(
            subject=speaker, attribute=self.attribute, value=value, due=due, negated=negated
        )


class Revision(NamedTuple):
    """A new note, and the earlier ones that it makes untrue. It has no text if it only denies."""

    note: Note
    outdated: Sequence[Note] = ()


def promise(text: str, days: object) -> Note:
    """`days` is as the model wrote it."""
    if isinstance(days, int | float) and not isinstance(days, bool) and 0 <= days <= MAX_DAYS:
        return Note(text, PROMISED, days=int(days))
    return Note(text, PROMISED)


def names_in(note: str) -> list[str]:
    """The words that have a capital letter, although they begin no sentence."""
    return [word for word in _WORD_IN_A_SENTENCE.findall(note) if word.istitle()]


def statements(value: str, whole: Collection[str] = ()) -> list[str]:
    """A block's sentences. A line that is one of `whole` stays in one piece."""
    lines = filter(None, (plain_text(line).removeprefix("- ") for line in value.splitlines()))
    return [
        each.strip() for line in lines for each in ([line] if line in whole else sentences(line))
    ]
