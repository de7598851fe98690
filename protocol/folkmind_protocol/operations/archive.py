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
    """How much the archive keeps, and where it finds things in a turn's data.

    Loading a slot does not change these settings.
    """

    max_states: _Size = Field(
        default=6, description="How many of the latest turns are kept in full."
    )
    max_deltas: _Size = Field(
        default=10, description="How many turns before those are kept as deltas."
    )
    summary_interval: _PositiveSize = Field(
        default=10, description="How many turns a new summary covers."
    )
    max_summaries: _PositiveSize = Field(
        default=10, description="If there are more summaries than this, some are merged."
    )
    max_summary_events: _PositiveSize = Field(
        default=12, description="The most events in one summary."
    )
    max_characters: _Size = Field(
        default=32, description="The most characters whose status is kept."
    )
    max_size_bytes: _Bytes = Field(
        default=50_000_000, description="Above this size, the archive removes details by itself."
    )
    context_events: _Size = Field(
        default=12, description="The most events in `get_context_for_prompt`."
    )
    inject_interval: _PositiveSize = Field(
        default=1,
        description="`get_context_for_prompt` gives text when the turn is a multiple of this.",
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
        description="The fields of a status. A missing `position` is made from `x`, `y` and `z`.",
    )
    number_paths: Annotated[dict[Name, _Path], Field(max_length=16)] = Field(
        default={"threat": "state.world.threat_level"},
        description="The name of each tracked number, and where it is.",
    )
    word_values: Annotated[dict[Name, _Worth], Field(max_length=limits.MAX_LABELS)] = Field(
        default={},
        description="The number that each word stands for, so that words can have a trend.",
    )


class ArchivedTurn(TypedDict):
    """A turn as it was recorded. `full_state` is null if the archive now keeps only the delta.

    The delta is what changed in that turn.
    """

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
    """What the archive contains. `last_turn` is -1 before the first turn.

    For the turns in `delta_turns`, only the delta is kept. `summaries` gives the first and the last
    turn of each summary.
    """

    last_turn: int
    state_turns: list[int]
    delta_turns: list[int]
    summaries: list[list[int]]
    settings: dict[str, Any]


class Compaction(TypedDict):
    """The archive's size after `compact_archive`.

    If it did not reach the size that you asked for, `reason` says why.
    """

    reached: bool
    size_bytes: int
    reason: str


class RecordTurn(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Adds a turn of the game to the archive.

    You can skip turn numbers. A turn is refused if its number is not higher than the last one.
    """

    turn_number: Turn
    full_state: JsonMap
    state_delta: JsonMap = Field(default_factory=dict)


class GetContextForPrompt(Operation, scope=Scope.READ, returns=str):
    """Returns the campaign as prompt text: major events, the status of characters, and trends.

    The text is empty before the first summary. It is also empty on the turns that `inject_interval`
    leaves out.
    """

    turn_number: Turn


class GetContextAdaptive(Operation, scope=Scope.READ, returns=str):
    """Returns the most important parts of the campaign that fit in the token budget.

    It works on any turn.
    """

    turn_number: Turn
    token_budget: TokenBudget = 1000


class InjectArchiveToPrompt(Operation, scope=Scope.READ, returns=str):
    """Returns the prompt, followed by the text of `get_context_for_prompt` if there is any."""

    turn_number: Turn
    prompt: Annotated[str, Field(strict=True)]


class GetArchivedEvents(Operation, scope=Scope.READ, returns=list[ArchivedEvent]):
    """Returns the campaign's most important events, oldest first.

    You can use them for a journal, or to tell the player the story so far.
    """

    count: Count = 100


class GetArchivedTurn(Operation, scope=Scope.READ, returns=ArchivedTurn, bulk=True):
    """Returns a turn, if the archive still has its state or its delta."""

    turn_number: Turn


class GetArchiveInfo(Operation, scope=Scope.READ, returns=ArchiveInfo):
    """Returns which turns are kept as states, as deltas and as summaries, and the settings."""


class GetArchiveSize(Operation, scope=Scope.READ, returns=int):
    """Returns the archive's size in bytes, measured as compact JSON."""


class CompactArchive(Operation, scope=Scope.WRITE, returns=Compaction, quota_exempt=True):
    """Removes the least needed details until the archive is no larger than `max_size_bytes`.

    Important events, the status of characters and the tracked numbers always stay.
    """

    max_size_bytes: _Bytes


class ArchiveToDict(Operation, scope=Scope.READ, returns=dict[str, Any], bulk=True):
    """Returns the whole archive as a dictionary, which you can safely save as JSON."""


class ArchiveFromDict(Operation, scope=Scope.WRITE, bulk=True):
    """Replaces the archive with one from `archive_to_dict`. Nothing else in the world changes."""

    data: dict[str, Any]


class ConfigureArchive(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings and keeps the others. A smaller size takes effect at once."""

    settings: ArchiveSettings


@dataclass
class ArchiveCompressed(Event):
    """The archive wrote a summary or removed details.

    `reason` is "summary" in the first case, and "compaction" in the second.
    """

    turn_number: int
    reason: str
    size_bytes: int
