"""Turns a failure into the error that a caller gets."""

import logging

from folkmind_protocol.errors import ErrorCode, FolkmindError

_log = logging.getLogger(__name__)


def as_folkmind_error(error: Exception) -> FolkmindError:
    """Logs an unexpected error with its traceback, so call this while handling it."""
    if isinstance(error, FolkmindError):
        return error.with_traceback(None)
    _log.exception("Unexpected failure")
    return FolkmindError(
        ErrorCode.INTERNAL,
        f"Folkmind failed with {type(error).__name__}. The details are in sidecar.log.",
    )


def not_retryable(error: FolkmindError) -> FolkmindError:
    """The error as the answer to one call alone, which holds up no other."""
    return FolkmindError(error.code, error.message)
