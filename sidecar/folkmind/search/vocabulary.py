"""Which terms each memory has, and which of them a query asks for."""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from folkmind.memory.calendar import Calendar
from folkmind.search.bulk import bulk_counter
from folkmind.search.periods import NamedTimes, Period, read_periods
from folkmind.search.postings import Postings
from folkmind.search.spelling import Spellings
from folkmind.search.words import CAPITAL, DATED, MARKS, PERSON, STOP, analyser, fold, split
from folkmind_protocol.memories import Memory

_NO_LOCATION = Memory._field_defaults["location"]
_ASKS_WHEN = re.compile(r"\W*(?:when|how long)\b", re.IGNORECASE).match
_fade = attrgetter("fade")

# A participant's name also scales the whole score, and should not count in full twice.
_NAME_WEIGHT = 0.5
_LIGHT_WEIGHT = 0.5
# "Yesterday" in an old memory means another day than it does in the query.
_RELATIVE_TIME_WEIGHT = 0.125
# From this many memories, counting them together is quicker.
_BULK = 16
_MOST_CORRECTIONS = 8
_LONG_WORD = 6
_READ_FOR_TIMES = 2048
# A very long query is searched by its rarest terms, which decide its result anyway.
_FEW_TERMS = 16
_MOST_TERMS = 512
_MOST_ENTRIES = 250_000


class Query(NamedTuple):
    terms: tuple[str, ...]
    """Those that some memory has: the topics, rarest first, then the participants' names, and
    last the words of a time, which alone make no match."""
    weights: tuple[float, ...]
    spans: tuple[int, ...]
    """The entries that each term takes in a read of postings, its separator included."""
    topics: int
    """How many of the terms may lend weight to the memories around them."""
    matching: int
    """How many of the terms can make a match."""
    matches_whole_time: bool
    """Whether a memory that has all the words of the time is a match."""
    people: tuple[str, ...]
    """The `PERSON` terms."""
    subjects: int
    """How many of those, at their start, are named first: whom the query is about."""
    periods: list[Period]
    asks_only_time: bool
    asks_when: bool
    needs_every_term: bool
    unmatched_weight: float
    """What the terms that no memory has would weigh."""
    words: list[str]
    wanted: Collection[str]
    """All of its terms, whether or not a memory has them."""


class Question(NamedTuple):
    """What only a search by meaning needs to know of a query."""

    asked: set[str]
    """The terms that ask for something in particular, whether or not a memory has them."""
    names: set[str]
    """The terms of participants, and of the words that the query writes as names."""


def rarity(holders: float, memories: int) -> float:
    """The smoothed inverse document frequency, once for the query and once for the memory."""
    return (math.log((1 + memories) / (1 + holders)) + 1) ** 2


class Vocabulary:
    def __init__(self, language: str) -> None:
        self.postings = Postings()
        self._language = language
        self._analyser = analyser(language)
        self._spellings = Spellings()
        self._stop_word_names: set[str] = set()

    def extend(self, rows: list[int], memories: list[Memory]) -> list[int]:
        """Adds rows that come after all others. Returns their lengths."""
        if len(rows) < _BULK:
            return [self.add(*each, last=True) for each in zip(rows, memories, strict=True)]
        texts, names = map(_text, memories), map(attrgetter("participants"), memories)
        counted = bulk_counter(self._language).count(rows, texts, names)
        self._note(self.postings.extend(counted.terms, counted.ends, counted.rows, counted.counts))
        return counted.lengths

    def add(self, row: int, memory: Memory, *, last: bool) -> int:
        """Returns the memory's length: its different terms, stop words aside."""
        counts = self._counts(memory)
        self._note((self.postings.append if last else self.postings.insert)(row, counts))
        return len([term for term in counts if term[0] not in MARKS])

    def remove(self, row: int, memory: Memory) -> None:
        for term in self.postings.remove(row, self._counts(memory)):
            if term[0] == CAPITAL:
                self._spellings.remove(term[1:])
            elif term[0] == PERSON:
                self._stop_word_names.discard(term[1:])

    def read(self, query: str, now: float, memories: int, calendar: Calendar) -> Query:
        words, runs = split(query)
        weights, stop_words = self._wanted(words, runs)
        times = read_periods(query[:_READ_FOR_TIMES], words, now, self._language, calendar)
        asks_only_time = bool(times.periods) and self._analyser.is_general(times.rest)
        time_terms = []
        phrase = self._words_of_time(times, asks_only_time) if times.relative else []
        for term in phrase:
            weights.pop(term, None)
            if holders := self.postings.holders(term):
                weight = _RELATIVE_TIME_WEIGHT * rarity(holders, memories)
                time_terms.append((holders + 1, term, weight))
        every_term = not (weights or times.periods) and self.postings.has_all(stop_words)
        if every_term:
            weights = dict.fromkeys(stop_words, 1)
        if not self.postings.has_all(weights):
            self._correct_names(words, weights)

        topics, unmatched = [], 0.0
        names: list[tuple[int, str, float]] = []
        subjects, after_name = 0, False
        for term, weight in weights.items():
            holders = self.postings.holders(term)
            weight *= rarity(holders, memories)
            is_name = PERSON + term in self.postings
            if is_name:
                if not names or (after_name and subjects == len(names)):
                    subjects += 1
                names.append((holders + 1, term, weight * _NAME_WEIGHT))
            elif holders:
                topics.append((holders + 1, term, weight))
            else:
                unmatched += weight
            after_name = is_name
        topics.sort()
        if len(weights) > _FEW_TERMS:
            topics, names = _within_budget(topics), _within_budget(names)
        # What happened on a date is often told later, with a word such as "yesterday".
        asks_when = _ASKS_WHEN(query) is not None or any(map(_fade, times.periods))
        found = topics + names + time_terms
        spans, terms, values = zip(*found, strict=True) if found else ((), (), ())
        return Query(
            terms,
            values,
            spans,
            0 if every_term else len(topics),
            len(topics) + len(names),
            asks_only_time and len(time_terms) == len(phrase),
            tuple([PERSON + name[1] for name in names]),
            min(subjects, len(names)),
            times.periods,
            asks_only_time,
            asks_when and DATED in self.postings,
            every_term,
            unmatched,
            words,
            weights,
        )

    def question(self, query: Query) -> Question:
        capitalised = [self._analyser[word] for word in query.words[1:] if word[0].isupper()]
        names = {term.removeprefix(PERSON) for term in query.people}.union(*capitalised)
        return Question(set(query.wanted) - self._analyser.general_terms, names)

    def _words_of_time(self, times: NamedTimes, asks_only_time: bool) -> list[str]:
        """Stop words count where the whole phrase can match: "two days ago" is not "days ago"."""
        terms = dict.fromkeys(self._analyser.terms(" ".join(times.relative)))
        if asks_only_time:
            return [term for term in terms if term[0] == STOP or term[0] not in MARKS]
        others = self._analyser.terms(times.rest)
        return [term for term in terms if term[0] not in MARKS and term not in others]

    def _wanted(self, words: list[str], runs: list[str]) -> tuple[dict[str, float], list[str]]:
        """A query's terms in order, each with its weight in the query; and its stop words."""
        weights: dict[str, float] = {}
        repeats: dict[str, int] = {}
        stop_words = []
        found = self._analyser.terms_of(words, runs)
        if len(found) > _MOST_TERMS:
            found[_MOST_TERMS:] = filter(self.postings.__contains__, found[_MOST_TERMS:])
        for term in found:
            if term in weights:
                repeats[term] = repeats.get(term, 1) + 1
            elif term[0] == STOP:
                stop_words.append(term)
            elif term[0] not in MARKS:
                weights[term] = _LIGHT_WEIGHT if term in self._analyser.light_terms else 1
        for term, count in repeats.items():
            weights[term] *= 1 + math.log(count)
        for term in dict.fromkeys(stop_words) if self._stop_word_names else ():
            if term in self._stop_word_names and _is_written_as_name(term[1:], words, runs):
                weights[term] = 1
        return weights, stop_words

    def _note(self, new_terms: list[str]) -> None:
        for term in new_terms:
            if term[0] == CAPITAL:
                self._spellings.add(term[1:])
            elif term[0] == PERSON and term[1] == STOP:
                self._stop_word_names.add(term[1:])

    def _counts(self, memory: Memory) -> dict[str, int]:
        named = self._analyser.participant_terms(memory.participants)
        return named | Counter(self._analyser.terms(_text(memory)))

    def _correct_names(self, words: list[str], weights: dict[str, float]) -> None:
        """Puts known names in the place of unknown words."""
        tried = 0
        for word in dict.fromkeys(words):
            terms = self._analyser[word]
            if not terms or terms[0] not in weights or terms[0] in self.postings:
                continue
            # Any word may begin a sentence, and short words have many near neighbours.
            may_be_any_name = word[0].isupper() or len(word) >= _LONG_WORD
            spelling = fold(max(word.split("'"), key=len))
            for name in self._spellings.nearest(spelling) if spelling.isalpha() else ():
                term = self._analyser[name][0]
                if may_be_any_name or PERSON + term in self.postings:
                    weights.setdefault(term, 1)
                    weights.pop(terms[0], None)
            tried += 1
            if tried == _MOST_CORRECTIONS:
                break


def _text(memory: Memory) -> str:
    if memory.summary or memory.tags or memory.location != _NO_LOCATION:
        place = "" if memory.location == _NO_LOCATION else memory.location
        return " ".join((memory.content, memory.summary, place, *memory.tags))
    return memory.content


def _within_budget(terms: list[tuple[int, str, float]]) -> list[tuple[int, str, float]]:
    totals = list(accumulate(term[0] for term in terms[:_MOST_TERMS]))
    return terms[: min(bisect(totals, _MOST_ENTRIES) + 1, _MOST_TERMS)]


def _is_written_as_name(stop_word: str, words: list[str], runs: list[str]) -> bool:
    """Tells a character called A or He from the article and the pronoun."""
    return stop_word in runs or stop_word.capitalize() in (word.split("'")[0] for word in words)
