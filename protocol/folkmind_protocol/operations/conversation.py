"""Conversation"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import (
    WHOLE,
    Content,
    Flag,
    Fraction,
    Integer,
    Label,
    Message,
    Name,
    Names,
    Text,
)

# A line and its reply must fit one memory together.
MAX_LINE_LENGTH = 8000
MAX_OPEN_TURNS = 64

TokenCount = Annotated[Integer, Field(ge=0)]


class TurnOptions(Message):
    """The situation of one turn, and how its exchange is remembered."""

    scene: Text = Field(default="", description="The game's own directions for this reply.")
    present: Names = Field(default_factory=list, description="Who else is there.")
    include_history: Flag = Field(
        default=False, description="Whether the character knows the campaign archive."
    )
    manage_memory: Flag = Field(
        default=True,
        description="Let the model edit blocks and take notes. Turn off unless the player speaks.",
    )
    importance: Fraction = Field(
        default=0.15, description="Of the exchange's memory. The default is too slight for gossip."
    )
    location: Label = Field(default="unknown", description="Of the exchange's memory.")
    secret: Flag = Field(default=False, description="The exchange and its notes are secret.")


class ConversationSettings(Message):
    """How the sidecar's model is used. They belong to the game, so loading a slot keeps them."""

    token_budget: Annotated[int, Field(strict=True, ge=100, le=1_000_000), WHOLE] = Field(
        default=1000, description="The size of what a character recalls, apart from its blocks."
    )
    reply_tokens: Annotated[int, Field(strict=True, ge=16, le=32_000), WHOLE] = Field(
        default=300, description="The most that the model may write at once. A retry doubles it."
    )
    recent_exchanges: Annotated[int, Field(strict=True, ge=0, le=100), WHOLE] = Field(
        default=4, description="How many of the last hour's exchanges the model sees in full."
    )
    token_limit: TokenCount = Field(
        default=0, description="What each character may use until a reset. 0 is no limit."
    )
    reflect_after: Annotated[int, Field(strict=True, ge=0, le=1000), WHOLE] = Field(
        default=5, description="Reflect after this many important memories. 0 is never."
    )
    model_summaries: Flag = Field(default=False, description="The model writes summaries.")


class Reply(TypedDict):
    """The end of a turn. `tools` names the calls that took effect, `memory_id` the exchange.

    `warning` is empty, or says why the model made no choice of what to keep after its reply.
    """

    text: str
    memory_id: str
    tools: list[str]
    input_tokens: int
    output_tokens: int
    warning: str


class TokenUse(TypedDict):
    """What a character has used since its last reset. A `limit` of 0 is none."""

    input_tokens: int
    output_tokens: int
    limit: int


class ModelInfo(TypedDict):
    """The sidecar's model. `name` is empty if it has none. Unless `usable`, `problem` says why."""

    name: str
    usable: bool
    problem: str


class GetModelInfo(Operation, scope=Scope.MODEL, returns=ModelInfo, writes=False):
    """Returns whether `converse` has a model, sound options and an SDK. It asks no server."""


class Converse(Operation, scope=Scope.MODEL, call=Call.SIGNALLED, returns=str):
    """Starts a turn in which the sidecar's model answers as `agent`, and returns the turn's id.

    The turn ends in `reply_finished`, with the exchange and the model's edits stored, or in
    `reply_failed`, with none of them stored. The id is made up if `id` is empty.
    """

    agent: Name
    speaker: Name
    text: Annotated[Content, Field(max_length=MAX_LINE_LENGTH)]
    options: TurnOptions = Field(default_factory=TurnOptions)
    id: Label = ""


class WaitForReply(Operation, scope=Scope.MODEL, returns=Reply, writes=False, bulk=True):
    """Returns a turn's reply once it has ended, or fails as the turn did.

    The turn's further events go to this connection. In a game, use only the `async` twin.
    """

    id: Name


class CancelTurn(Operation, scope=Scope.MODEL, call=Call.QUEUED, quota_exempt=True):
    """Ends a turn with `turn_cancelled`. Does nothing if the turn is stored or has ended."""

    id: Name


class GetTokenUse(Operation, scope=Scope.READ, returns=TokenUse):
    """Returns what a character's turns, summaries and reflections have used."""

    agent: Name


class ResetTokenUse(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Counts a character's tokens from 0 again, which a load or a new game does not."""

    agent: Name


class SetTokenLimit(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Gives a character a limit of its own, or with 0 the `token_limit` setting again."""

    agent: Name
    limit: TokenCount


class ConfigureConversation(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings and keeps the others."""

    settings: ConversationSettings


@dataclass(frozen=True)
class ReplyStreamed(Event):
    """A reply grew by `piece`, to `text`. If the two are equal, it has begun, or begun again."""

    id: str
    agent: str
    piece: str
    text: str


@dataclass(frozen=True)
class ReplyFinished(Event):
    """A turn is on disk. Like a turn's other events, it goes only to the turn's caller."""

    id: str
    agent: str
    reply: Reply


@dataclass(frozen=True)
class ReplyFailed(Event):
    """A turn ended without a reply. `error` has `code` and `message`."""

    id: str
    agent: str
    error: dict[str, str]
