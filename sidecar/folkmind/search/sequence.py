"""The indexed memories side by side, and the conversations that they form."""

import math
from operator import attrgetter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.table import MemoryTable
from folkmind.search.repeats import saying
from folkmind_protocol.memories import Memory

Places: TypeAlias = NDArray[np.intp]
Scores: TypeAlias = NDArray[np.float64]

MARGIN = 3
"""Empty places at each end, so that looking around a memory needs no bounds check."""
NOWHERE = 0
"""The place of a row that is not indexed, and of the separator in a read of postings."""

APART, CONTINUES, ANSWERS = range(3)
"""How a memory is joined to the one before it."""
JOIN_SHIFTS = {-1: 0, 0: 2, 1: 4, 2: 6}
"""Where a place's byte of `links` holds the joins of the places from one before to two after."""

_COLUMNS = ("rows", "brevity", "links", "credences", "sayings")
_LONGEST_PAUSE = 600
_SPEAKER_LABEL_LENGTH = 32
_TYPICAL_LENGTH = 20


class MemorySequence:
    """Gives each indexed row a place. Places are in row order and, unlike rows, have no gaps.

    Neighbours are therefore the same whether or not the table was reloaded after a forget.
    """

    def __init__(self, table: MemoryTable) -> None:
        self._table = table
        self.end = MARGIN
        self.place_of = np.zeros(1, np.intp)
        """By row, with a last cell that stays `NOWHERE`. The other columns are by place."""
        self.rows = np.zeros(2 * MARGIN, np.intp)
        self.brevity = np.zeros(2 * MARGIN, np.float64)
        """Near 1 for a short memory, and less for a long one, which matches more by chance."""
        self.links = np.zeros(2 * MARGIN, np.uint8)
        self.credences = np.zeros(2 * MARGIN, np.float64)
        """The confidence, or -1 for what is refuted."""
        self.sayings = np.zeros(2 * MARGIN, np.int64)
        """Equal for repeats. These are hashes, so they differ from one run to the next."""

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

    def append(self, row: int, memory: Memory, length: int) -> None:
        place = self.end
        self.end += 1
        self.place_of[row] = place
        self.rows[place] = row
        self.resize(row, length)
        self.describe(row, memory)
        self._join(place)

    def resize(self, row: int, length: int) -> None:
        self.brevity[self.place_of.item(row)] = 1 / math.sqrt(1 + length / _TYPICAL_LENGTH)

    def describe(self, row: int, memory: Memory) -> None:
        place = self.place_of.item(row)
        self.credences[place] = -1 if memory.refuted else memory.confidence
        self.sayings[place] = hash(saying(memory))

    def rejoin(self, row: int) -> None:
        """To be called after a memory is edited."""
        place = self.place_of.item(row)
        self._join(place)
        self._join(place + 1)

    def remove(self, row: int) -> None:
        place = self.place_of.item(row)
        self.place_of[row] = NOWHERE
        later = self.place_of[row:]
        later -= later != NOWHERE
        for column in attrgetter(*_COLUMNS)(self):
            column[place : self.end] = column[place + 1 : self.end + 1]
        self.end -= 1
        for disturbed in range(max(place - 1, MARGIN), place + 2):
            self._join(disturbed)

    def _join(self, place: int) -> None:
        join = APART
        if MARGIN < place < self.end:
            memories = self._table.rows
            join = _join_of(memories[self.rows.item(place - 1)], memories[self.rows.item(place)])
        links = self.links.data
        for offset, shift in JOIN_SHIFTS.items():
            links[place - offset] = links[place - offset] & ~(3 << shift) | join << shift


def _join_of(before: Memory | None, memory: Memory | None) -> int:
    if (
        before is None
        or memory is None
        or not before.category == memory.category == "conversation"
        or abs(memory.timestamp - before.timestamp) > _LONGEST_PAUSE
    ):
        return APART
    return ANSWERS if _asks(before) and _is_spoken(memory) else CONTINUES


def _asks(memory: Memory) -> bool:
    return "?" in memory.content or "？" in memory.content or "؟" in memory.content


def _is_spoken(memory: Memory) -> bool:
    # "conversation" is the default category, so alone it does not show that anyone spoke.
    start = memory.content[:_SPEAKER_LABEL_LENGTH]
    return bool(memory.participants) or ":" in start or "：" in start
