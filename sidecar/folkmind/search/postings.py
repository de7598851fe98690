"""For each term, the rows that have it and how often."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.table import Rows

_COUNT_BITS = 6
MOST_REPEATS = 2**_COUNT_BITS - 1
_ENTRY_BYTES = 4
_SEPARATOR = b"\xff" * _ENTRY_BYTES
_LONGEST_IMMUTABLE = 32 * _ENTRY_BYTES


class Postings:
    """A term's entries are packed integers in row order: the row, then the count.

    The garbage collector tracks neither `bytes` nor `bytearray`. Most lists are short, and as
    `bytes` take half the memory; a long one becomes a `bytearray`, which grows in place.
    """

    def __init__(self) -> None:
        self._lists: dict[str, bytes | bytearray] = {}

    def __contains__(self, term: str) -> bool:
        return term in self._lists

    def has_all(self, terms: Iterable[str]) -> bool:
        return all(map(self._lists.__contains__, terms))

    def holders(self, term: str) -> int:
        """How many rows have the term."""
        return len(self._lists.get(term, b"")) // _ENTRY_BYTES

    def append(self, row: int, counts: Mapping[str, int]) -> list[str]:
        """Adds a row that comes after all others. Returns the terms that are new."""
        lists = self._lists
        once = _entry(row, 1)
        new = []
        for term, count in counts.items():
            entry = once if count == 1 else _entry(row, count)
            entries = lists.get(term)
            if entries is None:
                lists[term] = entry
                new.append(term)
            elif type(entries) is bytearray:
                entries += entry
            elif len(entries) < _LONGEST_IMMUTABLE:
                lists[term] = entries + entry
            else:
                lists[term] = bytearray(entries + entry)
        return new

    def extend(self, terms: list[str], ends: Rows, rows: Rows, counts: Rows) -> list[str]:
        """Like `append` for many rows. They are sorted by term, and each term's stop at its end."""
        lists, new, start = self._lists, [], 0
        packed = (rows << _COUNT_BITS | counts.clip(max=MOST_REPEATS)).astype(np.uint32).tobytes()
        for term, end in zip(terms, (ends * _ENTRY_BYTES).tolist(), strict=True):
            entries = lists.get(term, b"")
            if type(entries) is bytearray:
                entries += packed[start:end]
            else:
                if not entries:
                    new.append(term)
                entries += packed[start:end]
                lists[term] = entries if len(entries) <= _LONGEST_IMMUTABLE else bytearray(entries)
            start = end
        return new

    def insert(self, row: int, counts: Mapping[str, int]) -> list[str]:
        """Adds a row anywhere. Returns the terms that are new."""
        new = [term for term in counts if term not in self._lists]
        for term, count in counts.items():
            self._splice(term, row, 0, _entry(row, count))
        return new

    def remove(self, row: int, terms: Iterable[str]) -> list[str]:
        """Takes out a row that has these terms. Returns those that no row has any more."""
        gone = []
        for term in terms:
            self._splice(term, row, _ENTRY_BYTES, b"")
            if not self._lists[term]:
                del self._lists[term]
                gone.append(term)
        return gone

    def read(self, terms: Iterable[str]) -> tuple[Rows, NDArray[np.intp]]:
        """The rows and counts of these known terms. Before each term and at the end is row -1."""
        packed = _SEPARATOR.join([b"", *map(self._lists.__getitem__, terms), b""])
        entries = np.frombuffer(packed, np.int32).astype(np.intp)
        rows = entries >> _COUNT_BITS
        entries &= MOST_REPEATS
        return rows, entries

    def _splice(self, term: str, row: int, removed_bytes: int, entry: bytes) -> None:
        entries = self._lists.get(term, b"")
        with memoryview(entries).cast("I") as view:
            offset = bisect_left(view, row << _COUNT_BITS) * _ENTRY_BYTES
        if isinstance(entries, bytearray):
            entries[offset : offset + removed_bytes] = entry
        else:
            self._lists[term] = entries[:offset] + entry + entries[offset + removed_bytes :]


def _entry(row: int, count: int) -> bytes:
    return (row << _COUNT_BITS | min(count, MOST_REPEATS)).to_bytes(_ENTRY_BYTES, sys.byteorder)
