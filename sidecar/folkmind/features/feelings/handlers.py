"""Directed feelings and their reasons."""

import heapq
from collections.abc import Iterator
from itertools import islice

from folkmind.features.feelings import records
from folkmind.features.feelings.history import change_of
from folkmind.memory.curves import Curve
from folkmind.memory.ranking import HOUR
from folkmind.social import feelings
from folkmind.social.feelings import Axis, Change
from folkmind.world.character import Character
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations import feelings as messages
from folkmind_protocol.validation import quoted


@handler
def adjust_feeling(state: WorldState, request: messages.AdjustFeeling) -> None:
    if request.agent == request.other:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"agent and other are both {quoted(request.agent)}. A feeling is toward somebody else.",
        )
    feelings.require_axis(records.axes_of(state), request.axis)
    character = state.editing(request.agent)
    if request.memory_id:
        character.editor.require(request.memory_id)
    if request.change:
        records.move_feeling(
            state,
            character,
            request.other,
            request.axis,
            request.change,
            memory_id=request.memory_id,
            reason=request.reason,
        )


@handler
def get_feeling(state: WorldState, request: messages.GetFeeling) -> float:
    axis = feelings.require_axis(records.axes_of(state), request.axis)
    character = state.reading(request.agent)
    names = records.names_of(state, character, request.other)
    return records.feeling(state, character, names, request.axis, axis)


@handler
def get_feelings(state: WorldState, request: messages.GetFeelings) -> messages.Feelings:
    character = state.reading(request.agent)
    return messages.Feelings(
        axes=records.feelings_toward(state, character, request.other),
        reasons=reasons_toward(state, character, request.other),
    )


def reasons_toward(
    state: WorldState, character: Character, other: str
) -> list[messages.FeelingChange]:
    """An effect that grew or shrank with a belief is one reason."""
    axes = records.axes_of(state)
    reasons: dict[object, messages.FeelingChange] = {}
    curves: dict[object, Curve] = {}
    for name in records.names_of(state, character, other):
        felt = records.attitude_of(character, name)["axes"]
        numbers = [number for axis in axes if axis in felt for number in felt[axis]["weightiest"]]
        for number in sorted(numbers, reverse=True):
            if not (change := change_of(character, name, number)):
                continue
            reason = _described(state, character, change)
            cause = change.get("cause"), change["memory_id"], change.get("story"), change["axis"]
            key, curve = (name, cause if "cause" in change else number), _fading(state, change)
            same = reasons.setdefault(key, reason)
            if same is not reason:
                curve = curves[key].plus(curve)
                same["change"] += reason["change"]
                same["remaining"] = state.follow(curve)
            curves[key] = curve
    return [reasons[key] for key in state.largest_first(curves)]


@handler
def list_feelings(state: WorldState, request: messages.ListFeelings) -> dict[str, dict[str, float]]:
    character = state.reading(request.agent)
    others = records.felt_toward(state, character)
    return {other: records.feelings_toward(state, character, other) for other in others}


@handler
def get_feeling_history(
    state: WorldState, request: messages.GetFeelingHistory
) -> list[messages.FeelingChange]:
    character = state.reading(request.agent)

    def newest_first(other: str) -> Iterator[Change]:
        numbers = range(records.attitude_of(character, other)["changes"])[::-1]
        return filter(None, (change_of(character, other, number) for number in numbers))

    histories = map(newest_first, records.names_of(state, character, request.other))
    changes = heapq.merge(*histories, key=lambda change: -change["at"])
    return [_described(state, character, change) for change in islice(changes, request.count)]


def _fading(state: WorldState, change: Change) -> Curve:
    axis = records.axis_of(state, change["axis"]) or Axis()
    return Curve(((change["amount"], change["at"]),), axis.half_life_hours * HOUR)


def _described(state: WorldState, character: Character, change: Change) -> messages.FeelingChange:
    return messages.FeelingChange(
        axis=change["axis"],
        change=change["amount"],
        remaining=state.follow(_fading(state, change)),
        reason=records.reason_for(state, character, change),
        memory_id=change["memory_id"],
        timestamp=int(change["at"] // 1),
    )


@handler
def define_feeling_axes(state: WorldState, request: messages.DefineFeelingAxes) -> None:
    axes = {name: axis.model_dump(exclude_defaults=True) for name, axis in request.axes.items()}
    state.records.put(records.AXES, "", axes)
