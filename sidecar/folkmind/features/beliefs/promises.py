"""Raises `belief_due`. What is awaited is kept with the world, so that the clock loads nobody."""

import json
from typing import Annotated

from pydantic import Json

from folkmind.features.beliefs.mind import Topic, as_it_stands, concluded
from folkmind.features.beliefs.records import Conclusion
from folkmind.social.beliefs import Verdict, value_key
from folkmind.social.feelings import Moment
from folkmind.world.records import WORLD, Kind, pair_key
from folkmind.world.secrecy import SecretText
from folkmind.world.state import WorldState
from folkmind_protocol.operations.beliefs import BeliefDue
from folkmind_protocol.values import Name

_Key = Annotated[tuple[Name, Annotated[tuple[Name, Name], Json]], Json]

# By character and topic.
AWAITED: Kind[list[Conclusion]] = Kind("promises", WORLD, list[Conclusion], _Key)
# None of them is due before this.
NEXT_DUE: Kind[float] = Kind("next_due", WORLD, Moment)
KINDS = (AWAITED, NEXT_DUE)


def follow(
    state: WorldState, agent: str, topic: Topic, verdicts: list[Verdict], before: list[Conclusion]
) -> None:
    key = pair_key(agent, pair_key(*topic))
    held = [
        concluded(verdict)
        for verdict in verdicts
        if verdict.status == "held"
        and verdict.claim.fact["due"] is not None
        # What the Fox promised is due once, and not again as Wren's promise.
        and verdict.claim.fact["subject"] == topic[0]
    ]
    awaited = state.records.get(AWAITED, key) or []
    known = {_promise(each) for each in before if each["status"] == "held"}
    still = {_promise(each) for each in awaited}
    awaited = [
        each
        for each in held
        if _promise(each) in still or (_promise(each) not in known and _due(each) > state.now)
    ]
    state.records.put(AWAITED, key, awaited or None)
    if awaited:
        earliest = state.records.get(NEXT_DUE)
        dues = [*map(_due, awaited), *([] if earliest is None else [earliest])]
        state.records.put(NEXT_DUE, "", min(dues))


def next_due(state: WorldState) -> float | None:
    return state.records.get(NEXT_DUE)


def raise_due(state: WorldState) -> None:
    earliest = next_due(state)
    if earliest is None or (now := state.now) < earliest:
        return
    reached, later = [], []
    for key, awaited in list(state.records.items(AWAITED)):
        reached += [(_due(each), key, each) for each in awaited if _due(each) <= now]
        remaining = [each for each in awaited if _due(each) > now]
        state.records.put(AWAITED, key, remaining or None)
        later += remaining
    state.records.put(NEXT_DUE, "", min(map(_due, later), default=None))
    for _, key, conclusion in sorted(reached, key=lambda each: each[:2]):
        agent, topic = json.loads(key)
        belief = as_it_stands(state, tuple(json.loads(topic)), conclusion)
        if conclusion.get("secret"):
            belief["memory_id"] = SecretText(belief["memory_id"])
        if belief["status"] == "held":
            state.events.append(BeliefDue(agent, belief))


def forget_all(state: WorldState, agent: str) -> bool:
    for key in state.records.keys_with(AWAITED, agent):
        state.records.put(AWAITED, key, None)
    return False


def _due(conclusion: Conclusion) -> float:
    assert conclusion["due"] is not None
    return conclusion["due"]


def _promise(conclusion: Conclusion) -> object:
    return value_key(conclusion["value"]), conclusion["negated"], conclusion["due"]
