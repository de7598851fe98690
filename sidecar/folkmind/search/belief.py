"""Puts what a character believes before what it does not."""

import numpy as np

from folkmind.search.sequence import Places, Scores

_CREDIBLE = 0.5
_LEAST_FACTOR = 0.5


def belief_factor(credences: Scores) -> Scores:
    """Mild, so that a character who is asked about a lie still recalls it."""
    return _LEAST_FACTOR + (1 - _LEAST_FACTOR) * np.maximum(credences, 0)


def best_believed(scores: Scores, credences: Scores) -> int:
    return int((scores * (credences >= _CREDIBLE)).argmax())


def believed_first(ranked: Places, credences: Scores, count: int) -> Places:
    """The first `count` of these positions: the believed, then the doubted, then the refuted.

    The best that is believed is always among them.
    """
    doubts = (credences < _CREDIBLE).astype(np.intp) + (credences < 0)
    chosen = ranked[:count].copy()
    leader = doubts[ranked].argmin()
    if leader >= count:
        chosen[-1:] = ranked[leader]
    return chosen[doubts[chosen].argsort(kind="stable")]
