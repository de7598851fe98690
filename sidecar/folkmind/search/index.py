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
from folkmind.search.belief import belief_factor, believed_first
from folkmind.search.meaning import Meaning
from folkmind.search.relevance import Relevance
from folkmind.search.repeats import saying
from folkmind.search.sequence import MemorySequence, Places, Scores
from folkmind.search.vocabulary import Query, Vocabulary
from folkmind.search.words import STOP
from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.operations.search import SearchExplanation
from folkmind_protocol.settings import WorldSettings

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


class _Ranking(NamedTuple):
    query: Query
    relevance: Relevance
    contenders: Places
    """The scores and factors are theirs."""
    scores: Scores
    factors: dict[str, Scores]
    winners: NDArray[np.intp]
    """Positions among the contenders, best first."""
    memories: list[Memory]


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
        """Indexes up to this many more rows."""
        table = self._table
        end = self._next_row + min(rows, self.backlog)
        self._sequence.reserve(end)
        for row in range(self._next_row, end):
            memory = table.rows[row]
            if memory is not None and not table.is_summary(memory.id):
                self._sequence.append(row, memory, self._vocabulary.add(row, memory, last=True))
            self._next_row = row + 1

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
        if reworded:
            self._sequence.resize(row, self._vocabulary.add(row, new, last=False))
        self._sequence.describe(row, new)
        self._sequence.rejoin(row)

    def search(self, search: Search) -> list[Memory]:
        """The best matches, best first."""
        return self._rank(search, explaining=False).memories

    def explain(self, search: Search) -> list[SearchExplanation]:
        """What `search` finds, with the parts of each score."""
        ranking = self._rank(search, explaining=True)
        places = ranking.contenders[ranking.winners]
        explanations = [
            SearchExplanation(
                memory=memory,
                score=ranking.scores.item(position),
                parts={name: part.item(place) for name, part in ranking.relevance.parts.items()},
                factors={name: factor.item(position) for name, factor in ranking.factors.items()},
                terms={},
            )
            for memory, place, position in zip(
                ranking.memories, places.tolist(), ranking.winners.tolist(), strict=True
            )
        ]
        for position, term in enumerate(ranking.query.terms):
            values = ranking.relevance.term_values(position, places)
            for rank in values.nonzero()[0].tolist():
                terms, label = explanations[rank]["terms"], term.removeprefix(STOP)
                terms[label] = terms.get(label, 0) + values.item(rank)
        return explanations

    def times_said(self, memory: Memory) -> int:
        """How many memories repeat this one, itself included."""
        sayings = self._sequence.sayings[: self._sequence.end]
        return int(np.count_nonzero(sayings == hash(saying(memory))))

    def _credences(self, disbelieved: Collection[str]) -> Scores:
        credences, row_of = self._sequence.credences, self._table.row_of
        if disbelieved:
            places = self._sequence.place_of[[row_of[id_] for id_ in disbelieved if id_ in row_of]]
            credences = credences.copy()
            credences[places] = np.minimum(credences[places], 0)
        return credences

    def _rank(self, search: Search, *, explaining: bool) -> _Ranking:
        count, now, settings = search.count, search.now, search.settings
        if backlog := self.backlog:
            self.catch_up(backlog)
        table, sequence = self._table, self._sequence
        calendar = Calendar(settings.day_length, settings.midnight)
        query = self._vocabulary.read(search.text, now, len(sequence), calendar)
        relevance = Relevance(query, self._vocabulary.postings, sequence, explaining)
        relevance.add_context()
        if query.periods:
            relevance.add_time(table)
        if search.meaning is not None and settings.semantic_weight:
            relevance.blend(search.meaning, settings.semantic_weight)

        places = relevance.matched.nonzero()[0]
        if search.conditions.model_fields_set:
            places = sequence.place_of[table.narrow(sequence.rows[places], search.conditions)]
        scores = relevance.scores.take(places)
        strong = {}
        if query.people:
            strong["participant"] = relevance.participant_factor(places)
        if query.asks_when:
            strong["says_when"] = relevance.dated_factor(places)
        if relevance.is_blended:
            strong["substance"] = relevance.substance_factor(places)
        credences = self._credences(search.disbelieved).take(places)
        if has_doubts := credences.min(initial=1) < 1:
            strong["belief"] = belief_factor(credences)
        for factor in strong.values():
            scores *= factor

        # The other factors are mild, so they are worked out only where they could matter.
        contending = _within_reach(
            scores, 0 if has_doubts or search.without_repeats else count, settings
        )
        places, scores = places.take(contending), scores.take(contending)
        if not len(places):
            return _Ranking(query, relevance, places, scores, {}, places, [])
        rows = sequence.rows.take(places)
        timestamps = table.timestamps.take(rows)
        freshness = recency(timestamps, now, settings.half_life_hours)
        factors = {
            "recency": settings.recency_weight * freshness + 1.0,
            "importance": settings.importance_weight * table.importances.take(rows) + 1.0,
        }
        for factor in factors.values():
            scores *= factor
        if explaining:
            factors |= {name: factor.take(contending) for name, factor in strong.items()}
        # The sort is stable, so ties go to the newer and then to the later added.
        winners = np.lexsort((timestamps, scores))[::-1]
        if search.without_repeats:
            firsts = np.unique(sequence.sayings[places[winners]], return_index=True)[1]
            winners = winners[np.sort(firsts)]
        if has_doubts:
            winners = believed_first(winners, credences.take(contending), count)
        winners = winners[:count]
        memories = table.at(rows.take(winners))
        return _Ranking(query, relevance, places, scores, factors, winners, memories)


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
