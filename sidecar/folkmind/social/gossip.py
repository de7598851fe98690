"""What one character finds worth telling another."""

from bisect import insort
from collections.abc import Callable, Iterable

import numpy as np

from folkmind.memory.ranking import recency
from folkmind.memory.table import MemoryTable
from folkmind_protocol.memories import Memory

# The tag of what was told in confidence. Not even a trusted friend hears of it by gossip.
CONFIDED = "confided"

_IMPORTANCE_SHARE = 0.6
_RECENCY_SHARE = 0.4
_STRANGERS_SHARE = 2 / 3


def worth_telling(
    speaker: MemoryTable,
    listener: MemoryTable,
    count: int,
    *,
    now: float,
    half_life_hours: float,
    min_importance: float,
    is_about_acquaintance: Callable[[Memory], bool],
    may_tell: Callable[[Memory], bool],
    seen_again: Iterable[str] = (),
) -> list[Memory]:
    """The best of what the listener lacks, best first."""
    news = speaker.row_of.keys() - listener.row_of.keys()
    news.update(seen_again)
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
    to_beat = -1.0
    for row, ceiling in zip(rows[order].tolist(), interest[order].tolist(), strict=True):
        if ceiling <= to_beat:
            break
        memory = speaker.rows[row]
        if memory is None or (score := ceiling * memory.confidence) <= to_beat:
            continue
        if not is_about_acquaintance(memory):
            score *= _STRANGERS_SHARE
        if score > to_beat and not speaker.is_summary(memory.id) and may_tell(memory):
            insort(best, (score, memory), key=lambda scored: -scored[0])
            del best[count:]
            if len(best) == count:
                to_beat = best[-1][0]
    return [memory for _, memory in best]
