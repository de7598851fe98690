"""Prompts"""

from pydantic import ConfigDict, Field

from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.values import Label, Message, Name, Timestamp


class PromptContext(Message):
    """The situation that a prompt is for. Other keys are ignored, so a game can pass its own."""

    model_config = ConfigDict(extra="ignore")

    other_agent: Label | None = Field(default=None, description="Whom the character is talking to.")


class FormatMemoriesForPrompt(Operation, scope=Scope.READ, returns=str):
    """Returns prompt text: three recent memories, three with `other_agent`, three important ones.

    No memory appears twice, and each takes exactly one line.
    """

    agent: Name
    context: PromptContext = Field(default_factory=PromptContext)


class FormatTimestamp(Operation, scope=Scope.READ, returns=str):
    """Says how long ago a time was by the world's clock, such as "Today" or "3 days ago"."""

    timestamp: Timestamp
