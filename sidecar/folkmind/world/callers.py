"""Whoever makes calls to a world."""

from typing import Any, Protocol

from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.events import Event


class Caller(Protocol):
    # Set by a write's retryable failure. Later writes must not overtake that one.
    halted_by: FolkmindError | None
    sees_secrets: bool
    sees_other_worlds: bool

    def answer(self, request_id: int, outcome: Any) -> None:
        """Delivers a result, or a `FolkmindError`."""

    def push(self, event: Event) -> None: ...

    def announce_epoch(self, epoch: int) -> None: ...


class ConnectedCaller(Caller, Protocol):
    """A caller that stays connected."""

    # Whom its token names, if anybody.
    subject: str

    def dismiss(self) -> None:
        """Ends the connection at once, with no more answers."""
