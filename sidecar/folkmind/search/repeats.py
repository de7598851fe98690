"""Tells memories that say the same thing, or nearly."""

from functools import lru_cache
from typing import TypeAlias

from folkmind.search.words import MARKS, analyser
from folkmind_protocol.memories import Memory

Saying: TypeAlias = tuple[str, str, bool]

_CHARACTERS_COMPARED = 400
# "Wren gave me a ring" and "Wren gave me a key" share two terms, and are not alike.
_FEWEST_SHARED = 3
_LEAST_SHARE = 2 / 3


def saying(memory: Memory) -> Saying:
    """The same for memories that a prompt would tell in the same words."""
    return memory.summary or memory.content, memory.source, memory.secret


def outline(memory: Memory, language: str) -> frozenset[str]:
    """The terms of a memory's text, with all numbers as one."""
    return _outline((memory.summary or memory.content)[:_CHARACTERS_COMPARED], language)


def may_be_alike(terms: frozenset[str], others: set[str]) -> bool:
    """False if it is like none of the outlines whose terms are all in `others`."""
    return len(terms & others) >= max(_FEWEST_SHARED, _LEAST_SHARE * len(terms))


def are_alike(first: frozenset[str], second: frozenset[str]) -> bool:
    shared = len(first & second)
    return shared >= _FEWEST_SHARED and shared >= _LEAST_SHARE * max(len(first), len(second))


# One prompt mostly repeats the memories of the one before.
@lru_cache(maxsize=1024)
def _outline(text: str, language: str) -> frozenset[str]:
    terms = analyser(language).terms(text)
    return frozenset(["0" if term.isdigit() else term for term in terms if term[0] not in MARKS])
