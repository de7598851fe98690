"""Campaign archive"""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from folkmind_protocol import limits
from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import WHOLE, Count, JsonMap, Message, Name, Number


def _rooted(path: str) -> str:
    root, *steps = path.split(".")
    if root not in ("state", "delta") or not steps or not all(steps):
        raise ValueError(
            f"should be keys joined by dots after state or delta, like state.world.gold: {path!r}"
        )
    return path


Turn = Annotated[int, Field(strict=True, ge=0, le=2**53), WHOLE]
TokenBudget = Annotated[int, Field(strict=True, ge=0, le=10_000_000), WHOLE]
_Bytes = Annotated[int, Field(strict=True, ge=0, le=2**53), WHOLE]
_Size = Annotated[int, Field(strict=True, ge=0, le=1000), WHOLE]
_PositiveSize = Annotated[int, Field(strict=True, ge=1, le=1000), WHOLE]
_Worth = Annotated[Number, Field(ge=-1e15, le=1e15)]
_Path = Annotated[Name, AfterValidator(_rooted)]
_Paths = Annotated[list[_Path], Field(max_length=16)]


class ArchiveSettings(Message):
    """How much the archive holds, and where it looks. Loading a slot keeps these."""

    max_states: _Size = Field(default=6, description="The latest turns that are held in full.")
    max_deltas: _Size = Field(default=10, description="The turns before those, held as deltas.")
    summary_interval: _PositiveSize = Field(default=10, description="Turns in a new summary.")
    max_summaries: _PositiveSize = Field(default=10, description="Beyond this, summaries merge.")
    max_summary_events: _PositiveSize = Field(default=12, description="Events in one summary.")
    max_characters: _Size = Field(default=32, description="Characters whose status is held.")
    max_size_bytes: _Bytes = Field(
        default=50_000_000, description="Beyond this size, the archive compacts itself."
    )
    context_events: _Size = Field(default=12, description="Events in `get_context_for_prompt`.")
    inject_interval: _PositiveSize = Field(
        default=1, description="`get_context_for_prompt` answers on multiples of this turn."
    )
    event_paths: _Paths = Field(
        default=["delta.recent_events"], description="Where a turn's events are."
    )
    flag_paths: _Paths = Field(
        default=["delta.flags_added"], description="Where a turn's flagged events are."
    )
    character_paths: _Paths = Field(
        default=["state.npc_locations"], description="Where the characters are."
    )
    character_fields: Annotated[list[Name], Field(max_length=16)] = Field(
        default=["morale", "fatigue", "position"],
        description="What a status shows. Without a `position`, it is made of `x`, `y` and `z`.",
    )
    number_paths: Annotated[dict[Name, _Path], Field(max_length=16)] = Field(
        default={"threat": "state.world.threat_level"},
        description="The name of each tracked number, and where it is.",
    )
    word_values: Annotated[dict[Name, _Worth], Field(max_length=limits.MAX_LABELS)] = Field(
        default={}, description="What words in place of a number are worth, for their trend."
    )


class ArchivedTurn(TypedDict):
    """A turn as it was recorded. `full_state` is null once only the delta is held."""

    turn_number: int
    full_state: dict[str, Any] | None
    state_delta: dict[str, Any]


class ArchivedEvent(TypedDict):
    """Something that happened `count` times, from `first_turn` to `last_turn`."""

    text: str
    first_turn: int
    last_turn: int
    count: int
    importance: float
    flagged: bool


class ArchiveInfo(TypedDict):
    """What the archive holds. `last_turn` is -1 before the first turn.

    `delta_turns` are held as deltas alone. `summaries` gives the first and last turn of each.
    """

    last_turn: int
    state_turns: list[int]
    delta_turns: list[int]
    summaries: list[list[int]]
    settings: dict[str, Any]


class Compaction(TypedDict):
    """The size after compacting. If that is not the size asked for, `reason` says why."""

    reached: bool
    size_bytes: int
    reason: str


class RecordTurn(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Archives a turn. Turns may be skipped; one that is not later than the last is refused."""

    turn_number: Turn
    full_state: JsonMap
    state_delta: JsonMap = Field(default_factory=dict)


class GetContextForPrompt(Operation, scope=Scope.READ, returns=str):
    """Returns the campaign as prompt text: major events, character status and trends.

    It is empty before the first summary, and on turns that `inject_interval` leaves out.
    """

    turn_number: Turn


class GetContextAdaptive(Operation, scope=Scope.READ, returns=str):
    """Returns the most important of the campaign that fits the budget, on any turn."""

    turn_number: Turn
    token_budget: TokenBudget = 1000


class InjectArchiveToPrompt(Operation, scope=Scope.READ, returns=str):
    """Returns the prompt, followed by what `get_context_for_prompt` gives, if anything."""

    turn_number: Turn
    prompt: Annotated[str, Field(strict=True)]


class GetArchivedEvents(Operation, scope=Scope.READ, returns=list[ArchivedEvent]):
    """Returns the campaign's most important events, oldest first, for a journal or a recap."""

    count: Count = 100


class GetArchivedTurn(Operation, scope=Scope.READ, returns=ArchivedTurn, bulk=True):
    """Returns a turn whose state or delta is still held."""

    turn_number: Turn


class GetArchiveInfo(Operation, scope=Scope.READ, returns=ArchiveInfo):
    """Returns which turns each tier holds, and the archive's settings."""


class GetArchiveSize(Operation, scope=Scope.READ, returns=int):
    """Returns the bytes that the archive holds, counted as compact JSON."""


class CompactArchive(Operation, scope=Scope.WRITE, returns=Compaction, quota_exempt=True):
    """Drops the least needed detail until the archive is this small.

    Important events, the status of characters and the tracked numbers always stay.
    """

    max_size_bytes: _Bytes


class ArchiveToDict(Operation, scope=Scope.READ, returns=dict[str, Any], bulk=True):
    """Returns all that the archive holds, safe in a JSON save."""


class ArchiveFromDict(Operation, scope=Scope.WRITE, bulk=True):
    """Replaces the archive with one from `archive_to_dict`. Nothing else in the world changes."""

    data: dict[str, Any]


class ConfigureArchive(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings and keeps the others. Smaller sizes apply at once."""

    settings: ArchiveSettings


@dataclass
class ArchiveCompressed(Event):
    """The archive wrote a summary (`reason` is "summary") or shed detail ("compaction")."""

    turn_number: int
    reason: str
    size_bytes: int
