"""Which memories leave the active set, and in what order."""

from typing import NamedTuple

import numpy as np

from folkmind.memory.ranking import WEEK, newest
from folkmind.memory.table import MemoryTable, Rows

IMPORTANT = 0.7


def headroom(limit: int) -> int:
    """How much room an overflow makes, so that the next writes need not consolidate."""
    return limit // 10


def summary_share(limit: int) -> int:
    """How many summaries a full active set keeps, so that they cannot crowd out the present."""
    return max(1, limit // 4)


class Candidates(NamedTuple):
    """The active, unpinned memories that are not summaries, each kind in order of leaving."""

    old: Rows
    recent: Rows
    latest: Rows
    important: Rows


def candidates(table: MemoryTable, now: float, limit: int) -> Candidates:
    rows = table.without_summaries(np.flatnonzero(table.active & ~table.pinned))
    is_important = table.importances[rows] >= IMPORTANT
    is_old = table.timestamps[rows] <= now - WEEK
    old = rows[~is_important & is_old]
    recent = rows[~is_important & ~is_old]
    latest = newest(table, recent, headroom(limit))
    return Candidates(
        _ordered(old, table.timestamps[old]),
        _least_important_first(table, np.setdiff1d(recent, latest, assume_unique=True)),
        latest[::-1],
        _least_important_first(table, rows[is_important]),
    )


def active_summaries(table: MemoryTable) -> Rows:
    """The summaries in the active set, oldest first."""
    rows = table.summaries()
    rows = rows[table.active[rows]]
    return _ordered(rows, table.timestamps[rows])


def _least_important_first(table: MemoryTable, rows: Rows) -> Rows:
    return _ordered(rows, table.importances[rows], table.timestamps[rows])


def _ordered(rows: Rows, *keys: np.ndarray) -> Rows:
    return rows[np.lexsort((rows, *reversed(keys)))]
