"""Search"""

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.values import Count, Name, Text


class SearchExplanation(TypedDict):
    """Why a memory was found.

    `score` is the sum of `parts`, multiplied by each of the `factors`. `terms` shows how much each
    word of the query adds to the part named `words`.
    """

    memory: Memory
    score: float
    parts: dict[str, float]
    factors: dict[str, float]
    terms: dict[str, float]


class SearchMemories(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns the memories that best match the query. It also finds consolidated memories.

    How well a memory matches counts most. Recent and important memories score a little higher. If
    nothing matches, the result is empty.
    """

    agent: Name
    query: Text
    count: Count = 5
    filter: MemoryFilter = Field(default_factory=MemoryFilter)


class ExplainSearch(Operation, scope=Scope.READ, returns=list[SearchExplanation]):
    """Searches like `search_memories`, and also returns the parts of each score."""

    agent: Name
    query: Text
    count: Count = 5
    filter: MemoryFilter = Field(default_factory=MemoryFilter)
