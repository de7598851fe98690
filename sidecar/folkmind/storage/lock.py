"""Lets one process at a time use a data folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from folkmind.storage.disk import explaining_failures
from folkmind_protocol.errors import ErrorCode, FolkmindError

# Long enough for the sidecar of a game that has just quit to finish.
_WAIT_SECONDS = 3
# Apart from the lock file, which Windows does not let others read.
_OWNER_FILE = "owner.txt"


@contextmanager
def locked(data: Path, purpose: str) -> Iterator[None]:
    """The system releases the lock if the process is killed."""
    lock = FileLock(data / "folkmind.lock", timeout=_WAIT_SECONDS)
    with explaining_failures(data):
        data.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise FolkmindError(
                ErrorCode.FOLDER_IN_USE,
                f"{data} is in use by {_owner(data)}. Stop that one, or use another data folder.",
            ) from None
    try:
        name_owner(data, purpose)
        yield
    finally:
        lock.release()


def name_owner(data: Path, purpose: str) -> None:
    with suppress(OSError):
        (data / _OWNER_FILE).write_text(f"{purpose} (process {os.getpid()})", encoding="utf-8")


def _owner(data: Path) -> str:
    with suppress(OSError, ValueError):
        if owner := (data / _OWNER_FILE).read_text(encoding="utf-8"):
            return owner
    return "another Folkmind process"
