"""Feelings as records. Each character keeps its own, so nothing here grows with the village."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Json

from folkmind.features.memories.origins import LINK, account_of
from folkmind.memory.entries import gist
from folkmind.memory.table import MemoryTable
from folkmind.social import feelings, knowledge
from folkmind.social.feelings import DEFAULT_AXES, INDIFFERENCE, TRUST, Attitude, Axis, Change
from folkmind.world.character import Character
from folkmind.world.records import AGENT, SETUP, Kind, pair_key
from folkmind.world.secrecy import SecretDetail
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.feelings import FeelingAxes, FeelingChanged
from folkmind_protocol.values import Name


def _has_secret_cause(table: MemoryTable, key: str, change: Change) -> bool:
    return change.get("secret", False) or table.is_secret(change["memory_id"])


AXES: Kind[dict[str, dict[str, Any]]] = Kind("feeling_axes", SETUP, FeelingAxes)
ATTITUDE: Kind[Attitude] = Kind("attitude", AGENT, Attitude, Name)
CHANGE: Kind[Change] = Kind(
    "feeling_change", AGENT, Change, Annotated[tuple[Name, Name], Json], _has_secret_cause
)


def axes_of(state: WorldState) -> Mapping[str, Axis]:
    defined = state.records.get(AXES)
    if defined is None:
        return DEFAULT_AXES
    return {name: Axis(**fields) for name, fields in defined.items()}


def attitude_of(character: Character, other: str) -> Attitude:
    return character.records.get(ATTITUDE, other) or INDIFFERENCE


def change_of(character: Character, other: str, number: int) -> Change | None:
    return character.records.get(CHANGE, pair_key(other, str(number)))


def feelings_toward(state: WorldState, agent: str, other: str) -> dict[str, float]:
    """The present value on each axis, in the game's order of axes."""
    attitude, now = attitude_of(state.reading(agent), other), state.now
    return {name: feelings.value(attitude, name, ax, now) for name, ax in axes_of(state).items()}


def trust_in(state: WorldState, character: Character, other: str) -> float:
    """Neutral in a game that has no such axis."""
    axis = axes_of(state).get(TRUST)
    return feelings.value(attitude_of(character, other), TRUST, axis, state.now) if axis else 0.0


def reason_for(character: Character, change: Change) -> str:
    memory = character.table.get(change["memory_id"])
    if change["reason"] or memory is None:
        return change["reason"]
    link = account_of(character, memory).link
    return gist(memory) if change.get("story", link["story"]) == link["story"] else ""


def move_feeling(
    state: WorldState,
    character: Character,
    other: str,
    name: str,
    amount: float,
    reason: str,
    memory_id: str,
) -> None:
    character = character.whole  # The event also goes to callers who may read its reason.
    axis, attitude, now = axes_of(state)[name], attitude_of(character, other), state.now
    before = feelings.value(attitude, name, axis, now)
    after = axis.clamped(before + amount)
    applied = amount if after == before + amount else after - before
    change = Change(axis=name, amount=applied, at=now, reason=reason, memory_id=memory_id)
    link = None if reason else character.records.get(LINK, memory_id)
    if link and not link.get("forgotten") and not knowledge.is_own(link, "lied"):
        change["story"] = link["story"]
    key = pair_key(other, str(attitude["changes"]))
    character.records.put(CHANGE, key, change)
    attitude = feelings.moved(attitude, axis, change, lambda n: change_of(character, other, n))
    character.records.put(ATTITUDE, other, attitude)
    if applied:
        why = reason_for(character, change)
        if _has_secret_cause(character.table, key, change):
            why = SecretDetail(why)  # The value is public, and a display must follow it.
        state.events.append(FeelingChanged(character.name, other, name, after, applied, why))


def shift_feelings(state: WorldState, characters: list[Character], seconds: int) -> None:
    for records in (character.records for character in characters):
        for key, change in list(records.items(CHANGE)):
            shifted: Change = {**change, "at": change["at"] + seconds}
            records.put(CHANGE, key, shifted)
        for other, attitude in list(records.items(ATTITUDE)):
            axes = attitude["axes"].copy()
            for name, feeling in axes.items():
                axes[name] = {**feeling, "at": feeling["at"] + seconds}
            records.put(ATTITUDE, other, Attitude(axes=axes, changes=attitude["changes"]))


def keep_causes_secret(character: Character, forgotten: list[Memory]) -> None:
    if secret_ids := {memory.id for memory in forgotten if memory.secret}:
        for key, change in list(character.records.items(CHANGE)):
            if change["memory_id"] in secret_ids:
                marked: Change = {**change, "secret": True}
                character.records.put(CHANGE, key, marked)
