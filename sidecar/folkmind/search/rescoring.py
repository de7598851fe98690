"""Scores the best matches by a few signals, whose weights `benchmarks.recall_fit` has fitted."""

import math

import numpy as np

from folkmind.search.relevance import Relevance
from folkmind.search.sequence import Places, Scores, largest
from folkmind.search.weights import BY_WORDS, WITH_A_MODEL
from folkmind_protocol.settings import WorldSettings

# Signals count in full up to this many terms, and not at all from twice as many. No memory covers
# a whole speech, and its words are all over a scene by chance.
_SHORT_QUERY = 12
_FITTED_MEANING_SHARE: float = WorldSettings.model_fields["semantic_weight"].default

_OF_NEIGHBOURS = ("words_before", "words_in_scene", "matches_near", "depends_on_match")
_OF_WORDS = ("coverage", *_OF_NEIGHBOURS)
_OF_MEANING = ("meaning_near", "depends_on_meaning")
# Where an explanation shows each signal. The first three are parts, and the others are factors.
_SHOWN_AS = {
    "coverage": ("coverage",),
    "context": (*_OF_NEIGHBOURS, *_OF_MEANING),
    "time": ("in_period",),
    "participant": ("named",),
    "says_when": ("says_when",),
    "substance": ("length", "states"),
}
_FACTORS = ("participant", "says_when", "substance")


class Rescoring:
    """A score is the `match`, plus the weighted `signals` in units of the best match."""

    def __init__(self, relevance: Relevance, places: Places, named: Scores | None) -> None:
        self.relevance = relevance
        self._parts = {name: part.take(places) for name, part in relevance.parts.items()}
        self._plain, *others = self._parts.values()
        self._plain = sum(others, self._plain)
        self.match = self._plain if named is None else self._plain * (named + 1.0)
        self.signals = _signals(relevance, places, named)
        query = relevance.query
        shortness = min(max(2 - len(query.terms) / _SHORT_QUERY, 0), 1)
        self.strength = 0.0 if query.asks_only_time else shortness
        self.unit = largest(self.match) or 1.0
        self._weights = BY_WORDS if relevance.closeness is None else WITH_A_MODEL

    def scores(self) -> Scores:
        # Not a matrix product, whose rounding may differ between equal columns.
        weighted = np.array(list(self.signals.values()))
        weighted *= np.array([self._weights[name] for name in self.signals])[:, None]
        scores: Scores = np.add.reduce(weighted)
        scores *= self.unit * self.strength
        scores += self.match
        return scores

    def explained(self) -> tuple[dict[str, Scores], dict[str, Scores]]:
        """Parts and factors. The sum of the first, times each of the second, is the score."""
        parts, factors = dict(self._parts), {}
        total = self._plain
        for label, names in _SHOWN_AS.items():
            gains = [
                self.signals[name] * self._weight(name) for name in names if name in self.signals
            ]
            if not gains:
                continue
            gain = np.sum(gains, axis=0)
            if label == "participant":
                gain += self.match - self._plain
            if label in _FACTORS:
                factors[label] = 1 + gain / np.where(total, total, 1)
            else:
                parts[label] = parts.get(label, 0) + gain
            total = total + gain
        return parts, factors

    def _weight(self, signal: str) -> float:
        return self._weights[signal] * self.unit * self.strength


def _signals(relevance: Relevance, places: Places, named: Scores | None) -> dict[str, Scores]:
    """Each is from 0 to about 1. Those that do not apply to the query are left out."""
    query, sequence = relevance.query, relevance.sequence
    roots = list(map(math.sqrt, query.weights))
    shares = np.array(roots) / (sum(roots) or 1.0)
    signals = relevance.context.signals(places, shares, relevance.closeness)
    signals["coverage"] = relevance.sum_of_terms(shares, places)
    signals["length"] = 1.0 - sequence.brevity.take(places)
    signals["states"] = sequence.states.take(places).astype(np.float64)
    if named is not None:
        signals["named"] = named
    if relevance.period_fit is not None:
        signals["in_period"] = relevance.period_fit.take(places)
    if query.asks_when:
        signals["says_when"] = relevance.says_when(places)
    if relevance.word_share is not None:
        for name in _OF_MEANING:
            signals[name] *= relevance.meaning_share / _FITTED_MEANING_SHARE
        word_share = relevance.word_share.take(places) / (1 - _FITTED_MEANING_SHARE)
        for name in signals.keys() & _OF_WORDS:
            signals[name] *= word_share
    return signals
