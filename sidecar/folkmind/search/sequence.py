"""The indexed memories side by side, and the scenes that they form."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.table import MemoryTable
from folkmind.search.repeats import saying
from folkmind_protocol.memories import Memory

Places: TypeAlias = NDArray[np.intp]
Scores: TypeAlias = NDArray[np.float64]

MARGIN = 1
"""Empty places at each end, at which a look around a memory stops."""
NOWHERE = 0
"""The place of a row that is not indexed, and of the separator in a read of postings."""

_COLUMNS = ("rows", "brevity", "credences", "sayings", "states", "continues", "depends")
_APART, _CONTINUES, _DEPENDS = range(3)
_LONGEST_PAUSE = 600
_NO_LOCATION = Memory._field_defaults["location"]
_SPEAKER_LABEL_LENGTH = 32
_TYPICAL_LENGTH = 20
_REFERS_BACK = re.compile(r"\W*(?:\w+\W+){0,5}?(?:he|she|they)\b|[他她彼]", re.IGNORECASE).match


def largest(scores: Scores) -> float:
    """Several times quicker than `max` for the short arrays of a search."""
    return scores.item(scores.argmax())


class MemorySequence:
    """Gives each indexed row a place. Places are in row order and, unlike rows, have no gaps.

    Neighbours are therefore the same whether or not the table was reloaded after a forget.
    """

    def __init__(self, table: MemoryTable) -> None:
        self._table = table
        self.end = MARGIN
        self.place_of = np.zeros(1, np.intp)
        """By row, with a last cell that stays `NOWHERE`. The other columns are by place."""
        self.rows = np.zeros(self.size, np.intp)
        self.brevity = np.zeros(self.size, np.float64)
        """Near 1 for a short memory, and less for a long one, which matches more by chance."""
        self.credences = np.zeros(self.size, np.float64)
        """The confidence, or -1 for what is refuted."""
        self.may_have_doubts = False
        """Whether any credence has ever been below 1."""
        self.sayings = np.zeros(self.size, np.int64)
        """Equal for repeats. These are hashes, so they differ from one run to the next."""
        self.states = np.zeros(self.size, np.bool_)
        """False for a question."""
        self.continues = np.zeros(self.size, np.bool_)
        """Whether it is in one scene with the memory before it."""
        self.depends = np.zeros(self.size, np.bool_)
        """Whether it answers the memory before it, or refers back to it."""

    def __len__(self) -> int:
        return self.end - MARGIN

    @property
    def size(self) -> int:
        """The length of an array that has a value for each place."""
        return self.end + MARGIN

    def has(self, row: int) -> bool:
        return bool(self.place_of[row] != NOWHERE)

    def reserve(self, rows: int) -> None:
        """Makes room for this many rows in all."""
        if rows >= len(self.place_of):
            extra = rows + 16 + rows // 4 - len(self.place_of)
            for name in ("place_of", *_COLUMNS):
                setattr(self, name, np.pad(getattr(self, name), (0, extra)))

    def extend(self, rows: list[int], memories: list[Memory], lengths: Sequence[int]) -> None:
        start, self.end = self.end, self.end + len(rows)
        self.rows[start : self.end] = rows
        self.place_of[self.rows[start : self.end]] = np.arange(start, self.end)
        self.brevity[start : self.end] = _brevity(lengths)
        self._describe(start, memories)
        self._join(start, memories)

    def edit(self, row: int, memory: Memory, length: int | None) -> None:
        """Without `length`, its words are the same as before."""
        place = self.place_of.item(row)
        if length is not None:
            self.brevity[place : place + 1] = _brevity([length])
        self._describe(place, [memory])
        self._join(place, [memory, self._at(place + 1)])

    def remove(self, row: int) -> None:
        place = self.place_of.item(row)
        self.place_of[row] = NOWHERE
        later = self.place_of[row:]
        later -= later != NOWHERE
        for column in attrgetter(*_COLUMNS)(self):
            column[place : self.end] = column[place + 1 : self.end + 1]
        self.end -= 1
        self._join(place, [self._at(place)])

    def _at(self, place: int) -> Memory | None:
        return self._table.rows[self.rows.item(place)] if MARGIN <= place < self.end else None

    def _describe(self, start: int, memories: list[Memory]) -> None:
        places = slice(start, start + len(memories))
        credences = [-1.0 if each.refuted else each.confidence for each in memories]
        self.credences[places] = credences
        self.may_have_doubts |= min(credences) < 1
        self.sayings[places] = list(map(hash, map(saying, memories)))
        self.states[places] = [not asks for asks in map(_asks, memories)]

    def _join(self, start: int, memories: Sequence[Memory | None]) -> None:
        befores = [self._at(start - 1), *memories]
        joins = np.frombuffer(bytes(map(_join_of, befores, memories)), np.uint8)
        self.continues[start : start + len(joins)] = joins
        self.depends[start : start + len(joins)] = joins == _DEPENDS


def _brevity(lengths: Sequence[int]) -> Scores:
    brevity: Scores = 1 / np.sqrt(1 + np.divide(lengths, _TYPICAL_LENGTH))
    return brevity


def _join_of(before: Memory | None, memory: Memory | None) -> int:
    if before is None or memory is None or before.category != memory.category:
        return _APART
    pause = memory.timestamp - before.timestamp
    if abs(pause) > _LONGEST_PAUSE or (
        before.location != memory.location
        and _NO_LOCATION not in (before.location, memory.location)
    ):
        return _APART
    if memory.category == "conversation" and _is_spoken(memory):
        return _DEPENDS if _asks(before) else _CONTINUES
    return _DEPENDS if pause > 0 and _REFERS_BACK(memory.content) else _CONTINUES


def _asks(memory: Memory) -> bool:
    content = memory.content
    return "?" in content or "？" in content or "؟" in content


def _is_spoken(memory: Memory) -> bool:
    # "conversation" is the default category, so alone it does not show that anyone spoke.
    if memory.participants:
        return True
    start = memory.content[:_SPEAKER_LABEL_LENGTH]
    return ":" in start or "：" in start
