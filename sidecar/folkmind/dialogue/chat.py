"""What is asked of a language model and what it answers, whoever provides it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

Mode: TypeAlias = Literal["tools", "decision"]


class RequestedCall(NamedTuple):
    """A tool call as the model wrote it. `arguments` may be anything."""

    id: str
    name: str
    arguments: object
    # A provider's own mark on the call, which it wants back unchanged.
    signature: object = None


class ToolResult(NamedTuple):
    call: RequestedCall
    text: str


class ToolDefinition(NamedTuple):
    name: str
    description: str
    schema: dict[str, Any]


class Exchange(NamedTuple):
    said: str
    reply: str


class ToolRound(NamedTuple):
    """What the model said while calling tools, and what came of the calls."""

    text: str
    results: Sequence[ToolResult]
    thoughts: Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Question:
    """In the order that the model reads it. With `schema`, the answer is JSON of that shape."""

    system: str
    earlier: Sequence[Exchange]
    said: str
    max_tokens: int
    rounds: Sequence[ToolRound] = ()
    tools: Literal["absent", "offered", "withdrawn"] = "absent"
    definitions: Sequence[ToolDefinition] = ()
    schema: dict[str, Any] | None = None


@dataclass
class Answer:
    text: str = ""
    calls: list[RequestedCall] = field(default_factory=list)
    is_cut: bool = False
    # In the provider's own form, since it wants them back unchanged with the calls' results.
    thoughts: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Meter:
    """Counts tokens, also those of questions that failed or were cancelled."""

    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def problem(self) -> str:
        """Why it cannot be asked at all, or empty."""

    @property
    def mode(self) -> Mode: ...

    async def ask(
        self, question: Question, meter: Meter, on_text: Callable[[str], None] | None = None
    ) -> Answer:
        """`on_text` gets all of the text so far, which starts again after a retry."""


def one_of(values: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(dict.fromkeys(values))}


def answered_in_json(asked: str, answer: dict[str, Any]) -> Exchange:
    """An example. It has no spaces, since a model copies them and each one takes time."""
    return Exchange(asked, json.dumps(answer, separators=(",", ":"), ensure_ascii=False))


def object_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    """In the strict form that every provider accepts."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
