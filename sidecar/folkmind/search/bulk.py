"""Counts the terms of many memories at once, with no Python step for each word."""

from array import array
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from folkmind.memory.bbcode import without_bbcode
from folkmind.memory.table import Rows
from folkmind.search.words import ASCII_BREAKS, MARKS, analyser

_Word: TypeAlias = bytes | tuple[str, ...]

# A mention's upper half is a term's number, and a bit for a term without a mark. Its lower half has
# room for the memory's position, then the count that a participant's name gives the term, or 0.
_GIVEN_BITS = 6
_GIVEN = 2**_GIVEN_BITS - 1
_END_OF_MEMORY = 0
# No UTF-8 has this byte.
_BETWEEN_TEXTS = b"\xff"
_CACHED_WORDS = 30_000
_LONGEST_CACHED = 64


class Counted(NamedTuple):
    """`rows` and `counts` are sorted by term and then by row. Each term's stop at its end."""

    terms: list[str]
    ends: Rows
    rows: Rows
    counts: Rows
    lengths: list[int]
    """How many different terms without a mark each memory has."""


class BulkCounter(dict[_Word, bytes]):
    """The packed mentions of each word, and of each list of participants."""

    def __init__(self, language: str) -> None:
        self._analyser = analyser(language)
        self._start_afresh()

    def count(
        self, rows: list[int], texts: Iterable[str], participants: Iterable[tuple[str, ...]]
    ) -> Counted:
        text = b" %b " % _BETWEEN_TEXTS
        text = text.join([*map(str.encode, map(without_bbcode, texts)), b""])
        words: list[_Word] = [*text.translate(ASCII_BREAKS).split(), *participants]
        mentions = np.frombuffer(b"".join(map(self.__getitem__, words)), np.int64)
        # The texts and then the participants each run through the memories once.
        stops = (mentions == _END_OF_MEMORY).nonzero()[0]
        positions = np.tile(np.arange(len(rows)) << _GIVEN_BITS, 2)
        keys = positions.repeat(np.diff(stops, prepend=-1))
        keys |= mentions
        keys.sort()
        keys = keys[len(stops) :]

        lasts = _lasts(keys >> _GIVEN_BITS)
        keys = keys.take(lasts)
        given = keys & _GIVEN
        counts = np.diff(lasts, prepend=-1) - (given > 0)
        positions, numbers = keys.astype(np.uint32) >> _GIVEN_BITS, keys >> 32
        lengths = np.bincount(positions, numbers & 1, len(rows))
        ends = _lasts(numbers)
        counted = Counted(
            list(map(self._terms.__getitem__, (numbers.take(ends) >> 1).tolist())),
            ends + 1,
            np.take(rows, positions),
            np.maximum(counts, given),
            lengths.astype(np.intp).tolist(),
        )
        if max(len(self), len(self._terms)) > _CACHED_WORDS:
            self._start_afresh()
        return counted

    def __missing__(self, word: _Word) -> bytes:
        if isinstance(word, tuple):
            named = self._analyser.participant_terms(word).items()
            mentions = [self._number(term) | min(count, _GIVEN) for term, count in named]
            mentions.append(_END_OF_MEMORY)
        else:
            mentions = list(map(self._number, self._analyser.terms(word.decode())))
        packed = array("q", mentions).tobytes()
        if len(word) <= _LONGEST_CACHED:
            self[word] = packed
        return packed

    def _number(self, term: str) -> int:
        number = self._numbers.get(term)
        if number is None:
            number = self._numbers[term] = (2 * len(self._terms) + (term[0] not in MARKS)) << 32
            self._terms.append(term)
        return number

    def _start_afresh(self) -> None:
        self.clear()
        self[_BETWEEN_TEXTS] = array("q", [_END_OF_MEMORY]).tobytes()
        self._terms = [""]
        self._numbers: dict[str, int] = {}


def _lasts(values: Rows) -> Rows:
    """The last position of each run of equal values."""
    is_last = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=is_last[:-1])
    return is_last.nonzero()[0]


@cache
def bulk_counter(language: str) -> BulkCounter:
    return BulkCounter(language)
