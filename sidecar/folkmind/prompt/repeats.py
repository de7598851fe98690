"""Lets one line stand for memories that repeat each other, so that they crowd out no others."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import TypeAlias

from folkmind.search.repeats import Saying, are_alike, may_be_alike, outline, saying
from folkmind_protocol.memories import Memory

Fetch: TypeAlias = Callable[[int], list[Memory]]
"""Gives up to that many memories, the best first."""

# As many as an active set holds by default.
_MOST_EXAMINED = 1000


@dataclass(slots=True)
class Candidate:
    memory: Memory
    times: int = 1
    """How many memories have its very words."""
    similar: int = 0
    """How many others were left out for being nearly the same."""
    is_dated: bool = True

    @property
    def id(self) -> str:
        return self.memory.id


@dataclass(slots=True)
class _Series:
    outline: frozenset[str]
    members: list[Candidate] = field(default_factory=list)


def without_repeats(fetch: Fetch, count: int, said: Container[Saying] = ()) -> list[Candidate]:
    """The best memories that differ in their words, from each other and from what is `said`."""
    return _widening(fetch, count, lambda memories: _counted(memories, said)[:count])


def varied(fetch: Fetch, count: int, language: str, per_series: int = 1) -> list[Candidate]:
    """Like `without_repeats`, with only the best of a series that is nearly the same."""
    return _widening(
        fetch, count, lambda memories: _thinned(_counted(memories), count, language, per_series)
    )


def _widening(
    fetch: Fetch, count: int, collapse: Callable[[list[Memory]], list[Candidate]]
) -> list[Candidate]:
    memories = fetch(count)
    found = collapse(memories)
    return collapse(fetch(_MOST_EXAMINED)) if len(found) < len(memories) == count else found


def _counted(memories: list[Memory], said: Container[Saying] = ()) -> list[Candidate]:
    candidates: dict[Saying, Candidate] = {}
    for memory in memories:
        words = saying(memory)
        if words in candidates:
            candidates[words].times += 1
        elif words not in said:
            candidates[words] = Candidate(memory)
    return list(candidates.values())


def _thinned(candidates: list[Candidate], count: int, language: str, kept: int) -> list[Candidate]:
    """One more than `kept` is no series yet: it may be a fact and its correction."""
    shown: dict[str, Candidate] = {}
    by_origin: dict[tuple[str, bool], list[_Series]] = {}
    seen: set[str] = set()
    for each in candidates:
        memory = each.memory
        terms = outline(memory, language)
        known = by_origin.setdefault((memory.source, memory.secret), [])
        for series in known if may_be_alike(terms, seen) else ():
            if are_alike(terms, series.outline):
                break
        else:
            known.append(series := _Series(terms))
            seen |= terms
        members = series.members
        if len(members) <= kept:
            if len(shown) == count:
                break
            shown[memory.id] = each
        else:
            if spare := shown.pop(members[kept].id, None):
                members[0].similar += spare.times
            members[0].similar += each.times
        members.append(each)
    return list(shown.values())
