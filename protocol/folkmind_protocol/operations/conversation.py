"""Conversation"""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator
from typing_extensions import TypedDict

from folkmind_protocol import limits
from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.operations.feelings import MAX_AXES
from folkmind_protocol.values import (
    WHOLE,
    Flag,
    Fraction,
    Integer,
    Label,
    Message,
    Name,
    Names,
    Number,
    Text,
)

# A line and its reply must fit one memory together.
MAX_LINE_LENGTH = 8000
MAX_OPEN_TURNS = 64

TokenCount = Annotated[Integer, Field(ge=0)]


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,47}", name):
        raise ValueError("should be up to 48 of A to Z, digits and _, and begin with a letter")
    return name


# Models' servers accept only such names for tools and their arguments.
_Identifier = Annotated[Label, AfterValidator(_identifier)]
_Line = Annotated[Text, Field(max_length=MAX_LINE_LENGTH)]


class ActionArgument(Message):
    """One argument of an action. The model must give a valid value, or the action is not taken."""

    type: Literal["text", "integer", "number", "flag"] = Field(
        default="text", description="`text`, `integer`, `number` or `flag` (true or false)."
    )
    description: Label = Field(default="", description="What it means, for the model.")
    choices: Names = Field(default_factory=list, description="For text: the only valid values.")
    minimum: Number | None = Field(default=None, description="For a number: the lowest value.")
    maximum: Number | None = Field(default=None, description="For a number: the highest value.")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        ends = [end for end in (self.minimum, self.maximum) if end is not None]
        if self.choices and self.type != "text":
            raise ValueError('has choices, which need the type "text"')
        if ends and self.type not in ("integer", "number"):
            raise ValueError('has a minimum or maximum, which need the type "integer" or "number"')
        if ends != sorted(ends):
            raise ValueError("has a minimum above its maximum")
        return self


class Action(Message):
    """Something that a character can do in a turn, such as giving an item."""

    description: Name = Field(description="What it does, and when to do it, for the model.")
    arguments: Annotated[dict[_Identifier, ActionArgument], Field(max_length=16)] = Field(
        default_factory=dict, description="Its arguments, by name."
    )


Actions = Annotated[dict[_Identifier, Action], Field(max_length=limits.MAX_LABELS)]


class DialogueOptions(Message):
    """How an exchange is remembered. The exchange is the speaker's line together with the reply."""

    importance: Fraction = Field(
        default=0.15,
        description="The importance of the exchange's memory. The default is too low for gossip.",
    )
    location: Label = Field(default="unknown", description="The location of the exchange's memory.")
    secret: Flag = Field(default=False, description="The exchange and its notes are secret.")
    listeners: Names = Field(
        default_factory=list,
        description="Who else hears the exchange, and remembers it as hearsay. Name the speaker"
        " too if it is a character.",
    )


class TurnOptions(DialogueOptions):
    """The situation of one conversation turn, and how its exchange is remembered."""

    scene: Text = Field(default="", description="The game's own directions for this reply.")
    present: Names = Field(default_factory=list, description="Who else is there.")
    include_history: Flag = Field(
        default=False, description="Whether the character knows the campaign archive."
    )
    include_day: Flag = Field(default=False, description="The prompt says what day it is.")
    withhold_secrets: Flag = Field(
        default=False, description="The model sees no secret memory. It may repeat an earlier leak."
    )
    manage_memory: Flag = Field(
        default=True, description="Let the model edit blocks and take notes."
    )
    speaks_first: Flag = Field(
        default=False, description="The character begins the conversation. `text` must be empty."
    )
    actions: Names = Field(
        default_factory=list, description="The names of the actions that the character may take."
    )
    feelings: Annotated[dict[Name, Annotated[Number, Field(ge=0)]], Field(max_length=MAX_AXES)] = (
        Field(
            default_factory=dict,
            description="For each axis, how far this turn may move the character's feeling toward"
            " the speaker, up or down.",
        )
    )


class ConversationSettings(Message):
    """Settings for the sidecar's model. They belong to the game, so loading a slot keeps them."""

    token_budget: Annotated[int, Field(strict=True, ge=100, le=1_000_000), WHOLE] = Field(
        default=1000,
        description="The most tokens for what a character recalls. Blocks are not counted.",
    )
    reply_tokens: Annotated[int, Field(strict=True, ge=16, le=32_000), WHOLE] = Field(
        default=300,
        description="The most tokens that the model may write at once. A retry doubles it.",
    )
    recent_exchanges: Annotated[int, Field(strict=True, ge=0, le=100), WHOLE] = Field(
        default=4, description="How many of the last hour's exchanges the model sees in full."
    )
    token_limit: TokenCount = Field(
        default=0,
        description="The tokens that each character may use until a reset. 0 means no limit.",
    )
    reflect_after: Annotated[int, Field(strict=True, ge=0, le=1000), WHOLE] = Field(
        default=5,
        description="A character reflects after this many important memories. 0 means never.",
    )
    model_summaries: Flag = Field(default=False, description="The model writes summaries.")
    player: Label = Field(
        default="",
        description="The speaker whom the block `human` describes. Other speakers then get notes of"
        " their own. If it is empty, every speaker counts as the player.",
    )


class TakenAction(TypedDict):
    """An action that a character takes. Each of its arguments is there, and is valid."""

    name: str
    arguments: dict[str, Any]


class Reply(TypedDict):
    """The result of a conversation turn.

    `tools` names the tool calls that had an effect. `memory_id` is the id of the exchange's memory.
    `warning` is usually empty. If notes or actions are missing, it says why.

    `directions` are stage directions, such as "smiles", which are not part of `text`. The game
    carries out the `actions`. `feelings` says how far each feeling toward the speaker has moved.
    """

    text: str
    memory_id: str
    tools: list[str]
    input_tokens: int
    output_tokens: int
    warning: str
    directions: list[str]
    actions: list[TakenAction]
    feelings: dict[str, float]


class TokenUse(TypedDict):
    """The tokens that a character has used since its last reset. A `limit` of 0 means no limit."""

    input_tokens: int
    output_tokens: int
    limit: int


class ModelInfo(TypedDict):
    """The sidecar's language model.

    `name` is empty if there is no model. If `usable` is false, `problem` says why.
    """

    name: str
    usable: bool
    problem: str


class GetModelInfo(Operation, scope=Scope.MODEL, returns=ModelInfo, writes=False):
    """Returns whether `converse` has what it needs: a model, valid options and the provider's SDK.

    It does not contact the model's server.
    """


class Converse(Operation, scope=Scope.MODEL, call=Call.SIGNALLED, returns=str):
    """Starts a turn in which the sidecar's model answers as `agent`, and returns the turn's id.

    The turn ends with one of two signals. After `reply_finished`, the exchange and the model's
    edits are stored. After `reply_failed`, none of them is stored. If `id` is empty, Folkmind makes
    one.
    """

    agent: Name
    speaker: Name
    text: _Line
    options: TurnOptions = Field(default_factory=TurnOptions)
    id: Label = ""


class RecordDialogue(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Stores an exchange that the game wrote itself, as a turn would. It needs no model.

    `speaker` said `text`, and `agent` answered with `reply`. One of the two may be empty. `id` is
    the id of the memory. If it is empty, Folkmind makes one.
    """

    agent: Name
    speaker: Name
    text: _Line
    reply: _Line = ""
    options: DialogueOptions = Field(default_factory=DialogueOptions)
    id: Label = ""


class DefineActions(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Declares all the actions of the game, by name. It is safe to call at every start.

    A turn offers some of them with its option `actions`.
    """

    actions: Actions


class WaitForReply(Operation, scope=Scope.MODEL, returns=Reply, writes=False, bulk=True):
    """Waits until a turn has ended, and returns its reply. If the turn failed, this call fails too.

    It fails with the turn's error. The turn's later events go to this connection. In a game, use
    only the `async` version.
    """

    id: Name


class CancelTurn(Operation, scope=Scope.MODEL, call=Call.QUEUED, quota_exempt=True):
    """Ends a turn with the error `turn_cancelled`.

    It does nothing if the turn is already stored or has ended.
    """

    id: Name


class GetTokenUse(Operation, scope=Scope.READ, returns=TokenUse):
    """Returns how many tokens a character's turns, summaries and reflections have used."""

    agent: Name


class ResetTokenUse(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Sets a character's count of used tokens back to 0. A load or a new game does not do this."""

    agent: Name


class SetTokenLimit(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Gives a character its own token limit. With 0, it uses the `token_limit` setting again."""

    agent: Name
    limit: TokenCount


class ConfigureConversation(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings and keeps the others."""

    settings: ConversationSettings


@dataclass(frozen=True)
class ReplyStreamed(Event):
    """More of a reply has arrived. `piece` is the new part, and `text` is the whole reply so far.

    If the two are equal, the reply has just started, or has started again.
    """

    id: str
    agent: str
    piece: str
    text: str


@dataclass(frozen=True)
class ReplyFinished(Event):
    """A turn has finished and is saved on disk.

    Like all events of a turn, this goes only to the turn's caller.
    """

    id: str
    agent: str
    reply: Reply


@dataclass(frozen=True)
class ReplyFailed(Event):
    """A turn ended without a reply. `error` has `code` and `message`."""

    id: str
    agent: str
    error: dict[str, str]
