"""The orders in which memories are listed."""

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.table import MemoryTable, Rows

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY

_RECENCY_SHARE = 0.3
_IMPORTANCE_SHARE = 0.7


def recency(
    timestamps: NDArray[np.float64], now: float, half_life_hours: float
) -> NDArray[np.float64]:
    """1 for now or later, halving with each half-life of age."""
    halvings = timestamps - now
    halvings /= half_life_hours * HOUR
    np.minimum(halvings, 0.0, out=halvings)
    # The floor keeps very old memories off the processor's slow path for tiny numbers.
    np.maximum(halvings, -200.0, out=halvings)
    return np.exp2(halvings, out=halvings)


def best(table: MemoryTable, rows: Rows, scores: NDArray[np.float64], count: int) -> Rows:
    """The `count` best rows, best first. Ties go to the newer, then to the later added."""
    if 0 < count < len(rows):
        ranked = scores.copy()
        ranked.partition(-count)
        contending = (scores >= ranked.item(-count)).nonzero()[0]
        rows, scores = rows.take(contending), scores.take(contending)
    return rows.take(np.lexsort((rows, table.timestamps.take(rows), scores))[: -count - 1 : -1])


def newest(table: MemoryTable, rows: Rows, count: int) -> Rows:
    return best(table, rows, table.timestamps.take(rows), count)


def most_salient(
    table: MemoryTable, rows: Rows, count: int, now: float, half_life_hours: float
) -> Rows:
    scores = recency(table.timestamps.take(rows), now, half_life_hours)
    scores *= _RECENCY_SHARE / _IMPORTANCE_SHARE
    scores += table.importances.take(rows)
    return best(table, rows, scores, count)
