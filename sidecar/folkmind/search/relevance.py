"""Which memories match a query, and a first estimate of how well."""

import numpy as np

from folkmind.memory.table import MemoryTable
from folkmind.search.answerable import LONGEST_QUESTION, is_answerable
from folkmind.search.context import Context
from folkmind.search.meaning import Meaning
from folkmind.search.postings import MOST_REPEATS, Postings
from folkmind.search.sequence import MARGIN, NOWHERE, MemorySequence, Places, Scores
from folkmind.search.vocabulary import Query, Question, rarity
from folkmind.search.words import DATED

_COUNTS = np.arange(MOST_REPEATS + 1).clip(1)
_REPEATS = 1 + np.log(_COUNTS)
_NAME_SHARES = 1 / _COUNTS

_LATER_NAME_SHARE = 0.5
_MOST_NAMED = 2.0
_PERIOD_WEIGHT = 2.0
_PERIOD_ALONE_WEIGHT = 0.25
_NEXT_DOOR_SHARE = 0.25

# With MiniLM, gibberish stays under this cosine, and unrelated texts are near the next.
_LEAST_LIKENESS = 0.35
_CHANCE_LIKENESS = 0.1
_WORDS_OF_A_FULL_MATCH = 2


class Relevance:
    """Its arrays have a value for each place. Only what is `matched` may be returned.

    A search is some dozens of small array operations, and costs by their number.
    """

    def __init__(self, query: Query, postings: Postings, sequence: MemorySequence) -> None:
        self.query, self._postings, self.sequence = query, postings, sequence
        self.period_fit: Scores | None = None
        self.closeness: Scores | None = None
        """How near in meaning each is, beyond chance."""
        self.word_share: Scores | None = None
        """With a model, how much of each score goes to words."""
        self.meaning_share = 0.0
        self._word_scale: Scores | None = None

        rows, counts = postings.read(query.terms + query.people)
        places, size = sequence.place_of.take(rows), sequence.size
        end = sum(query.spans)
        self._named = places[end:], counts[end:]
        self._entries = places = places[:end]
        values = np.array(query.weights).repeat(query.spans)
        values *= _REPEATS.take(counts[:end])
        values *= sequence.brevity.take(places)
        words = np.bincount(places, values, size).astype(np.float64, copy=False)
        self.parts = {"words": words}
        self.matched = words > 0.0
        if query.matching < len(query.terms):
            matching = places[: sum(query.spans[: query.matching])]
            is_match = np.bincount(matching, minlength=size) > 0
            if query.matches_whole_time:
                of_time = np.bincount(places[len(matching) :], minlength=size)
                is_match |= of_time == len(query.terms) - query.matching
            self.matched &= is_match
        if query.needs_every_term:
            self.matched &= np.bincount(places, minlength=size) == len(query.terms)
        self.context = Context(query, places, sequence)
        self.matched |= self.context.dependants()

    def add_time(self, table: MemoryTable) -> None:
        """A period counts like a word that the memories of that period have."""
        sequence = self.sequence
        timestamps = table.timestamps[: len(table.rows)]
        self.parts["time"] = time = np.zeros(sequence.size)
        self.period_fit = np.zeros(sequence.size)
        by_words = self.matched.copy()
        for period in self.query.periods:
            within = (timestamps > period.start) & (timestamps <= period.end + period.fade)
            places = sequence.place_of.take(within.nonzero()[0])
            places = places.compress(places != NOWHERE)
            fit = period.fit(timestamps.take(sequence.rows.take(places)))
            inside = fit == 1
            weights = np.where(
                by_words[places], _PERIOD_WEIGHT * fit, _PERIOD_ALONE_WEIGHT * inside
            )
            time[places] += weights * rarity(float(fit.sum()), len(sequence))
            self.period_fit[places] = np.maximum(self.period_fit[places], fit)
            if self.query.asks_only_time:
                self.matched[places] |= inside

    def blend(self, meaning: Meaning, share: float, question: Question) -> None:
        """Gives `share` of each score to meaning, where the memory has a vector."""
        sequence = self.sequence
        held = slice(MARGIN, sequence.end)
        likeness = meaning.vectors.compare(meaning.query, sequence.rows[held])
        if not likeness.known.any():
            return
        self.meaning_share, self.word_share = share, np.ones(sequence.size)
        self.word_share[held] -= share * likeness.known
        # A cosine is at most 1. Words come near 1 for a full match, never for a poor one.
        whole = self.query.unmatched_weight + sum(self.query.weights)
        whole = min(whole, _WORDS_OF_A_FULL_MATCH * rarity(0, len(sequence)))
        best = np.max(sum(self.parts.values()))
        self._word_scale = self.word_share / (max(whole, best) or 1)
        for part in self.parts.values():
            part *= self._word_scale

        self.closeness = np.zeros(sequence.size)
        cosines = (likeness.plain + likeness.distinctive) / 2
        self.closeness[held] = np.maximum(cosines - _CHANCE_LIKENESS, 0)
        self.parts["meaning"] = share * self.closeness
        if self.query.asks_only_time:  # To a model, "last night" is near to every night.
            return
        self.matched[held] |= likeness.plain >= _LEAST_LIKENESS
        asked, names = question
        # A model cannot see that a memory is of the time that is asked about.
        is_timely = self.period_fit is not None and self.period_fit[self.matched].any()
        if 0 < len(asked) <= LONGEST_QUESTION and not is_timely:
            words, topics = (
                self._sums(np.array([term in terms for term in self.query.terms]))[held]
                for terms in (asked, asked - names)
            )
            self.matched &= is_answerable(likeness, len(asked), words, topics)

    def estimate(self, places: Places, named: Scores | None) -> Scores:
        """Good enough to choose the memories that are worth scoring properly."""
        scores = self.context.next_door(places)
        scores *= _NEXT_DOOR_SHARE
        if self._word_scale is not None:
            scores *= self._word_scale.take(places)
        for part in self.parts.values():
            scores += part.take(places)
        if named is not None:
            scores *= named + 1.0
        return scores

    def named(self, places: Places) -> Scores | None:
        """1 for whom the query is about, 0.5 for whom it names later. Part of a name gives part."""
        if not self.query.people:
            return None
        named, parts = self._named
        shares = _NAME_SHARES.take(parts)
        if self.query.subjects < len(self.query.people):
            separators = (named == NOWHERE).nonzero()[0]
            shares[separators[self.query.subjects] :] *= _LATER_NAME_SHARE
        return np.minimum(np.bincount(named, shares, self.sequence.size).take(places), _MOST_NAMED)

    def sum_of_terms(self, values: Scores, places: Places) -> Scores:
        """For each of these places, the sum of the values of the terms that it has."""
        return self._sums(values).take(places)

    def says_when(self, places: Places) -> Scores:
        dated = np.zeros(self.sequence.size)
        dated.put(self.sequence.place_of.take(self._postings.read([DATED])[0]), 1)
        return dated.take(places)

    def term_values(self, position: int, places: Places) -> Scores:
        """One term's share of the part `words`, at these places."""
        rows, counts = self._postings.read([self.query.terms[position]])
        rows, counts = rows[1:-1], counts[1:-1]
        wanted = self.sequence.rows[places]
        found = rows.searchsorted(wanted).clip(max=len(rows) - 1)
        values: Scores = _REPEATS[counts[found]] * (rows[found] == wanted)
        values *= self.query.weights[position] * self.sequence.brevity[places]
        return values if self._word_scale is None else values * self._word_scale[places]

    def _sums(self, values: Scores) -> Scores:
        sums = np.bincount(self._entries, values.repeat(self.query.spans), self.sequence.size)
        return sums.astype(np.float64, copy=False)
