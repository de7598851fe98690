"""Relationship scores as records, one for each pair."""

import json
from typing import Annotated

from pydantic import AfterValidator, Field

from folkmind.world.character import Character
from folkmind.world.records import WORLD, Kind, pair_key
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState
from folkmind_protocol.operations.relationships import (
    RELATIONSHIP_DEFAULT,
    RELATIONSHIP_MAX,
    RELATIONSHIP_MIN,
)
from folkmind_protocol.values import Integer


def _sorted_pair(key: str) -> str:
    match json.loads(key) if key.startswith('["') else None:
        case [str(first), str(second)] if first < second and key == pair_key(first, second):
            return key
    raise ValueError('should be two names in sorted order, such as ["Mara", "Tom"]')


_Score = Annotated[Integer, Field(ge=RELATIONSHIP_MIN, le=RELATIONSHIP_MAX)]
_SortedPair = Annotated[str, AfterValidator(_sorted_pair)]

RELATIONSHIP: Kind[int] = Kind("relationship", WORLD, _Score, _SortedPair)


def relationship_key(agent1: str, agent2: str) -> str:
    return pair_key(*sorted((agent1, agent2)))


def score_of(state: WorldState, agent1: str, agent2: str) -> int:
    score = state.records.get(RELATIONSHIP, relationship_key(agent1, agent2))
    return RELATIONSHIP_DEFAULT if score is None else score


def forget_scores(state: WorldState, agent: str) -> bool:
    pairs = state.records.keys_with(RELATIONSHIP, agent)
    for key in pairs:
        state.records.put(RELATIONSHIP, key, None)
    return bool(pairs)


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    def renamed(key: str) -> str:
        return relationship_key(*map(renaming.name, json.loads(key)))

    renaming.rewrite(state.records, RELATIONSHIP, renamed)
