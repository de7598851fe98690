"""Memories"""

from dataclasses import dataclass

from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory, MemoryChanges, NewMemories, NewMemory
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import Flag, Name


class AddMemory(Operation, scope=Scope.WRITE, call=Call.QUEUED, returns=str, in_play=True):
    """Gives a character a memory and returns its id.

    If the character already has this id with the same content, nothing changes. If the content is
    different, the call fails.
    """

    agent: Name
    memory: NewMemory


class AddMemories(Operation, scope=Scope.WRITE, call=Call.QUEUED, returns=list[str], in_play=True):
    """Adds several memories and returns their ids. If one cannot be added, none is added."""

    agent: Name
    memories: NewMemories


class DefineMemories(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Defines memories that you wrote for the game, such as a backstory.

    It is safe to call this at every start. Each memory is added once in a playthrough, and again by
    `new_game`. A memory that was changed or forgotten during play stays that way.

    Give each memory an id, so that you can change its words later. A memory without an id is
    identified by its content. With `replace`, the character's other defined memories are removed.
    """

    agent: Name
    memories: NewMemories
    replace: Flag = False


class UpdateMemory(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Replaces some fields of a memory. If you pin a memory, it returns to the active set."""

    agent: Name
    id: Name
    changes: MemoryChanges


class ForgetMemory(Operation, scope=Scope.WRITE, call=Call.QUEUED, quota_exempt=True, in_play=True):
    """Removes a memory permanently. If it was part of a summary, it is removed from there too."""

    agent: Name
    id: Name


class ForgetAgent(Operation, scope=Scope.WRITE, call=Call.QUEUED, quota_exempt=True):
    """Removes a character with its memories, feelings, block edits, groups and relationship scores.

    Other characters keep their memories of it and their feelings toward it. A token also needs the
    scope `secrets` for this call.
    """

    agent: Name


class RenameAgent(Operation, scope=Scope.WRITE, call=Call.QUEUED, bulk=True, heavy=True):
    """Gives a character another name, also in all that others remember, believe and feel about it.

    The text of memories stays as it is. The call does nothing if nobody has the old name, and fails
    if the new one is in use. It loads every character. A token also needs the scope `secrets`.
    """

    old: Name
    new: Name


class ConsolidateOldMemories(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Combines a character's old memories into weekly summaries.

    It takes the memories that are more than a week old, are not pinned, and have an importance
    below 0.7. Search still finds the original memories. When the active set is full, it is
    consolidated without this call.
    """

    agent: Name


class SummarizeMemoriesByWeek(Operation, scope=Scope.READ, returns=list[Memory]):
    """Returns quick weekly summaries of the given memories, oldest first. It stores nothing."""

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
    """A character was removed. There are no separate signals for the things that it had."""

    agent: str


@dataclass
class MemoriesConsolidated(Event):
    """Memories left a character's active set, and these summaries took their place.

    If a summary has `metadata.draft` set to true, its finished text comes later, in
    `memory_updated`.
    """

    agent: str
    summaries: list[Memory]
