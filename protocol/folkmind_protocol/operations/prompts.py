"""Prompts"""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from folkmind_protocol import limits
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.operations.archive import TokenBudget
from folkmind_protocol.values import Flag, Label, Message, Name, Names, Text, Timestamp


class PromptContext(Message):
    """The situation that a prompt is for.

    Other keys are ignored, so a game can pass its own dictionary.
    """

    model_config = ConfigDict(extra="ignore")

    other_agent: Label | None = Field(default=None, description="Whom the character is talking to.")


class Situation(PromptContext):
    """The situation for `build_prompt`.

    Other keys are ignored, so a game can pass its own dictionary.
    """

    present: Names = Field(default_factory=list, description="Who else is there.")
    query: Text = Field(default="", description="What was just said. It is used to find memories.")
    include_history: Flag = Field(
        default=False, description="Whether the character knows the campaign archive."
    )
    include_blocks: Flag = Field(
        default=True,
        description="Turn it off if you already use `get_system_prompt_addition` for the blocks.",
    )
    include_day: Flag = Field(default=False, description="The prompt says what day it is.")
    withhold_secrets: Flag = Field(
        default=False, description="The prompt has no secret, so a model cannot give one away."
    )


class PromptSettings(Message):
    """The wording of prompts. Loading a slot does not change it."""

    language: Literal["english", "chinese"] = Field(
        default="english", description="The built-in wording to start from."
    )
    templates: Annotated[dict[Name, Label], Field(max_length=limits.MAX_LABELS)] = Field(
        default_factory=dict, description="All of the game's own templates, by name."
    )
    words: Annotated[dict[Name, Name], Field(max_length=limits.MAX_LABELS)] = Field(
        default_factory=dict,
        description="What to write for a status, axis, level, field, number or direction.",
    )


class PromptWording(TypedDict):
    """The wording that is in use: that of the language, with the game's own changes."""

    language: str
    templates: dict[str, str]
    words: dict[str, str]


class PromptItem(TypedDict):
    """One item of a prompt.

    Depending on the section, `id` is a memory's id, a block's label, a name or an event's text.
    """

    section: str
    id: str


class BuiltPrompt(TypedDict):
    """The text of a prompt, and its size in tokens. The size is an estimate unless `exact` is true.

    An item that was only shortened is in both `included` and `cut`.
    """

    text: str
    tokens: int
    exact: bool
    included: list[PromptItem]
    cut: list[PromptItem]


class BuildPrompt(
    Operation,
    scope=Scope.READ,
    returns=BuiltPrompt,
    fallback=BuiltPrompt(text="", tokens=0, exact=False, included=[], cut=[]),
):
    """Returns what a model needs to play the character, within a budget of tokens.

    The prompt has blocks, memories, and the relationships with the characters who are present. If
    you ask for it, it also has the campaign's history. Text that rarely changes comes first, and
    nothing appears twice. If there is too much, the least useful text is cut first.
    """

    agent: Name
    context: Situation = Field(default_factory=Situation)
    token_budget: TokenBudget = 1000


class FormatMemoriesForPrompt(Operation, scope=Scope.READ, returns=str):
    """Returns memories as prompt text.

    It has three recent memories, three with `other_agent`, and three important ones. No memory
    appears twice, and each takes exactly one line.
    """

    agent: Name
    context: PromptContext = Field(default_factory=PromptContext)


class FormatTimestamp(Operation, scope=Scope.READ, returns=str):
    """Returns how long ago a time was on the world's clock, such as "Today" or "3 days ago"."""

    timestamp: Timestamp


class CountTokens(Operation, scope=Scope.READ, returns=int):
    """Counts the tokens of a text, in the same way as token budgets do.

    It uses the sidecar's tokenizer. Without one, it gives a careful estimate.
    """

    text: Text


class ConfigurePrompts(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings and keeps the others."""

    settings: PromptSettings


class GetPromptWording(Operation, scope=Scope.READ, returns=PromptWording):
    """Returns every template and word that is in use."""
