"""What a provider's failure means to a game, and whether to try again."""

import re
from typing import NamedTuple

from folkmind.dialogue.answers import storable
from folkmind.llm.options import KEY_VARIABLE, ModelOptions
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.errors import ErrorCode, FolkmindError

_QUOTED_LENGTH = 300
_RETRIES = 2
_URL_RULES = {
    "openai": "The URL stops before /chat/completions, and usually ends in /v1.",
    "anthropic": "The URL stops before /v1/messages.",
}
_OVERFLOW = re.compile(
    r"exceed_context_size|context_length_exceeded|context (size|length|window)|prompt is too long",
    re.IGNORECASE,
)
_FIELD = re.compile(r"response_format|schema|grammar|reasoning_effort", re.IGNORECASE)


class Failure(NamedTuple):
    """A loading model is asked until the time-out. `pause` is what the server asked for."""

    error: FolkmindError
    retries: int = 0
    is_loading: bool = False
    pause: float = 0


class BrokenOff(Exception):
    """The stream ended before the answer did."""


class NotAStream(Exception):
    """The server answered with a page or a document."""

    def __init__(self, body: str) -> None:
        self.body = body


def classify_failure(error: Exception, options: ModelOptions) -> Failure:
    """Both SDKs' errors have a `status_code` and a `body` where the server gave them."""
    status, body = getattr(error, "status_code", None), getattr(error, "body", None)
    server = f"The model's server ({options.server})"
    if status is None and body is None:
        cause = "broke off its answer" if isinstance(error, BrokenOff) else "gave no answer"
        message = f"{server} {cause} ({type(error).__name__}). Check its address and that it runs."
        return Failure(FolkmindError(ErrorCode.MODEL_UNAVAILABLE, message), _RETRIES)
    said = f"It said: {_quoted(body, options.key)}"
    if status == 413 or (status != 429 and _OVERFLOW.search(str(body))):
        message = (
            "The prompt is too long for the model. Raise the server's context size, or shorten"
            f" the character's blocks. {said}"
        )
        return Failure(FolkmindError(ErrorCode.CONTEXT_OVERFLOW, message))
    if isinstance(error, NotAStream):
        message = f"{server} did not stream an answer. {_URL_RULES[options.provider]} {said}"
        return Failure(FolkmindError(ErrorCode.MODEL_REFUSED, message))
    # An error within a stream has the status 200, or none.
    if status in (None, 200, 408, 409, 429) or status >= 500:
        state = "is loading or busy" if status in (429, 503, 529) else "failed"
        unavailable = FolkmindError(ErrorCode.MODEL_UNAVAILABLE, f"{server} {state}. {said}")
        return Failure(unavailable, _RETRIES, status == 503, _pause_asked_for(error))
    cure = KEY_VARIABLE if status in (401, 403) else "the model's name, URL, mode and options"
    if status in (404, 405):
        said = f"{_URL_RULES[options.provider]} {said}"
    message = f"{server} refused the request with status {status}. Check {cure}. {said}"
    return Failure(FolkmindError(ErrorCode.MODEL_REFUSED, message))


def may_be_about_a_field(error: Exception) -> bool:
    """Whether the request might pass in a plainer form. Some servers say so with a 500."""
    status, body = getattr(error, "status_code", 0), str(getattr(error, "body", ""))
    is_refusal = status in (400, 422) or (status in (500, 501) and _FIELD.search(body))
    return bool(is_refusal) and not _OVERFLOW.search(body)


def _pause_asked_for(error: Exception) -> float:
    headers = getattr(getattr(error, "response", None), "headers", {})
    seconds = headers.get("retry-after", "")
    return float(seconds) if seconds.isdecimal() else 0


def _quoted(body: object, key: str) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    text = plain_text(storable(str(body or "nothing")))
    words = text.split()
    if key:
        shows_key = _key_pattern(key).search
        words = ["[key]" if shows_key(word) else word for word in words]
    return " ".join(words)[:_QUOTED_LENGTH]


def _key_pattern(key: str) -> re.Pattern[str]:
    """Servers quote a wrong key whole, or mask its middle.

    Local servers are given keys such as "ollama", whose ends are also in ordinary words.
    """
    start, end = re.escape(key[:8]), re.escape(key[-4:])
    apart = rf"(?<![^\W_x])(?:{start}|{end})(?![^\W_])"
    return re.compile(f"{start}|{apart}" if len(key) >= 8 else apart)
