"""Feelings"""

from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import Count, Label, Message, Name, Number, Text

FEELING_MIN = -100.0
FEELING_MAX = 100.0
MAX_AXES = 32

Level = Annotated[Number, Field(ge=FEELING_MIN, le=FEELING_MAX)]
Effects = Annotated[dict[Name, Number], Field(max_length=MAX_AXES)]


class FeelingAxis(Message):
    """One kind of feeling toward somebody, such as trust. Its values are between -100 and 100."""

    baseline: Level = Field(default=0.0, description="What a character feels toward a stranger.")
    minimum: Level = Field(default=FEELING_MIN, description="The lowest value.")
    maximum: Level = Field(default=FEELING_MAX, description="The highest value.")
    half_life_hours: Annotated[Number, Field(ge=0, le=1e9)] = Field(
        default=0.0,
        description="The time in which a feeling fades halfway to the baseline. 0 means never.",
    )

    @model_validator(mode="after")
    def _baseline_is_in_range(self) -> Self:
        if not self.minimum <= self.baseline <= self.maximum:
            raise ValueError(
                f"has the baseline {self.baseline:g}, which is not between its minimum"
                f" {self.minimum:g} and its maximum {self.maximum:g}"
            )
        return self


FeelingAxes = Annotated[dict[Name, FeelingAxis], Field(max_length=MAX_AXES)]


class FeelingChange(TypedDict):
    """A change in a feeling.

    `change` is the amount that was applied, and `remaining` is what is left of it after fading. If
    an event caused the change, `reason` is the text of the event's memory. It is empty after that
    memory is forgotten.
    """

    axis: str
    change: float
    remaining: float
    reason: str
    memory_id: str
    timestamp: int


class Feelings(TypedDict):
    """The value on each axis, and the reasons for it.

    The reasons are the changes that count most in those values now. The one that counts most is
    first.
    """

    axes: dict[str, float]
    reasons: list[FeelingChange]


class AdjustFeeling(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Changes what `agent` feels toward `other`. The value stays within the axis's range.

    What `other` feels does not change. If one of the memories of `agent` caused the change, give
    its id as `memory_id`.
    """

    agent: Name
    other: Name
    axis: Name
    change: Number
    reason: Text = ""
    memory_id: Label = ""


class GetFeelings(
    Operation,
    scope=Scope.READ,
    returns=Feelings,
    hot=True,
    fallback=Feelings(
        axes={"trust": 0.0, "affection": 0.0, "fear": 0.0, "respect": 0.0}, reasons=[]
    ),
):
    """Returns what a character feels toward another now, and why.

    For each axis, the reasons are the five rises and the five falls that count most now.
    """

    agent: Name
    other: Name


class GetFeeling(Operation, scope=Scope.READ, returns=float, hot=True):
    """Returns what a character feels toward another now, on one axis."""

    agent: Name
    other: Name
    axis: Name


class ListFeelings(Operation, scope=Scope.READ, returns=dict[str, dict[str, float]]):
    """Returns what a character feels now toward others, by name and then by axis.

    It lists everybody for whom the character has ever felt something.
    """

    agent: Name


class GetFeelingHistory(Operation, scope=Scope.READ, returns=list[FeelingChange]):
    """Returns the changes in what a character feels toward another, newest first."""

    agent: Name
    other: Name
    count: Count = 20


class DefineFeelingAxes(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Defines all the game's feeling axes. They replace trust, affection, fear and respect.

    It is safe to call this at every start. If you leave an axis out, the feelings on it are hidden,
    but not lost.
    """

    axes: FeelingAxes


@dataclass
class FeelingChanged(Event):
    """A character's feeling toward another changed by `change`, and is now `value`.

    Fading does not cause this event.
    """

    agent: str
    other: str
    axis: str
    value: float
    change: float
    reason: str
