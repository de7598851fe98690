"""Blocks and tools"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, SkipValidation
from typing_extensions import TypedDict

from folkmind_protocol import limits
from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import WHOLE, Flag, Message, Name, Text

MAX_BLOCKS = 64
MAX_BLOCK_LABEL_LENGTH = 64
MAX_BLOCK_DESCRIPTION_LENGTH = 1000
BLOCK_EDITS_KEPT = 10

BlockLabel = Annotated[Name, Field(max_length=MAX_BLOCK_LABEL_LENGTH)]
BlockDescription = Annotated[Text, Field(max_length=MAX_BLOCK_DESCRIPTION_LENGTH)]
BlockLimit = Annotated[int, Field(strict=True, ge=1, le=limits.MAX_TEXT_LENGTH), WHOLE]
Eagerness = Literal["low", "normal", "high"]
ToolFormat = Literal["anthropic", "openai"]


class Block(TypedDict):
    """A labelled text that a character always has in view. `limit` counts characters."""

    label: str
    value: str
    description: str
    limit: int
    read_only: bool
    shared: bool


class BlockEdit(TypedDict):
    """A change to a block. `editor` is the character whose tool call made it, else empty."""

    old_value: str
    new_value: str
    editor: str
    timestamp: int


class BlockOptions(Message):
    """How an authored block behaves."""

    description: BlockDescription | None = Field(
        default=None, description="Tells the model what belongs in it. Standard blocks have one."
    )
    limit: BlockLimit | None = Field(
        default=None, description="Its size in characters. The `default_limit` setting if absent."
    )
    read_only: Flag = Field(
        default=False, description="This character's tools cannot change it. The game still can."
    )
    shared: Flag = Field(
        default=False, description="All who define this label as shared hold one and the same text."
    )


class BlockSettings(Message):
    """Settings of blocks and tools. They belong to the game, so loading a slot keeps them."""

    eagerness: Eagerness = Field(
        default="normal", description="How much the model is told to save: low, normal or high."
    )
    examples: Flag = Field(default=True, description="Show the model examples of what to save.")
    default_limit: BlockLimit = Field(
        default=2000, description="The size in characters of a block with no `limit` of its own."
    )
    max_blocks: Annotated[int, Field(strict=True, ge=0, le=MAX_BLOCKS), WHOLE] = Field(
        default=10, description="`memory_create` is refused once a character has this many blocks."
    )


class GetBlocks(Operation, scope=Scope.READ, returns=list[Block]):
    """Returns a character's blocks: `persona`, `human`, `system_rules`, then the rest by label."""

    agent: Name


class DefineBlock(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Declares an authored block. Safe to call at every start.

    The block has this value until play changes it, and again in a new game. A shared block has the
    value, description and limit that were defined last; give none of the three to only join it.
    """

    agent: Name
    label: BlockLabel
    value: Text
    options: BlockOptions = Field(default_factory=BlockOptions)


class SetBlock(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Writes a block in this playthrough, even a read-only one. A new label makes a new block."""

    agent: Name
    label: BlockLabel
    value: Text


class DeleteBlock(Operation, scope=Scope.WRITE, call=Call.QUEUED, quota_exempt=True):
    """Takes a block from a character for this playthrough. Others keep a shared one.

    With `withdraw` its definition goes too, so new games do not have it. A standard block can only
    be withdrawn, which leaves it empty.
    """

    agent: Name
    label: BlockLabel
    withdraw: Flag = False


class GetBlockHistory(Operation, scope=Scope.READ, returns=list[BlockEdit]):
    """Returns a block's last ten changes, newest first."""

    agent: Name
    label: BlockLabel


class UndoBlockEdit(Operation, scope=Scope.WRITE, returns=bool):
    """Takes back a block's newest change, and returns whether there was one.

    Taking back the change that made a block removes the block.
    """

    agent: Name
    label: BlockLabel


class ConfigureBlocks(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings of blocks and tools, and keeps the others."""

    settings: BlockSettings


class GetSystemPromptAddition(Operation, scope=Scope.READ, returns=str):
    """Returns text for a model's system prompt: how to keep its memory, then its blocks."""

    agent: Name


class GetToolsDefinitions(Operation, scope=Scope.READ, returns=list[dict[str, Any]]):
    """Returns the memory tools, as the `tools` of an "anthropic" or an "openai" request."""

    format: ToolFormat = "anthropic"


class CallTool(
    Operation,
    scope=Scope.WRITE,
    returns=str,
    fallback="Error: your memory did not answer. Carry on without it.",
):
    """Runs a model's tool call for a character, and returns the text to give back to the model.

    `arguments` is a dictionary or a JSON string. A mistake of the model's changes nothing and is
    no failure: the text then starts with "Error:" and says how to try again.
    """

    agent: Name
    # Whatever a model wrote must reach the tools, which answer it in words that it can act on.
    name: Annotated[str, Field(strict=True)]
    arguments: Annotated[dict[str, Any] | str, SkipValidation] = Field(default_factory=dict)


@dataclass
class BlockChanged(Event):
    """A block is new or has another value. `editor` is the character whose tool call did it."""

    agent: str
    label: str
    value: str
    editor: str


@dataclass
class BlockDeleted(Event):
    """A character no longer has a block."""

    agent: str
    label: str
