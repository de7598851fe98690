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
    # The floor keeps very old memories off the processor's slow path for tiny numbers.
    halvings = np.maximum(np.minimum(timestamps - now, 0) / (half_life_hours * HOUR), -200)
    decayed: NDArray[np.float64] = np.exp2(halvings)
    return decayed


def best(table: MemoryTable, rows: Rows, scores: NDArray[np.float64], count: int) -> Rows:
    """The `count` best rows, best first. Ties go to the newer, then to the later added."""
    if 0 < count < len(rows):
        contending = scores >= np.partition(scores, -count)[-count]
        rows, scores = rows[contending], scores[contending]
    return rows[np.lexsort((rows, table.timestamps[rows], scores))[::-1][:count]]


def newest(table: MemoryTable, rows: Rows, count: int) -> Rows:
    return best(table, rows, table.timestamps[rows], count)


def most_salient(
    table: MemoryTable, rows: Rows, count: int, now: float, half_life_hours: float
) -> Rows:
    scores = _RECENCY_SHARE * recency(table.timestamps[rows], now, half_life_hours)
    scores += _IMPORTANCE_SHARE * table.importances[rows]
    return best(table, rows, scores, count)
