"""Relationship scores and their history."""

import json

from folkmind.features.relationships.records import RELATIONSHIP, relationship_key, score_of
from folkmind.memory import ranking
from folkmind.social import relationships
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.operations import relationships as messages

_RECENT_INTERACTIONS = 5


@handler
def get_relationship_score(state: WorldState, request: messages.GetRelationshipScore) -> int:
    return score_of(state, request.agent1, request.agent2)


@handler
def update_relationship(state: WorldState, request: messages.UpdateRelationship) -> None:
    pair = request.agent1, request.agent2
    relationships.require_two(*pair)
    before = score_of(state, *pair)
    after = relationships.moved(before, request.change)
    if abs(after - before) >= relationships.MEMORABLE_CHANGE:
        _remember_change(state, pair, after - before, after)
    state.records.put(RELATIONSHIP, relationship_key(*pair), after)
    state.events.append(messages.RelationshipUpdated(*pair, after))


@handler
def record_relationship_event(state: WorldState, request: messages.RecordRelationshipEvent) -> None:
    pair = request.agent1, request.agent2
    relationships.require_two(*pair)
    _remember_change(state, pair, request.change, request.new_score)


def _remember_change(state: WorldState, pair: tuple[str, str], change: int, score: int) -> None:
    both = state.editing_all(list(pair))
    memory_id = state.mint_id(lambda taken: any(each.uses_id(taken) for each in both))
    now = state.now
    memory = relationships.change_memory(memory_id, now, pair, change, score)
    for character in both:
        character.editor.add([memory], now, state.settings.memory_limit)


@handler
def get_relationship_status(state: WorldState, request: messages.GetRelationshipStatus) -> str:
    return relationships.status(request.score)


@handler
def get_relationship_history(
    state: WorldState, request: messages.GetRelationshipHistory
) -> messages.RelationshipHistory:
    table = state.reading(request.agent1).table
    # A summary would count its sources a second time.
    rows = table.without_summaries(table.labelled("participant", request.agent2))
    recent = table.at(ranking.newest(table, rows, _RECENT_INTERACTIONS))
    score = score_of(state, request.agent1, request.agent2)
    return messages.RelationshipHistory(
        current_score=score,
        status=relationships.status(score),
        interaction_count=len(rows),
        recent_interactions=state.retrieve(request.agent1, recent),
    )


@handler
def list_relationships(
    state: WorldState, request: messages.ListRelationships
) -> list[messages.Relationship]:
    pairs = sorted((json.loads(key), score) for key, score in state.records.items(RELATIONSHIP))
    return [messages.Relationship(agent1=a, agent2=b, score=score) for (a, b), score in pairs]
