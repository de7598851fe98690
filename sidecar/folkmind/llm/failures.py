"""What a provider's failure means to a game, and whether to try again."""

import re
from typing import NamedTuple

from folkmind.dialogue.speech import storable
from folkmind.llm.options import KEY_VARIABLE, ModelOptions
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.errors import ErrorCode, FolkmindError

_QUOTED_LENGTH = 300
_RETRIES = 2
# Until the time-out, in effect.
_RETRIES_WHILE_LOADING = 1000
_OVERFLOW = re.compile(
    r"exceed_context_size|context_length_exceeded|context (size|length|window)|prompt is too long",
    re.IGNORECASE,
)


class Failure(NamedTuple):
    error: FolkmindError
    retries: int = 0


class BrokenOff(Exception):
    """The stream ended before the answer did."""


def understood(error: Exception, options: ModelOptions) -> Failure:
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
    # An error within a stream has the status 200, or none.
    if status in (None, 200, 408, 409, 429) or status >= 500:
        state = "is loading or busy" if status in (429, 503, 529) else "failed"
        retries = _RETRIES_WHILE_LOADING if status == 503 else _RETRIES
        message = f"{server} {state}. {said}"
        return Failure(FolkmindError(ErrorCode.MODEL_UNAVAILABLE, message), retries)
    cure = KEY_VARIABLE if status in (401, 403) else "the model's name, URL, mode and options"
    message = f"{server} refused the request with status {status}. Check {cure}. {said}"
    return Failure(FolkmindError(ErrorCode.MODEL_REFUSED, message))


def _quoted(body: object, key: str) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    text = plain_text(storable(str(body or "nothing")))
    # Servers quote a wrong key, whole or by its two ends.
    ends = (key[:8], key[-4:]) if key else ()
    words = ("[key]" if any(end in word for end in ends) else word for word in text.split())
    return " ".join(words)[:_QUOTED_LENGTH]
