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
    """A text with a label, which a character always sees. `limit` is its largest allowed length."""

    label: str
    value: str
    description: str
    limit: int
    read_only: bool
    shared: bool


class BlockEdit(TypedDict):
    """A change to a block.

    If a tool call made the change, `editor` is the character that made the call. Otherwise it is
    empty.
    """

    old_value: str
    new_value: str
    editor: str
    timestamp: int


class BlockOptions(Message):
    """The options of a block that you define with `define_block`."""

    description: BlockDescription | None = Field(
        default=None, description="Tells the model what belongs in it. Standard blocks have one."
    )
    limit: BlockLimit | None = Field(
        default=None,
        description="The most characters in its text. By default, the `default_limit` setting.",
    )
    read_only: Flag = Field(
        default=False, description="This character's tools cannot change it. The game still can."
    )
    shared: Flag = Field(
        default=False,
        description="All characters that define this label as shared have the same text.",
    )


class BlockSettings(Message):
    """Settings of blocks and tools. They belong to the game, so loading a slot keeps them."""

    eagerness: Eagerness = Field(
        default="normal", description="How much the model is told to save: low, normal or high."
    )
    examples: Flag = Field(default=True, description="Show the model examples of what to save.")
    default_limit: BlockLimit = Field(
        default=2000, description="The longest text, in characters, of a block that has no `limit`."
    )
    max_blocks: Annotated[int, Field(strict=True, ge=0, le=MAX_BLOCKS), WHOLE] = Field(
        default=10, description="`memory_create` is refused once a character has this many blocks."
    )


class GetBlocks(Operation, scope=Scope.READ, returns=list[Block]):
    """Returns a character's blocks.

    `persona`, `human` and `system_rules` come first. The others follow, sorted by label.
    """

    agent: Name


class DefineBlock(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Defines a block that you wrote for the game. It is safe to call this at every start.

    The block has this value until it is changed during play. A new game gives it this value again.

    A shared block has the value, description and limit that were defined last. To only add a
    character to a shared block, give none of these three.
    """

    agent: Name
    label: BlockLabel
    value: Text
    options: BlockOptions = Field(default_factory=BlockOptions)


class SetBlock(Operation, scope=Scope.WRITE, call=Call.QUEUED, in_play=True):
    """Sets a block's text for this playthrough, even if the block is read-only.

    A new label makes a new block.
    """

    agent: Name
    label: BlockLabel
    value: Text


class DeleteBlock(Operation, scope=Scope.WRITE, call=Call.QUEUED, quota_exempt=True, in_play=True):
    """Removes a block from a character for this playthrough. Others keep a shared block.

    With `withdraw`, the block's definition is removed too, so new games do not have it. A standard
    block can only be deleted with `withdraw`, and that only makes it empty.
    """

    agent: Name
    label: BlockLabel
    withdraw: Flag = False

    def changes_definitions(self) -> bool:
        return self.withdraw


class GetBlockHistory(Operation, scope=Scope.READ, returns=list[BlockEdit]):
    """Returns a block's last ten changes, newest first."""

    agent: Name
    label: BlockLabel


class UndoBlockEdit(Operation, scope=Scope.WRITE, returns=bool, in_play=True):
    """Undoes a block's newest change. Returns whether there was a change to undo.

    If that change created the block, the block is removed.
    """

    agent: Name
    label: BlockLabel


class ConfigureBlocks(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings of blocks and tools, and keeps the others."""

    settings: BlockSettings


class GetSystemPromptAddition(Operation, scope=Scope.READ, returns=str):
    """Returns text for a model's system prompt.

    The text tells the model how to manage its memory, and then gives the character's blocks.
    """

    agent: Name


class GetToolsDefinitions(Operation, scope=Scope.READ, returns=list[dict[str, Any]]):
    """Returns the memory tools, for the `tools` field of an "anthropic" or an "openai" request."""

    format: ToolFormat = "anthropic"


class CallTool(
    Operation,
    scope=Scope.WRITE,
    returns=str,
    fallback="Error: your memory did not answer. Carry on without it.",
    in_play=True,
):
    """Runs a model's tool call for a character, and returns the text to give back to the model.

    `arguments` is a dictionary or a JSON string. If the model made a mistake, nothing changes and
    the call does not fail. The text then starts with "Error:" and says how to try again.
    """

    agent: Name
    # Whatever a model wrote must reach the tools, which answer it in words that it can act on.
    name: Annotated[str, Field(strict=True)]
    arguments: Annotated[dict[str, Any] | str, SkipValidation] = Field(default_factory=dict)


@dataclass
class BlockChanged(Event):
    """A block is new or has a new value.

    If a tool call made the change, `editor` is the character that made the call.
    """

    agent: str
    label: str
    value: str
    editor: str


@dataclass
class BlockDeleted(Event):
    """A character no longer has a block."""

    agent: str
    label: str
