"""Knowledge"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol import limits
from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory, NewMemories, NewMemory
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.operations.feelings import FEELING_MAX, Effects, Level
from folkmind_protocol.values import Count, Flag, Fraction, Label, Message, Name, Number

# What one call may hand out: characters times memories.
MAX_COPIES = 100_000
MAX_COPIED_BYTES = 64 * limits.MIB

Agents = Annotated[list[Name], Field(max_length=limits.MAX_COUNT)]


class GossipSettings(Message):
    """How rumours spread. Loading a slot does not change these settings."""

    hop_confidence: Fraction = Field(
        default=0.8,
        description="The part of the confidence that is left after one telling, at neutral trust.",
    )
    secret_trust: Level = Field(
        default=FEELING_MAX,
        description="Gossip tells a secret only if the speaker's trust in the listener is above"
        " this. 100 means never.",
    )
    min_importance: Fraction = Field(
        default=0.2, description="Gossip leaves out memories that are less important than this."
    )
    min_confidence: Fraction = Field(
        default=0.2,
        description="Gossip leaves out memories that the speaker believes less than this.",
    )
    blame: Annotated[Number, Field(ge=0, le=2 * FEELING_MAX)] = Field(
        default=30.0,
        description="How much less a character trusts the origin of a story that it refutes.",
    )
    minor_news_hours: Annotated[Number, Field(ge=0, le=1e9)] = Field(
        default=0.0,
        description="A memory with an importance below 0.7 is not gossiped once it is older than"
        " this. 0 is no limit.",
    )


class Reputation(TypedDict):
    """What a group feels toward somebody: `axes` has the average of its `members`.

    `with_reason` counts the members that have any reason to feel something. The others count in the
    average too.
    """

    axes: dict[str, float]
    members: int
    with_reason: int


class TraceStep(TypedDict):
    """One character that a memory passed through: when it learned the memory, and how sure it was.

    In the last step, `how` is "witnessed", "authored", "lore" or "lied". In all other steps it is
    "heard".
    """

    agent: str
    how: str
    timestamp: int
    confidence: float
    forgotten: bool


class RecordEvent(Operation, scope=Scope.WRITE, call=Call.QUEUED, returns=str, in_play=True):
    """Gives a memory to the witnesses, and to nobody else. Returns the memory's id.

    Each witness knows it first-hand, and all have the same id for it.

    `effects` gives, for each axis, a change in the feelings toward `actor`. A character feels
    them as far as it believes the event, and never twice. Recording the same id and `facts` again
    makes the sighting new.
    """

    memory: NewMemory
    witnesses: Agents
    actor: Label = ""
    effects: Effects = Field(default_factory=dict)


class Tell(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Passes a memory to the listener, even a secret one.

    The listener's copy names who told it, and has a lower confidence. A listener that already has
    the memory becomes more sure in only two cases: the new report is independent of what it heard
    before, or the report comes from nearer the origin.
    """

    speaker: Name
    listener: Name
    id: Name


class TellLie(Operation, scope=Scope.WRITE, call=Call.QUEUED, returns=str, in_play=True):
    """Tells the listener a lie, and returns its id. To the listener it is like any other rumour.

    The speaker gets no memory of the lie, and never starts to believe it. To tell the same lie
    again, give the same id and content. `actor` and `effects` work as in `record_event`.
    """

    speaker: Name
    listener: Name
    memory: NewMemory
    actor: Label = ""
    effects: Effects = Field(default_factory=dict)


class Gossip(Operation, scope=Scope.WRITE, call=Call.QUEUED, returns=list[str], in_play=True):
    """Tells up to `count` memories that are new to the listener, and returns their ids, best first.

    The speaker prefers memories that are important and recent, that it believes, and that are about
    somebody whom the listener knows. In GDScript, only the `async` version returns the ids. With
    both versions, `memory_told` reports each memory.
    """

    speaker: Name
    listener: Name
    count: Count = 1


class GossipMany(
    Operation,
    scope=Scope.WRITE,
    call=Call.QUEUED,
    returns=int,
    bulk=True,
    lengthy=True,
    in_play=True,
):
    """Does one `gossip` for each pair of a speaker and a listener, in order and as one write.

    Use it to skip time. It raises `gossip_progressed` while it works, and returns how many memories
    were told.
    """

    pairs: Annotated[list[tuple[Name, Name]], Field(max_length=MAX_COPIES)]
    count: Count = 1


class Refute(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Makes a character find out that a memory is false. The memory stays, marked as `refuted`.

    The character stops believing it, gets back what is left of its effects, and trusts its origin
    less. `tell` and `gossip` then spread the correction.
    """

    agent: Name
    id: Name


class Forgive(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Gives back what is left of a memory's effects on a character's feelings, for good.

    The character keeps the memory and still believes it. For a refuted memory, this gives back the
    trust that its origin lost.
    """

    agent: Name
    id: Name


class Knows(Operation, scope=Scope.READ, returns=bool, hot=True):
    """Returns whether a character has a memory with this id.

    The memory can be seen or heard, and active or not.
    """

    agent: Name
    id: Name


class WhoKnows(Operation, scope=Scope.READ, returns=list[str]):
    """Returns the names of the characters that have a memory with this id, sorted."""

    id: Name


class TraceMemory(Operation, scope=Scope.READ, returns=list[TraceStep]):
    """Returns how a memory reached a character.

    The list starts with that character, goes through each teller, and ends at the origin.
    """

    agent: Name
    id: Name


class IsLie(Operation, scope=Scope.READ, returns=bool):
    """Returns whether a character's memory started with `tell_lie`.

    The character itself does not know this.
    """

    agent: Name
    id: Name


class ConfigureGossip(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings of `tell` and `gossip`, and keeps the others."""

    settings: GossipSettings


class DefineGroup(Operation, scope=Scope.WRITE, call=Call.QUEUED, lengthy=True):
    """Defines a group and its lore, which is the memories that all its members have.

    It is safe to call this at every start. The `members` join once in each playthrough, so a member
    that has left does not join again. Lore is added and reworded in the same way as in
    `define_memories`.

    With `replace`, the group's other lore is removed, and new games start with only these
    members.
    """

    group: Name
    lore: NewMemories
    members: Agents = Field(default_factory=list)
    replace: Flag = False


class JoinGroup(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Makes a character a member of a group for this playthrough.

    It learns the group's lore, and also any lore that is added later.
    """

    agent: Name
    group: Name


class LeaveGroup(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Takes a character out of a group. It forgets the group's lore, unless `keep_lore` is true."""

    agent: Name
    group: Name
    keep_lore: Flag = False


class ListGroups(Operation, scope=Scope.READ, returns=list[str]):
    """Returns the groups that a character is in, sorted."""

    agent: Name


class ListGroupMembers(Operation, scope=Scope.READ, returns=list[str]):
    """Returns the names of a group's members, sorted."""

    group: Name


class GetReputation(Operation, scope=Scope.READ, returns=Reputation):
    """Returns what the members of a group feel toward `other`, who is not counted as a member."""

    group: Name
    other: Name


@dataclass
class EventRecorded(Event):
    """These characters witnessed an event. Those that had already seen it are not listed."""

    memory: Memory
    witnesses: list[str]


@dataclass
class MemoryTold(Event):
    """A speaker told a listener something, through `tell`, `gossip` or `tell_lie`.

    `outcome` is "learned", "confirmed", "known" or
    "refuted". `memory` is the listener's copy.
    """

    speaker: str
    listener: str
    memory: Memory
    outcome: str


@dataclass
class MemoryRefuted(Event):
    """A character found out that a memory is false. `blamed` is the story's origin, or empty."""

    agent: str
    id: str
    blamed: str


@dataclass
class GossipProgressed(Event):
    """This client's `gossip_many` has done so many of its pairs. They are stored at the end."""

    done: int
    total: int


@dataclass
class GroupJoined(Event):
    """A character became a member of a group."""

    agent: str
    group: str


@dataclass
class GroupLeft(Event):
    """A character is no longer a member of a group."""

    agent: str
    group: str
