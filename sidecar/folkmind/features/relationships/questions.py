"""The hot reads of a watched character's scores, and of the names for scores."""

import json

from folkmind.features.relationships.records import RELATIONSHIP
from folkmind.world.questions import ANY, Question, Questions
from folkmind.world.state import WorldState
from folkmind_protocol.operations import relationships as messages


def about(state: WorldState, agent: str) -> Questions:
    for pair in ([agent, ANY], *map(json.loads, state.records.keys_with(RELATIONSHIP, agent))):
        yield Question(messages.GetRelationshipScore, tuple(pair))
        yield Question(messages.GetRelationshipScore, tuple(reversed(pair)))


def of_world(state: WorldState) -> Questions:
    for score in range(messages.RELATIONSHIP_MIN, messages.RELATIONSHIP_MAX + 1):
        yield Question(messages.GetRelationshipStatus, (score,))
