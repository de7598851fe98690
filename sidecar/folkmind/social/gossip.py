"""What one character finds worth telling another."""

from bisect import insort
from collections.abc import Callable

import numpy as np

from folkmind.memory.ranking import recency
from folkmind.memory.table import MemoryTable
from folkmind_protocol.memories import Memory

_IMPORTANCE_SHARE = 0.6
_RECENCY_SHARE = 0.4
_STRANGERS_SHARE = 2 / 3


def appeal(memory: Memory, is_about_acquaintance: bool) -> float:
    """At most 1, which lets `worth_telling` stop early."""
    return memory.confidence * (1 if is_about_acquaintance else _STRANGERS_SHARE)


def worth_telling(
    speaker: MemoryTable,
    listener: MemoryTable,
    count: int,
    *,
    now: float,
    half_life_hours: float,
    min_importance: float,
    appeal_of: Callable[[Memory], float],
) -> list[Memory]:
    """The best of what the listener lacks, best first. An appeal of 0 rules a memory out."""
    news = speaker.row_of.keys() - listener.row_of.keys()
    if not news or not count:
        return []
    rows = np.fromiter(map(speaker.row_of.__getitem__, news), np.intp, len(news))
    rows = rows[speaker.importances[rows] >= min_importance]
    timestamps = speaker.timestamps[rows]
    interest = _IMPORTANCE_SHARE * speaker.importances[rows]
    interest += _RECENCY_SHARE * recency(timestamps, now, half_life_hours)
    # Ties go to the newer, then to the later added, so the order of the set above leaves no mark.
    order = np.lexsort((rows, timestamps, interest))[::-1]
    best: list[tuple[float, Memory]] = []
    for row, ceiling in zip(rows[order].tolist(), interest[order].tolist(), strict=True):
        if len(best) == count and best[-1][0] >= ceiling:
            break
        memory = speaker.rows[row]
        if memory and not speaker.is_summary(memory.id) and (share := appeal_of(memory)):
            insort(best, (ceiling * share, memory), key=lambda scored: -scored[0])
            del best[count:]
    return [memory for _, memory in best]
