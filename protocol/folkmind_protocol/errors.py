"""The error codes, and the one exception that carries them."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Self


class ErrorCode(StrEnum):
    """A stable name for a cause of failure."""

    meaning: str

    def __new__(cls, code: str, meaning: str = "") -> Self:
        member = str.__new__(cls, code)
        member._value_ = code
        member.meaning = meaning
        return member

    UNAUTHORIZED = "unauthorized", "The token is wrong, has expired, or is for another world."
    FORBIDDEN = "forbidden", "The token does not have the scope that the call needs."
    QUOTA_EXCEEDED = "quota_exceeded", "The world has reached its limit of storage or slots."
    UNSUPPORTED_PROTOCOL = "unsupported_protocol", "The client uses another protocol version."
    REDIRECT = "redirect", "Another sidecar owns the world. Connect to the error's `url`."
    BUSY = "busy", "The sidecar has too many connections, or is stopping."
    MALFORMED = "malformed", "The message is not msgpack, or not a request."
    TOO_LARGE = "too_large", "The message is over a size limit."
    UNKNOWN_OPERATION = "unknown_operation", "No operation has this name."
    INVALID_ARGUMENT = (
        "invalid_argument",
        "An argument is missing, has the wrong type, or is out of range.",
    )
    NOT_FOUND = "not_found", "The memory, block or slot does not exist."
    ID_CONFLICT = "id_conflict", "The character already has other content under this id."
    TOO_MANY_PINNED = (
        "too_many_pinned",
        "There would be more pinned memories than the memory limit allows.",
    )
    WRONG_CLOCK = "wrong_clock", "The call does not work with the world's kind of clock."
    STALE_EPOCH = "stale_epoch", "Another client replaced the world after this write was made."
    INVALID_IMPORT = "invalid_import", "A file or export cannot be read. Nothing was imported."
    STORAGE_FAILED = (
        "storage_failed",
        "The disk is full or failing, or the database cannot be reached.",
    )
    DAMAGED = "damaged", "A stored world or slot is damaged. The file is kept."
    NEWER_FORMAT = "newer_format", "A newer version of Folkmind stored this. The file is kept."
    FOLDER_IN_USE = "folder_in_use", "Another sidecar is using the data folder."
    NO_MODEL = "no_model", "The sidecar has no language model, or its options are incomplete."
    MODEL_UNAVAILABLE = (
        "model_unavailable",
        "The model's server is not running, is still loading, or does not answer.",
    )
    MODEL_REFUSED = (
        "model_refused",
        "The model's server refused the key, the model's name or the request.",
    )
    CONTEXT_OVERFLOW = "context_overflow", "Even a shortened prompt is too long for the model."
    BAD_REPLY = "bad_reply", "In two tries, the model's reply was incomplete or had no dialogue."
    TOKEN_LIMIT = "token_limit", "The character has reached its token limit."
    TURN_CANCELLED = "turn_cancelled", "The game cancelled the turn."
    TURN_INTERRUPTED = (
        "turn_interrupted",
        "The turn ended early, because of a load or because the sidecar stopped.",
    )
    INTERNAL = "internal", "This is a bug in Folkmind. The sidecar's log has the details."
    UNAVAILABLE = "unavailable", "From the client: no sidecar answers."
    TIMEOUT = "timeout", "From the client: a read got no answer in time."
    OUTCOME_UNKNOWN = (
        "outcome_unknown",
        "From the client: a write got no answer in time. It may still be stored.",
    )
    STALE = "stale", "From the addon: a hot read gave its last answer, which may have changed."
    QUEUE_FULL = "queue_full", "From the addon: too many writes are waiting for the sidecar."
    BLOCKING_UNAVAILABLE = (
        "blocking_unavailable",
        "From the addon: web exports can only use `async`.",
    )


class FolkmindError(Exception):
    """A failure with a stable `code` and a message that names the cause.

    `retryable` means that nothing was applied and that the same call may succeed later.
    """

    def __init__(self, code: str, message: str, *, retryable: bool = False, url: str = "") -> None:
        super().__init__(code, message)
        # A plain string, so that a code from a later sidecar passes through.
        self.code = str(code)
        self.message = message
        self.retryable = retryable
        self.url = url

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"

    def to_wire(self) -> dict[str, Any]:
        # A path in the message may hold bytes that are not Unicode.
        message = self.message.encode(errors="replace").decode()
        fields = {"code": self.code, "message": message, "retryable": self.retryable}
        return fields | {"url": self.url} if self.url else fields

    @classmethod
    def from_wire(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            fields["code"],
            fields["message"],
            retryable=fields["retryable"],
            url=fields.get("url", ""),
        )
