"""Relationships"""

from dataclasses import dataclass

from typing_extensions import TypedDict

from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import Integer, Name

RELATIONSHIP_MIN = 0
RELATIONSHIP_MAX = 100
RELATIONSHIP_DEFAULT = 50


class Relationship(TypedDict):
    """The relationship score of two characters. Their names are in sorted order."""

    agent1: str
    agent2: str
    score: int


class RelationshipHistory(TypedDict):
    """The score of two characters, the number of their shared memories, and the five newest."""

    current_score: int
    status: str
    interaction_count: int
    recent_interactions: list[Memory]


class GetRelationshipScore(
    Operation, scope=Scope.READ, returns=int, fallback=RELATIONSHIP_DEFAULT, hot=True
):
    """Returns the relationship score of two characters, from 0 to 100.

    It starts at 50, and is the same in both directions.
    """

    agent1: Name
    agent2: Name


class UpdateRelationship(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Changes the score of two characters. It stays between 0 and 100.

    If it changes by 5 points or more, both characters get a memory of that.
    """

    agent1: Name
    agent2: Name
    change: Integer


class RecordRelationshipEvent(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Gives both characters the memory of a change, but does not change their score."""

    agent1: Name
    agent2: Name
    change: Integer
    new_score: Integer


class GetRelationshipStatus(Operation, scope=Scope.READ, returns=str, hot=True):
    """Returns the name for a relationship score.

    From 90 it is "best friend", from 75 "close friend", from 60 "friend", from 45 "acquaintance",
    from 30 "neutral", from 15 "unfriendly", and below that "hostile".
    """

    score: Integer


class GetRelationshipHistory(
    Operation,
    scope=Scope.READ,
    returns=RelationshipHistory,
    fallback=RelationshipHistory(
        current_score=RELATIONSHIP_DEFAULT,
        status="acquaintance",
        interaction_count=0,
        recent_interactions=[],
    ),
):
    """Returns two characters' score and status, and what the first remembers of the second."""

    agent1: Name
    agent2: Name


class ListRelationships(Operation, scope=Scope.READ, returns=list[Relationship]):
    """Returns every pair of characters whose score has been set, sorted by name."""


@dataclass
class RelationshipUpdated(Event):
    """The relationship score of two characters was updated."""

    agent1: str
    agent2: str
    score: int
