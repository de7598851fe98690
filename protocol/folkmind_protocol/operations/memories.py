"""Memories"""

from dataclasses import dataclass

from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory, MemoryChanges, NewMemories, NewMemory
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import Flag, Name


class AddMemory(Operation, scope=Scope.WRITE, call=Call.QUEUED, returns=str):
    """Gives a character a memory and returns its id.

    Adding an id again changes nothing if the content is the same, and is an error otherwise.
    """

    agent: Name
    memory: NewMemory


class AddMemories(Operation, scope=Scope.WRITE, call=Call.QUEUED, returns=list[str]):
    """Adds all of the memories or none of them, and returns their ids."""

    agent: Name
    memories: NewMemories


class DefineMemories(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Declares authored memories, such as a backstory. Safe to call at every start.

    Each is added once to a playthrough, and again by `new_game`. What play has changed or forgotten
    stays so. Give each an id to be able to reword it later; without one it is known by its content.
    With `replace`, the character's other authored memories are withdrawn.
    """

    agent: Name
    memories: NewMemories
    replace: Flag = False


class UpdateMemory(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Replaces some fields of a memory. Pinning one brings it back into the active set."""

    agent: Name
    id: Name
    changes: MemoryChanges


class ForgetMemory(Operation, scope=Scope.WRITE, call=Call.QUEUED, quota_exempt=True):
    """Removes a memory for good, also from the summary that it was a source of."""

    agent: Name
    id: Name


class ForgetAgent(Operation, scope=Scope.WRITE, call=Call.QUEUED, quota_exempt=True):
    """Removes a character with its memories, feelings, block edits, groups and relationship scores.

    What others remember of it and feel toward it stays. A token also needs the scope `secrets`.
    """

    agent: Name


class ConsolidateOldMemories(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Folds memories over a week old, unpinned and under importance 0.7 into weekly summaries.

    Search still finds the originals. A full active set is consolidated without this call.
    """

    agent: Name


class SummarizeMemoriesByWeek(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns quick weekly summaries of the given memories, oldest first, and stores nothing."""

    memories: NewMemories


@dataclass
class MemoryAdded(Event):
    """A character has a new memory."""

    agent: str
    memory: Memory


@dataclass
class MemoryUpdated(Event):
    """A memory was edited, or a summary was rewritten."""

    agent: str
    memory: Memory


@dataclass
class MemoryForgotten(Event):
    """A memory was removed."""

    agent: str
    id: str


@dataclass
class AgentForgotten(Event):
    """A character was removed. This stands in for a signal for each thing that it had."""

    agent: str


@dataclass
class MemoriesConsolidated(Event):
    """Memories left a character's active set for these summaries.

    One with `metadata.draft` true gets its final text later, in `memory_updated`.
    """

    agent: str
    summaries: list[Memory]
