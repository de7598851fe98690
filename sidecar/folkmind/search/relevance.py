"""How well each memory answers a query, whatever its age and importance."""

import math

import numpy as np

from folkmind.memory.table import MemoryTable
from folkmind.search import conversation
from folkmind.search.lineup import MARGIN, NOWHERE, Lineup, Places, Scores
from folkmind.search.meaning import Meaning
from folkmind.search.postings import MOST_REPEATS, Postings
from folkmind.search.vocabulary import Query, rarity

_COUNTS = np.arange(MOST_REPEATS + 1).clip(1)
_REPEATS = 1 + np.log(_COUNTS)
_NAME_SHARES = 1 / _COUNTS

# Words that thousands of memories have say little about their neighbours, and cost the most.
_MOST_SPREAD_ENTRIES = 5000
_PERIOD_WEIGHT = 2.0
_PERIOD_ALONE_WEIGHT = 0.25
_LEAST_LIKENESS = 0.35
_COV=0.5
_FL=0.1
_LP=0.
_SC=1.


class Relevance:
    """`scores` and `matched` have a value for each place. Only a match may be returned.

    A search is a few dozen small array operations, and costs by their number. So all parts are
    added into one array, and are kept apart only for an explanation.
    """

    def __init__(self, query: Query, postings: Postings, lineup: Lineup, explaining: bool) -> None:
        self._query, self._postings, self._lineup = query, postings, lineup
        self._explaining = explaining
        self._word_scale: Scores | None = None
        self.parts: dict[str, Scores] = {}
        self._noted: Scores | float = 0.0

        rows, counts = postings.read(query.terms + query.people)
        places = lineup.place_of.take(rows)
        end = sum(query.spans)
        self._named = places[end:], counts[end:]
        self._entries = places[: end + 1]
        places = places[:end]
        self._values = values = np.array(query.weights).repeat(query.spans)
        values *= _REPEATS.take(counts[:end])
        values *= lineup.brevity.take(places)
        self.scores = np.bincount(places, values, lineup.size).astype(np.float64, copy=False)
        self.matched = self.scores > 0
        if query.needs_every_term:
            self.matched &= np.bincount(places, minlength=lineup.size) == len(query.terms)
        self._note("words")

    def add_context(self) -> None:
        end = 0
        for span in self._query.spans[: self._query.topics]:
            if end + span > _MOST_SPREAD_ENTRIES:
                break
            end += span
        if end:
            places = self._entries[: end + 1]
            conversation.spread_words(
                self.scores, self.matched, places, self._values[1:end], self._lineup
            )
        self._note("context")

    def add_time(self, table: MemoryTable) -> None:
        """A period counts like a word that the memories of that period have."""
        lineup = self._lineup
        timestamps = table.timestamps[: len(table.rows)]
        by_words = self.matched.copy()
        for period in self._query.periods:
            within = (timestamps > period.start) & (timestamps <= period.end + period.fade)
            places = lineup.place_of.take(within.nonzero()[0])
            places = places.compress(places != NOWHERE)
            fit = period.fit(timestamps.take(lineup.rows.take(places)))
            inside = fit == 1
            weights = np.where(by_words[places], _PERIOD_WEIGHT * fit, _PERIOD_ALONE_WEIGHT * inside)
            self.scores[places] += weights * rarity(float(fit.sum()), len(lineup))
            self.matched[places] |= inside
        self._note("time")

    def blend(self, meaning: Meaning, share: float) -> None:
        """Gives `share` of each score to meaning, where the memory has a vector."""
        lineup = self._lineup
        held = slice(MARGIN, lineup.end)
        likeness = meaning.vectors.compare(meaning.query, lineup.rows[held])
        if not likeness.known.any():
            return
        # A cosine is at most 1. Words reach 1 only where the best match has the whole query.
        best = float(self.scores.max()) or 1.0
        whole = max(best, self._query.unmatched_weight + sum(self._query.weights))
        self._word_scale = np.zeros(lineup.size)
        self._word_scale[held] = np.where(likeness.known, 1 - share, 1) / (best**(1-_COV) * whole**_COV)
        for scores in (self.scores, *self.parts.values()):
            scores *= self._word_scale
        self._noted = self._noted * self._word_scale

        own = np.zeros(lineup.size)
        own[held] = share * np.maximum(likeness.distinctive-_FL, 0)*(.75/lineup.brevity[held])**_LP
        self.scores += own
        self.matched[held] |= likeness.plain >= _LEAST_LIKENESS
        self._note("meaning")
        self.scores += _SC*conversation.spread_meaning(own, lineup)
        self._note("context")

    def participant_factor(self, places: Places) -> Scores:
        """2 where the query names a participant. Part of a name counts in part."""
        named, parts = self._named
        factor = np.bincount(named, _NAME_SHARES.take(parts), self._lineup.size).take(places)
        factor += 1
        return np.minimum(factor, 2, out=factor)

    def term_values(self, position: int, places: Places) -> Scores:
        """One term's share of the part `words`, at these places."""
        rows, counts = self._postings.read([self._query.terms[position]])
        rows, counts = rows[1:-1], counts[1:-1]
        wanted = self._lineup.rows[places]
        found = rows.searchsorted(wanted).clip(max=len(rows) - 1)
        values: Scores = _REPEATS[counts[found]] * (rows[found] == wanted)
        values *= self._query.weights[position] * self._lineup.brevity[places]
        return values if self._word_scale is None else values * self._word_scale[places]

    def _note(self, part: str) -> None:
        if self._explaining:
            gained = self.scores - self._noted
            self.parts[part] = self.parts.get(part, 0) + gained
            self._noted = self.scores.copy()
