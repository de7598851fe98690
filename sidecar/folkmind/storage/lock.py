"""Lets one process at a time use a data folder."""

import json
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
_LOCK_FILE = "folkmind.lock"
_ADDRESS_FILE = "address.json"


@contextmanager
def locked(data: Path, purpose: str) -> Iterator[None]:
    """The system releases the lock if the process is killed."""
    lock = FileLock(data / _LOCK_FILE, timeout=_WAIT_SECONDS)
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
        _withdraw_address(data)  # That of a sidecar that was killed.
        name_owner(data, purpose)
        yield
    finally:
        _withdraw_address(data)
        lock.release()


@contextmanager
def locked_if_free(data: Path) -> Iterator[str]:
    """Gives who is using the folder, or "" and keeps others out meanwhile. It stores nothing."""
    lock = FileLock(data / _LOCK_FILE, timeout=0)
    owner = ""
    try:
        if (data / _LOCK_FILE).exists():
            lock.acquire()
    except Timeout:
        owner = _owner(data)
    except OSError:
        pass  # A read-only folder can still be read.
    try:
        yield owner
    finally:
        lock.release()


def leave_address(data: Path, url: str, token: str) -> None:
    """Lets this user's other programs reach the sidecar that holds the lock."""
    with suppress(OSError):
        descriptor = os.open(data / _ADDRESS_FILE, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            json.dump({"url": url, "token": token}, file)


def read_address(data: Path) -> tuple[str, str] | None:
    """The URL and token that the folder's owner left. They hold only while it is locked."""
    try:
        address = json.loads((data / _ADDRESS_FILE).read_bytes())
        return str(address["url"]), str(address["token"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _withdraw_address(data: Path) -> None:
    with suppress(OSError):
        (data / _ADDRESS_FILE).unlink()


def name_owner(data: Path, purpose: str) -> None:
    with suppress(OSError):
        (data / _OWNER_FILE).write_text(f"{purpose} (process {os.getpid()})", encoding="utf-8")


def _owner(data: Path) -> str:
    with suppress(OSError, ValueError):
        if owner := (data / _OWNER_FILE).read_text(encoding="utf-8"):
            return owner
    return "another Folkmind process"
