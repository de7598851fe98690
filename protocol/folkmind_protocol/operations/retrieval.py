"""Retrieval"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.values import Count, Duration, Flag, Label, Name


class MemoryPage(TypedDict):
    """One page of memories, and the `cursor` of the next page.

    On the last page, `cursor` is empty.
    """

    memories: list[Memory]
    cursor: str


class GetMemory(Operation, scope=Scope.READ, returns=Memory | None):
    """Returns the memory with this id, active or not. Returns null if the character has none."""

    agent: Name
    id: Name


class GetMemories(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns the memories that matter most to a character now.

    In the ranking, importance has a weight of 0.7, and how recent a memory is has a weight of 0.3.
    """

    agent: Name
    count: Count = 10
    filter: MemoryFilter = Field(default_factory=MemoryFilter)


class GetRecentMemories(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns the newest memories, newest first."""

    agent: Name
    count: Count = 5


class GetMemoriesSince(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns memories from the last `hours_ago` hours of the world's time.

    They are ranked as in `get_memories`.
    """

    agent: Name
    hours_ago: Duration
    count: Count = 50


class GetMemoriesWithAgent(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns memories in which `other_agent` took part. They are ranked as in `get_memories`."""

    agent: Name
    other_agent: Name
    count: Count = 10


class GetMemoryPage(Operation, scope=Scope.READ, returns=MemoryPage):
    """Returns one page of memories, in the order in which they were added.

    `newest_first` reverses the order. For the first page, give an empty cursor.
    """

    agent: Name
    cursor: Label = ""
    count: Annotated[Count, Field(ge=1)] = 100
    filter: MemoryFilter = Field(default_factory=MemoryFilter)
    newest_first: Flag = False


class CountMemories(Operation, scope=Scope.READ, returns=int):
    """Counts the memories that match the filter. By default, it counts only active memories."""

    agent: Name
    filter: MemoryFilter = Field(default_factory=MemoryFilter)


class ListAgents(Operation, scope=Scope.READ, returns=list[str]):
    """Returns the names of the characters that have memories, sorted."""


@dataclass
class MemoryRetrieved(Event):
    """A list, search or prompt that this client asked for used these memories."""

    agent: str
    memories: list[Memory]
