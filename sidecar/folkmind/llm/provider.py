"""What the providers have in common."""

import json
import re
from collections.abc import AsyncGenerator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from folkmind.dialogue.answers import rejoined, storable
from folkmind.dialogue.chat import Answer, Question, RequestedCall
from folkmind.llm.failures import NotAStream

_EVENT = re.compile(r"^data:", re.MULTILINE)
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    arguments: str = ""
    signature: object = None


@dataclass
class Progress:
    """An answer as it streams in. The counts are None until the server gives them."""

    text: str = ""
    calls: dict[object, PartialCall] = field(default_factory=dict)
    thoughts: dict[object, dict[str, Any]] = field(default_factory=dict)
    has_begun: bool = False
    has_ended: bool = False
    is_cut: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None

    def answer(self) -> Answer:
        calls = [
            RequestedCall(call.id, call.name, rejoined(call.arguments), call.signature)
            for call in self.calls.values()
        ]
        return Answer(rejoined(self.text), calls, self.is_cut, list(self.thoughts.values()))


class Provider(Protocol):
    def stream(self, question: Question, progress: Progress) -> AsyncGenerator[None]:
        """Yields whenever `progress` has moved. Raises the SDK's errors."""

    async def close(self) -> None: ...


class Response(Protocol):
    @property
    def headers(self) -> Mapping[str, str]: ...

    async def aread(self) -> bytes: ...


async def require_stream(response: Response) -> None:
    """LM Studio and web pages answer a wrong path with 200, which the SDKs read as no events."""
    if response.headers.get("content-type", "").startswith(("application/json", "text/html")):
        body = (await response.aread()).decode(errors="replace")
        if not _EVENT.search(body):
            raise NotAStream(body)


def as_sent_back(call: RequestedCall) -> tuple[str, dict[str, Any]]:
    """A call's name and arguments for the history, where broken ones fail every later request."""
    given = call.arguments
    try:
        arguments = json.loads(given, strict=False) if isinstance(given, str) else given
        json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        arguments = None
    name = _NOT_IN_A_NAME.sub("_", storable(call.name))[:64] or "unnamed"
    return name, arguments if isinstance(arguments, dict) else {}


def with_extras(fields: dict[str, Any], extras: dict[str, Any]) -> dict[str, Any]:
    """A null among the extras removes a field, for a server that refuses it."""
    return {name: value for name, value in (fields | extras).items() if value is not None}


def opening_messages(question: Question) -> Iterable[dict[str, Any]]:
    for said, reply in question.earlier:
        yield {"role": "user", "content": said}
        yield {"role": "assistant", "content": reply}
    yield {"role": "user", "content": question.said}
