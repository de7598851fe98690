"""Finds and ranks one character's memories."""

from collections.abc import Collection
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.calendar import Calendar
from folkmind.memory.ranking import recency
from folkmind.memory.table import MemoryTable
from folkmind.search.belief import belief_factor, believed_first, best_believed
from folkmind.search.meaning import Meaning
from folkmind.search.relevance import Relevance
from folkmind.search.rescoring import Rescoring
from folkmind.search.sequence import MemorySequence, Places, Scores
from folkmind.search.vocabulary import Vocabulary
from folkmind.search.words import STOP
from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.operations.search import SearchExplanation
from folkmind_protocol.settings import WorldSettings

_RESCORED = 100
# More than any other factor, so that what it multiplies is among those that are rescored.
_CERTAIN = 1e6
# Either is a few milliseconds of work.
_ROWS_AT_ONCE = 1024
_CHARACTERS_AT_ONCE = 150_000

_wording = attrgetter("content", "summary", "participants", "location", "tags")
_occasion = attrgetter("category", "timestamp", "confidence", "refuted", "source", "secret")


@dataclass(slots=True)
class Search:
    text: str
    count: int
    conditions: MemoryFilter
    now: float
    settings: WorldSettings
    meaning: Meaning | None = None
    disbelieved: Collection[str] = ()
    """The ids of memories that the character no longer believes. They rank as doubted ones do."""
    without_repeats: bool = False


class Shortlist(NamedTuple):
    """The matches that are worth scoring properly. The arrays have a value for each."""

    places: Places
    rows: Places
    rescoring: Rescoring
    factors: dict[str, Scores]
    timestamps: Scores
    credences: Scores | None
    """None if all are fully believed."""


class SearchIndex:
    """An incremental TF-IDF index of a table, without the summaries that consolidation made.

    Results depend only on the table's memories and their order, never on how it came to hold them.
    """

    def __init__(self, table: MemoryTable, language: str) -> None:
        self._table = table
        self._vocabulary = Vocabulary(language)
        self._sequence = MemorySequence(table)
        self._next_row = 0

    @property
    def backlog(self) -> int:
        """How many appended rows are not indexed yet."""
        return len(self._table.rows) - self._next_row

    def catch_up(self, rows: int) -> None:
        """Indexes up to this many more rows. Some hundreds at once cost far less each."""
        table, start = self._table, self._next_row
        numbers, memories, room = [], [], _CHARACTERS_AT_ONCE
        for memory in table.rows[start : start + min(rows, _ROWS_AT_ONCE)]:
            if memory is not None and not table.is_summary(memory.id):
                numbers.append(self._next_row)
                memories.append(memory)
                room -= len(memory.content)
            self._next_row += 1
            if room < 0:
                break
        self._sequence.reserve(self._next_row)
        if memories:
            self._sequence.extend(numbers, memories, self._vocabulary.extend(numbers, memories))

    def replaced(self, row: int, old: Memory, new: Memory | None) -> None:
        """To be called after each `MemoryTable.replace`."""
        reworded = new is None or _wording(old) != _wording(new)
        if not reworded and _occasion(old) == _occasion(new):
            return
        if row >= self._next_row or not self._sequence.has(row):
            return
        if reworded:
            self._vocabulary.remove(row, old)
        if new is None:
            self._sequence.remove(row)
            return
        length = self._vocabulary.add(row, new, last=False) if reworded else None
        self._sequence.edit(row, new, length)

    def search(self, search: Search) -> list[Memory]:
        """The best matches, best first."""
        shortlist = self.shortlist(search)
        return self._ranked(shortlist, search.count)[2] if shortlist else []

    def explain(self, search: Search) -> list[SearchExplanation]:
        """What `search` finds, with the parts of each score."""
        shortlist = self.shortlist(search)
        if shortlist is None:
            return []
        scores, winners, memories = self._ranked(shortlist, search.count)
        parts, factors = shortlist.rescoring.explained()
        factors |= shortlist.factors
        explanations = [
            SearchExplanation(
                memory=memory,
                score=scores.item(position),
                parts={name: part.item(position) for name, part in parts.items()},
                factors={name: factor.item(position) for name, factor in factors.items()},
                terms={},
            )
            for memory, position in zip(memories, winners.tolist(), strict=True)
        ]
        relevance, places = shortlist.rescoring.relevance, shortlist.places[winners]
        for position, term in enumerate(relevance.query.terms):
            values = relevance.term_values(position, places)
            for rank in values.nonzero()[0].tolist():
                terms, label = explanations[rank]["terms"], term.removeprefix(STOP)
                terms[label] = terms.get(label, 0) + values.item(rank)
        return explanations

    def _credences(self, places: Places, disbelieved: Collection[str]) -> Scores | None:
        """None if all are fully believed."""
        credences, row_of = self._sequence.credences, self._table.row_of
        if disbelieved:
            lost = self._sequence.place_of[[row_of[id_] for id_ in disbelieved if id_ in row_of]]
            credences = credences.copy()
            credences[lost] = np.minimum(credences[lost], 0)
        elif not self._sequence.may_have_doubts:
            return None
        credences = credences.take(places)
        return credences if credences.min() < 1 else None

    def shortlist(self, search: Search) -> Shortlist | None:
        """None if nothing matches."""
        table, sequence, settings = self._table, self._sequence, search.settings
        relevance = self._relevance(search)
        places = relevance.matched.nonzero()[0]
        if search.conditions.model_fields_set:
            places = sequence.place_of[table.narrow(sequence.rows[places], search.conditions)]
        if not len(places):
            return None
        named = relevance.named(places)
        estimates = relevance.estimate(places, named)
        credences = self._credences(places, search.disbelieved)
        if credences is not None:
            estimates *= belief_factor(credences)
            estimates[best_believed(estimates, credences)] *= _CERTAIN

        wanted = max(search.count, _RESCORED)
        chosen = _within_reach(estimates, wanted, settings)
        while search.without_repeats and wanted < len(places):
            if len(set(sequence.sayings.take(places.take(chosen)).tolist())) >= search.count:
                break
            wanted *= 8
            chosen = _within_reach(estimates, wanted, settings)
        if not len(chosen):
            return None
        # These factors are mild, so they are worked out only where they could matter.
        rows = sequence.rows.take(places.take(chosen))
        timestamps = table.timestamps.take(rows)
        freshness = recency(timestamps, search.now, settings.half_life_hours)
        freshness = settings.recency_weight * freshness + 1.0
        importance = settings.importance_weight * table.importances.take(rows) + 1.0
        # The sort is stable, so ties go to the newer and then to the later added.
        order = np.lexsort((timestamps, estimates.take(chosen) * freshness * importance))[::-1]
        if search.without_repeats:
            sayings = sequence.sayings.take(places.take(chosen.take(order)))
            order = order.take(_firsts(sayings.tolist()))
        order = order[: max(search.count, _RESCORED)].copy()  # Or each `take` would copy it.
        chosen = chosen.take(order)
        places = places.take(chosen)
        factors = {"recency": freshness.take(order), "importance": importance.take(order)}
        if credences is not None:
            credences = credences.take(chosen)
            factors["belief"] = belief_factor(credences)
        rescoring = Rescoring(relevance, places, None if named is None else named.take(chosen))
        return Shortlist(
            places, rows.take(order), rescoring, factors, timestamps.take(order), credences
        )

    def _relevance(self, search: Search) -> Relevance:
        while self.backlog:
            self.catch_up(self.backlog)
        settings = search.settings
        calendar = Calendar(settings.day_length, settings.midnight)
        query = self._vocabulary.read(search.text, search.now, len(self._sequence), calendar)
        relevance = Relevance(query, self._vocabulary.postings, self._sequence)
        if query.periods:
            relevance.add_time(self._table)
        if search.meaning is not None and settings.semantic_weight:
            relevance.blend(
                search.meaning, settings.semantic_weight, self._vocabulary.question(query)
            )
        return relevance

    def _ranked(self, shortlist: Shortlist, count: int) -> tuple[Scores, Places, list[Memory]]:
        """All scores, the positions of the best, and their memories."""
        scores = shortlist.rescoring.scores()
        for factor in shortlist.factors.values():
            scores *= factor
        winners = np.lexsort((shortlist.places, shortlist.timestamps, scores))[::-1]
        if shortlist.credences is not None:
            winners = believed_first(winners, shortlist.credences, count)
        winners = winners[:count]
        return scores, winners, self._table.at(shortlist.rows.take(winners))


def _firsts(values: list[int]) -> list[int]:
    """The position at which each different value first stands."""
    positions = range(len(values))
    return sorted(dict(zip(reversed(values), reversed(positions), strict=True)).values())


def _within_reach(scores: Scores, count: int, settings: WorldSettings) -> NDArray[np.intp]:
    """The positions of the scores above 0 that the mild factors could bring among the best."""
    bar = 0.0
    if 0 < count < len(scores):
        lift = (1 + settings.recency_weight) * (1 + settings.importance_weight)
        ranked = scores.copy()
        ranked.partition(-count)
        # With weights of 0 the bar must still be below the scores that tie.
        bar = ranked.item(-count) / lift * 0.999_999
    return (scores > bar).nonzero()[0]
