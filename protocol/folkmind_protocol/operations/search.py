"""Search"""

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.values import Count, Name, Text


class SearchExplanation(TypedDict):
    """Why a memory was found: `score` is the sum of `parts` times the product of `factors`.

    `terms` gives the share of each query word in the part named `words`.
    """

    memory: Memory
    score: float
    parts: dict[str, float]
    factors: dict[str, float]
    terms: dict[str, float]


class SearchMemories(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns the memories that best match the query, consolidated ones included.

    Relevance leads, and recency and importance scale it mildly. No match gives no result.
    """

    agent: Name
    query: Text
    count: Count = 5
    filter: MemoryFilter = Field(default_factory=MemoryFilter)


class ExplainSearch(Operation, scope=Scope.READ, returns=list[SearchExplanation]):
    """Searches as `search_memories` does, and gives each part of each score."""

    agent: Name
    query: Text
    count: Count = 5
    filter: MemoryFilter = Field(default_factory=MemoryFilter)
