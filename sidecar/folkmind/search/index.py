"""Finds one character's memories by the words of a query."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.ranking import best, recency
from folkmind.memory.table import MemoryTable, Rows
from folkmind.search.meaning import Meaning
from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.operations.search import SearchExplanation
from folkmind_protocol.settings import WorldSettings


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


class SearchIndex:
    def __init__(self, table: MemoryTable, language: str) -> None:
        self._table = table
        self._indexed = 0
        self._postings: dict[str, set[int]] = {}

    @property
    def backlog(self) -> int:
        return len(self._table.rows) - self._indexed

    def catch_up(self, rows: int) -> None:
        for _ in range(min(rows, self.backlog)):
            self._indexed += 1
            self.replaced(self._indexed - 1, None, self._table.rows[self._indexed - 1])

    def replaced(self, row: int, old: Memory | None, new: Memory | None) -> None:
        if row >= self._indexed:
            return
        for word in _words(f"{old.content} {old.summary}") if old else ():
            self._postings.get(word, set()).discard(row)
        if new and not self._table.is_summary(new.id):
            for word in _words(f"{new.content} {new.summary}"):
                self._postings.setdefault(word, set()).add(row)

    def search(
        self,
        query: str,
        count: int,
        conditions: MemoryFilter,
        now: float,
        settings: WorldSettings,
        meaning: Meaning | None = None,
    ) -> list[Memory]:
        found = self.explain(query, count, conditions, now, settings, meaning)
        return [explanation["memory"] for explanation in found]

    def explain(
        self,
        query: str,
        count: int,
        conditions: MemoryFilter,
        now: float,
        settings: WorldSettings,
        meaning: Meaning | None = None,
    ) -> list[SearchExplanation]:
        self.catch_up(self.backlog)
        table = self._table
        words: NDArray[np.float64] = np.zeros(self._indexed)
        for word in sorted(_words(query)):
            if holders := self._postings.get(word):
                words[list(holders)] += math.log((1 + len(table)) / (1 + len(holders))) + 1
        rows: Rows = table.narrow(np.flatnonzero(words), conditions)
        scale = np.ones(self._indexed)
        scale[rows] += settings.importance_weight * table.importances[rows]
        scale[rows] += settings.recency_weight * recency(
            table.timestamps[rows], now, settings.half_life_hours
        )
        rows = best(table, rows, (words * scale)[rows], count)
        return [
            SearchExplanation(
                memory=memory,
                score=float(words[row] * scale[row]),
                parts={"words": float(words[row])},
                factors={"salience": float(scale[row])},
                terms={},
            )
            for row, memory in zip(rows, table.at(rows), strict=True)
        ]
