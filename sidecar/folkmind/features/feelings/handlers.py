"""Directed feelings and their reasons."""

from collections.abc import Iterable, Iterator
from itertools import islice

from folkmind.features.feelings.records import (
    ATTITUDE,
    AXES,
    attitude_of,
    axes_of,
    change_of,
    feelings_toward,
    move_feeling,
    reason_for,
)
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
    feelings.require_axis(axes_of(state), request.axis)
    character = state.editing(request.agent)
    if request.memory_id:
        character.editor.require(request.memory_id)
    if request.change:
        cause = request.reason, request.memory_id
        move_feeling(state, character, request.other, request.axis, request.change, *cause)


@handler
def get_feelings(state: WorldState, request: messages.GetFeelings) -> messages.Feelings:
    character, axes = state.reading(request.agent), axes_of(state)
    felt = attitude_of(character, request.other)["axes"]
    numbers = [number for name in axes if name in felt for number in felt[name]["weightiest"]]
    reasons = list(_described(state, character, request.other, sorted(numbers, reverse=True)))
    reasons.sort(key=lambda reason: -abs(reason["remaining"]))
    return messages.Feelings(
        axes=feelings_toward(state, request.agent, request.other), reasons=reasons
    )


@handler
def list_feelings(state: WorldState, request: messages.ListFeelings) -> dict[str, dict[str, float]]:
    others = sorted(other for other, _ in state.reading(request.agent).records.items(ATTITUDE))
    return {other: feelings_toward(state, request.agent, other) for other in others}


@handler
def get_feeling_history(
    state: WorldState, request: messages.GetFeelingHistory
) -> list[messages.FeelingChange]:
    character = state.reading(request.agent)
    numbers = range(attitude_of(character, request.other)["changes"])[::-1]
    return list(islice(_described(state, character, request.other, numbers), request.count))


def _described(
    state: WorldState, character: Character, other: str, numbers: Iterable[int]
) -> Iterator[messages.FeelingChange]:
    axes, now = axes_of(state), state.now

    def described(change: Change) -> messages.FeelingChange:
        return messages.FeelingChange(
            axis=change["axis"],
            change=change["amount"],
            remaining=feelings.remaining(change, axes.get(change["axis"], Axis()), now),
            reason=reason_for(character, change),
            memory_id=change["memory_id"],
            timestamp=int(change["at"] // 1),
        )

    return (described(change) for n in numbers if (change := change_of(character, other, n)))


@handler
def define_feeling_axes(state: WorldState, request: messages.DefineFeelingAxes) -> None:
    axes = {name: axis.model_dump(exclude_defaults=True) for name, axis in request.axes.items()}
    state.records.put(AXES, "", axes)
