"""What a memory gains from those around it in its scene.

Each of a query's rarest topics is one bit, so a byte says which of them a memory has. A memory
gains nothing from a neighbour with the same topics as its own, so equal memories stay equal.
"""

import numpy as np

from folkmind.memory.table import Mask
from folkmind.search.sequence import MemorySequence, Places, Scores, largest
from folkmind.search.vocabulary import Query

_TOPICS = 8
_BITS = 2.0 ** np.arange(_TOPICS)
# For each number of topics, a row for each byte that they can make.
_HAS_TOPIC = [
    (np.arange(2**topics)[:, None] >> np.arange(topics) & 1).astype(np.float64)
    for topics in range(_TOPICS + 1)
]

# Arrays of neighbours are by distance, then by side (before, after), then by memory.
_DISTANCES = np.arange(1, 9).reshape(-1, 1, 1)
_OFFSETS = _DISTANCES * np.array([[-1], [1]])
# The join that leads to a neighbour is kept at the later of its two places.
_JOINS = _OFFSETS + np.array([[1], [0]])
_NEAR = 3
_FADING = 0.7 ** _DISTANCES[:_NEAR, 0].repeat(2, axis=0)
_NEAR_IN_MEANING = 2


def _steps(fading: float) -> Scores:
    """Summed from a distance outwards, these give what a topic first met there is worth."""
    worth = fading ** np.arange(len(_DISTANCES))
    return -np.diff(worth, append=0).reshape(-1, 1)


# For the memories before, and for those on either side.
_STEPS = np.stack([_steps(0.7), _steps(0.9)], axis=1)


class Context:
    def __init__(self, query: Query, entries: Places, sequence: MemorySequence) -> None:
        """`entries` are the places of the query's terms, as a read of postings gives them."""
        self._sequence = sequence
        spans = query.spans[: min(query.topics, _TOPICS)]
        bits = _BITS[: len(spans)].repeat(spans)
        self._topics = np.bincount(entries[: len(bits)], bits, sequence.size).astype(np.uint8)
        self._has_topic = _HAS_TOPIC[len(spans)]
        self._weights: Scores = self._has_topic.dot(query.weights[: len(spans)])
        # As bytes, so that multiplying by them converts nothing.
        self._continues = sequence.continues[: sequence.size].view(np.uint8)
        self._before = np.zeros(sequence.size, np.uint8)
        np.multiply(self._topics[:-1], self._continues[1:], self._before[1:])

    def dependants(self) -> Mask:
        """The memories that answer or refer back to one with a topic of the query."""
        return self._before.astype(np.bool_) & self._sequence.depends[: len(self._before)]

    def next_door(self, places: Places) -> Scores:
        """The weight of the topics that each lacks and its two nearest neighbours have."""
        topics, around = self._topics, self._before.copy()
        around[:-1] |= topics[1:] * self._continues[1:]
        around &= ~topics
        return self._weights.take(around.take(places))

    def signals(self, places: Places, shares: Scores, meaning: Scores | None) -> dict[str, Scores]:
        """`shares` say how much of the query each term is."""
        sequence = self._sequence
        neighbours = places + _OFFSETS
        in_scene = np.bitwise_and.accumulate(self._continues.take(places + _JOINS, mode="clip"))
        theirs = self._topics.take(neighbours, mode="clip") * in_scene
        own = self._topics.take(places)
        met = np.bitwise_or.accumulate(theirs & ~own)
        met[:, 1] |= met[:, 0]
        share_of = self._has_topic.dot(shares[: self._has_topic.shape[1]])
        words = np.add.reduce(share_of.take(met) * _STEPS)

        nearest = theirs[:_NEAR]
        near = self._weights.take(nearest * (nearest != own).view(np.uint8))
        near *= sequence.brevity.take(neighbours[:_NEAR], mode="clip")
        best = largest(self._weights.take(own) * sequence.brevity.take(places))
        near /= best or largest(near) or 1
        signals = {
            "words_before": words[0],
            "words_in_scene": words[1],
            "matches_near": np.add.reduce(near.reshape(-1, len(places)) * _FADING),
        }
        # For a single word, the memory that has it should lead.
        if len(shares) > 1:
            signals["depends_on_match"] = near[0, 0] * sequence.depends.take(places)
        if meaning is not None:
            reach = slice(_NEAR_IN_MEANING)
            nearby = meaning.take(neighbours[reach], mode="clip") * in_scene[reach]
            signals["meaning_near"] = np.maximum(nearby.max(axis=(0, 1)), meaning.take(places))
            # "Under the mat" means little without the question that it answers.
            asked = nearby[0, 0] * sequence.depends.take(places)
            signals["depends_on_meaning"] = asked / (largest(meaning) or 1)
        return signals
