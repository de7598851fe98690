"""How well each memory answers a query, whatever its age and importance."""

import numpy as np

from folkmind.memory.table import MemoryTable
from folkmind.search import conversation
from folkmind.search.meaning import Meaning
from folkmind.search.postings import MOST_REPEATS, Postings
from folkmind.search.sequence import MARGIN, NOWHERE, MemorySequence, Places, Scores
from folkmind.search.vocabulary import Query, rarity
from folkmind.search.words import DATED

_COUNTS = np.arange(MOST_REPEATS + 1).clip(1)
_REPEATS = 1 + np.log(_COUNTS)
_NAME_SHARES = 1 / _COUNTS

# Words that thousands of memories have say little about their neighbours, and cost the most.
_MOST_SPREAD_ENTRIES = 5000
_LATER_NAME_SHARE = 0.5
_GREATEST_NAME_FACTOR = 3.0
_DATED_FACTOR = 1.5
_PERIOD_WEIGHT = 2.0
_PERIOD_ALONE_WEIGHT = 0.25

# With MiniLM, gibberish stays under this cosine, and unrelated texts are near the next.
_LEAST_LIKENESS = 0.35
_CHANCE_LIKENESS = 0.1
_FULL_SUBSTANCE_BREVITY = 0.6
_QUESTION_FACTOR = 0.9
_WORDS_OF_A_FULL_MATCH = 2


class Relevance:
    """`scores` and `matched` have a value for each place. Only a match may be returned.

    A search is a few dozen small array operations, and costs by their number. So all parts are
    added into one array, and are kept apart only for an explanation.
    """

    def __init__(
        self, query: Query, postings: Postings, sequence: MemorySequence, explaining: bool
    ) -> None:
        self._query, self._postings, self._sequence = query, postings, sequence
        self._explaining = explaining
        self._word_scale: Scores | None = None
        self.is_blended = False
        self.parts: dict[str, Scores] = {}
        self._noted: Scores | float = 0.0

        rows, counts = postings.read(query.terms + query.people)
        places = sequence.place_of.take(rows)
        end = sum(query.spans)
        self._named = places[end:], counts[end:]
        self._entries = places[: end + 1]
        places = places[:end]
        self._values = values = np.array(query.weights).repeat(query.spans)
        values *= _REPEATS.take(counts[:end])
        values *= sequence.brevity.take(places)
        self.scores = np.bincount(places, values, sequence.size).astype(np.float64, copy=False)
        self.matched = self.scores > 0
        if query.matching < len(query.terms):
            matching = places[: sum(query.spans[: query.matching])]
            self.matched &= np.bincount(matching, minlength=sequence.size) > 0
        if query.needs_every_term:
            self.matched &= np.bincount(places, minlength=sequence.size) == len(query.terms)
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
                self.scores, self.matched, places, self._values[1:end], self._sequence
            )
        self._note("context")

    def add_time(self, table: MemoryTable) -> None:
        """A period counts like a word that the memories of that period have."""
        sequence = self._sequence
        timestamps = table.timestamps[: len(table.rows)]
        by_words = self.matched.copy()
        for period in self._query.periods:
            within = (timestamps > period.start) & (timestamps <= period.end + period.fade)
            places = sequence.place_of.take(within.nonzero()[0])
            places = places.compress(places != NOWHERE)
            fit = period.fit(timestamps.take(sequence.rows.take(places)))
            inside = fit == 1
            weights = np.where(
                by_words[places], _PERIOD_WEIGHT * fit, _PERIOD_ALONE_WEIGHT * inside
            )
            self.scores[places] += weights * rarity(float(fit.sum()), len(sequence))
            if self._query.asks_only_time:
                self.matched[places] |= inside
        self._note("time")

    def blend(self, meaning: Meaning, share: float) -> None:
        """Gives `share` of each score to meaning, where the memory has a vector."""
        sequence = self._sequence
        held = slice(MARGIN, sequence.end)
        likeness = meaning.vectors.compare(meaning.query, sequence.rows[held])
        if not likeness.known.any():
            return
        self.is_blended = True
        # A cosine is at most 1. Words come near 1 for a full match, never for a poor one.
        whole = self._query.unmatched_weight + sum(self._query.weights)
        whole = min(whole, _WORDS_OF_A_FULL_MATCH * rarity(0, len(sequence)))
        scale = self._word_scale = np.zeros(sequence.size)
        scale[held] = np.where(likeness.known, 1 - share, 1) / (max(whole, self.scores.max()) or 1)
        for scores in (self.scores, *self.parts.values()):
            scores *= scale
        self._noted = self._noted * scale

        own = np.zeros(sequence.size)
        cosines = (likeness.plain + likeness.distinctive) / 2
        own[held] = share * np.maximum(cosines - _CHANCE_LIKENESS, 0)
        self.scores += own
        self.matched[held] |= likeness.plain >= _LEAST_LIKENESS
        self._note("meaning")
        self.scores += conversation.spread_meaning(own, sequence)
        self._note("context")

    def substance_factor(self, places: Places) -> Scores:
        """A short remark or a question sounds like a query, yet seldom answers it."""
        fullness = np.minimum(_FULL_SUBSTANCE_BREVITY / self._sequence.brevity[places], 1)
        asks = conversation.is_answered(places, self._sequence)
        factor: Scores = fullness * np.where(asks, _QUESTION_FACTOR, 1.0)
        return factor

    def participant_factor(self, places: Places) -> Scores:
        """2 for whom the query is about, 1.5 for whom it names later. Part of a name gives part."""
        named, parts = self._named
        shares = _NAME_SHARES.take(parts)
        if self._query.subjects < len(self._query.people):
            separators = (named == NOWHERE).nonzero()[0]
            shares[separators[self._query.subjects] :] *= _LATER_NAME_SHARE
        factor = np.bincount(named, shares, self._sequence.size).take(places) + 1.0
        capped: Scores = np.minimum(factor, _GREATEST_NAME_FACTOR)
        return capped

    def dated_factor(self, places: Places) -> Scores:
        """Favours, for a query that asks when, the memories that say when."""
        dated = np.zeros(self._sequence.size, np.bool_)
        dated.put(self._sequence.place_of.take(self._postings.read([DATED])[0]), True)
        return np.where(dated.take(places), _DATED_FACTOR, 1.0)

    def term_values(self, position: int, places: Places) -> Scores:
        """One term's share of the part `words`, at these places."""
        rows, counts = self._postings.read([self._query.terms[position]])
        rows, counts = rows[1:-1], counts[1:-1]
        wanted = self._sequence.rows[places]
        found = rows.searchsorted(wanted).clip(max=len(rows) - 1)
        values: Scores = _REPEATS[counts[found]] * (rows[found] == wanted)
        values *= self._query.weights[position] * self._sequence.brevity[places]
        return values if self._word_scale is None else values * self._word_scale[places]

    def _note(self, part: str) -> None:
        if self._explaining:
            gained = self.scores - self._noted
            self.parts[part] = self.parts.get(part, 0) + gained
            self._noted = self.scores.copy()
