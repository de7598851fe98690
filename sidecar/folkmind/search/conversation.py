"""What a turn of a conversation gains from the turns around it."""

import numpy as np

from folkmind.memory.table import Mask
from folkmind.search.sequence import (
    ANSWERS,
    APART,
    JOIN_SHIFTS,
    MARGIN,
    MemorySequence,
    Places,
    Scores,
)

_STEPS = np.array([[1], [2], [-1], [-2]])
_NEIGHBOUR_SHARE = 1 / 3
_ANSWER_SHARE = 0.75


def _shares_by_links() -> Scores:
    """For each step and each byte of links, the share of a turn's words that goes there."""
    links = np.arange(256)
    joins = {offset: links >> shift & 3 for offset, shift in JOIN_SHIFTS.items()}
    joined = {offset: join != APART for offset, join in joins.items()}
    reached = [joined[1], joined[1] & joined[2], joined[0], joined[0] & joined[-1]]
    shares = _NEIGHBOUR_SHARE * np.array(reached, np.float64)
    shares[0, joins[1] == ANSWERS] = _ANSWER_SHARE
    return shares


_SHARES = _shares_by_links()
_ANSWERED = _SHARES[0] == _ANSWER_SHARE
_WITHOUT_JOIN = {offset: 255 & ~(3 << shift) for offset, shift in JOIN_SHIFTS.items()}
# By the distance to the next or previous turn with the same word, masks that cut the links there.
_UP_TO_NEXT = np.array([255, _WITHOUT_JOIN[1], _WITHOUT_JOIN[2], 255], np.uint8)
_UP_TO_PREVIOUS = np.array([255, _WITHOUT_JOIN[0], _WITHOUT_JOIN[-1], 255], np.uint8)


def spread_words(
    scores: Scores, matched: Mask, places: Places, values: Scores, sequence: MemorySequence
) -> None:
    """Credits each turn with the query's words that it lacks and its neighbours have.

    A word that it has counts only once, so equal memories stay equal side by side. Of the turns
    that match nothing themselves, only the answer to a matching question becomes a match.
    `places` are as postings give them, and `values` lack the separator at each end.
    """
    links = sequence.links.take(places[1:-1])
    if not np.count_nonzero(links):
        return
    distances = places[1:] - places[:-1]
    links &= _UP_TO_NEXT.take(distances[1:], mode="clip")
    links &= _UP_TO_PREVIOUS.take(distances[:-1], mode="clip")
    shares = _SHARES.take(links, axis=1)
    targets = places[1:-1] + _STEPS
    matched[targets[0][_ANSWERED.take(links)]] = True
    shares *= values
    np.add.at(scores, targets.ravel(), shares.ravel())


def spread_meaning(own: Scores, sequence: MemorySequence) -> Scores:
    """What each turn gains by moving towards the neighbours that are closer to the query."""
    gained = np.zeros(sequence.size)
    givers = slice(MARGIN, sequence.end)
    shares = _SHARES.take(sequence.links[givers], axis=1)
    for step, share in zip(_STEPS.ravel().tolist(), shares, strict=True):
        takers = slice(MARGIN + step, sequence.end + step)
        gained[takers] += share * np.maximum(own[givers] - own[takers], 0)
    return gained


def is_answered(places: Places, sequence: MemorySequence) -> Mask:
    answered: Mask = _ANSWERED[sequence.links[places]]
    return answered
