"""What an archive holds. This is the stored format, and the schema that checks it."""

from dataclasses import dataclass, field
from typing import Annotated, Any, TypeAlias

from pydantic import Field
from pydantic_core import to_json
from typing_extensions import TypedDict

from folkmind_protocol.operations.archive import Turn
from folkmind_protocol.values import WHOLE, Flag, Fraction, Integer, JsonMap, Label, Number

MAX_READING = 1e100

_Count = Annotated[int, Field(strict=True, ge=1, le=2**53), WHOLE]
Reading: TypeAlias = Annotated[Number, Field(ge=-MAX_READING, le=MAX_READING)] | Label


class Snapshot(TypedDict):
    """A state or a delta. `size` saves measuring it again at every turn."""

    turn: Turn
    size: _Count
    value: JsonMap


class MajorEvent(TypedDict):
    """An event with its repeats: `count` times from `turn` to `last_turn`.

    `pattern` is shared by events that differ only in numbers. `given` is the game's own
    importance, and `jump` how sharply a tracked number moved on those turns, on average.
    """

    text: Label
    turn: Turn
    last_turn: Turn
    count: _Count
    pattern: Integer
    given: Fraction | None
    flagged: Flag
    jump: Fraction


class Summary(TypedDict):
    """`numbers` are the tracked numbers as they stood at its end."""

    first_turn: Turn
    last_turn: Turn
    events: list[MajorEvent]
    numbers: dict[Label, Reading]


class Status(TypedDict):
    """A character as of `turn`. Fields are pairs, since a store need not keep a map's order."""

    id: Label
    name: Label
    turn: Turn
    fields: list[Annotated[list[Label], Field(min_length=2, max_length=2)]]


class Track(TypedDict):
    """A tracked number. `pace` is its usual change in a turn, once there has been one."""

    start: Reading
    now: Reading
    pace: Annotated[Number, Field(ge=0, le=2 * MAX_READING)] | None


class Present(TypedDict):
    """All that changes with each turn.

    `draft` gathers the turns since the last summary. `patterns` pairs each pattern of event with
    how often it was seen, the latest last.
    """

    turn: Turn
    draft: Summary | None
    characters: list[Status]
    numbers: dict[Label, Track]
    patterns: list[Annotated[list[_Count], Field(min_length=2, max_length=2)]]


@dataclass
class Archive:
    """Lists are oldest first. They may be changed, but what is in them is only ever replaced."""

    states: list[Snapshot] = field(default_factory=list)
    deltas: list[Snapshot] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)
    present: Present | None = None

    @property
    def last_turn(self) -> int:
        return self.present["turn"] if self.present else -1

    @property
    def periods(self) -> list[Summary]:
        """The summaries, and then the draft of the next."""
        draft = self.present and self.present["draft"]
        return [*self.summaries, draft] if draft else self.summaries

    @property
    def size(self) -> int:
        rest = [*self.summaries, self.present] if self.present else self.summaries
        held = sum(snapshot["size"] for snapshot in self.states + self.deltas)
        return held + sum(len(to_json(part)) for part in rest)


def snapshot(turn: int, value: dict[str, Any]) -> Snapshot:
    frame = len(f'{{"turn":{turn},"size":1000,"value":}}')
    return Snapshot(turn=turn, size=frame + len(to_json(value)), value=value)
