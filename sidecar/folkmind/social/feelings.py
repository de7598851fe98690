"""What one character feels toward another: how it moves, fades and is explained."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, NamedTuple, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from folkmind.memory.ranking import HOUR
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.feelings import FEELING_MAX, FEELING_MIN
from folkmind_protocol.validation import quoted, suggestion
from folkmind_protocol.values import Flag, Integer, Label, Name, Number, Text

TRUST = "trust"
_REASONS_EACH_WAY = 5
# What rounding leaves when a change is given back.
_NOTHING = 1e-9
_SPAN = FEELING_MAX - FEELING_MIN

_Distance = Annotated[Number, Field(ge=-_SPAN, le=_SPAN)]
# Wider than `Seconds`, since a switch of clocks may shift it past their limit.
Moment = Annotated[Number, Field(ge=-1e15, le=1e15)]


class Axis(NamedTuple):
    baseline: float = 0.0
    minimum: float = FEELING_MIN
    maximum: float = FEELING_MAX
    half_life_hours: float = 0.0

    def faded(self, amount: float, since: float, now: float) -> float:
        if not self.half_life_hours or now <= since:
            return amount
        return amount * float(0.5 ** ((now - since) / (self.half_life_hours * HOUR)))

    def clamped(self, value: float) -> float:
        return max(self.minimum, min(self.maximum, value))


DEFAULT_AXES = {TRUST: Axis(), "affection": Axis(), "fear": Axis(minimum=0.0), "respect": Axis()}


class Change(TypedDict):
    """With no `reason`, the memory's own text is the reason, so that it goes when that does.

    `story` tells that memory from a later one with the same id. `secret` is set when a secret
    memory is forgotten, so that what it caused stays hidden. `cause` marks the effect of an event,
    and the blame for a refuted one. Such a change is `undone` once it has been given back, and so
    is the change that gives it back.
    """

    axis: Name
    amount: _Distance
    at: Moment
    reason: Text
    memory_id: Label
    story: NotRequired[Name]
    secret: NotRequired[Flag]
    cause: NotRequired[Literal["effect", "blame"]]
    undone: NotRequired[Flag]


class Feeling(TypedDict):
    """One axis: how far from the baseline it was `at` a time, and its largest changes."""

    offset: _Distance
    at: Moment
    weightiest: list[Integer]


class Attitude(TypedDict):
    """All that is felt toward one other. Its `changes` are numbered from 0 and kept apart."""

    axes: dict[Name, Feeling]
    changes: Annotated[Integer, Field(ge=0)]


INDIFFERENCE = Attitude(axes={}, changes=0)


def require_axis(axes: Mapping[str, Axis], name: str) -> Axis:
    if name not in axes:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"There is no feeling axis {quoted(name)}{suggestion(name, axes)}. The axes are"
            f" {quoted(list(axes))}; define_feeling_axes declares others.",
        )
    return axes[name]


def value(attitude: Attitude, name: str, axis: Axis, now: float) -> float:
    feeling = attitude["axes"].get(name)
    if feeling is None:
        return axis.baseline
    return axis.clamped(axis.baseline + axis.faded(feeling["offset"], feeling["at"], now))


def remaining(change: Change, axis: Axis, now: float) -> float:
    return axis.faded(change["amount"], change["at"], now)


def moved(
    attitude: Attitude, axis: Axis, change: Change, earlier: Callable[[int], Change | None]
) -> Attitude:
    """The attitude after its next change, whose amount must keep it within the axis's range."""
    name, now = change["axis"], change["at"]
    feeling = attitude["axes"].get(name)
    # The changes of one axis all fade at one rate, so one that drops out here cannot come back.
    numbers: Iterable[int] = feeling["weightiest"] if feeling else []
    if change.get("undone") and len(list(numbers)) >= _REASONS_EACH_WAY:
        numbers = range(attitude["changes"])  # Unless a larger one has been given back.
    changes = {number: earlier(number) for number in numbers} | {attitude["changes"]: change}
    weights = {
        number: remaining(each, axis, now)
        for number, each in changes.items()
        if each and each["axis"] == name and not each.get("undone")
    }
    ranked = sorted(weights, key=lambda number: (abs(weights[number]), number), reverse=True)
    rises = [number for number in ranked if weights[number] > 0]
    falls = [number for number in ranked if weights[number] < 0]
    offset = axis.clamped(value(attitude, name, axis, now) + change["amount"]) - axis.baseline
    after = Feeling(
        offset=offset if abs(offset) > _NOTHING else 0.0,
        at=now,
        weightiest=rises[:_REASONS_EACH_WAY] + falls[:_REASONS_EACH_WAY],
    )
    return Attitude(axes=attitude["axes"] | {name: after}, changes=attitude["changes"] + 1)
