"""Durable file operations, and plain words for what goes wrong with them."""

import errno
import hashlib
import os
import re
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

from folkmind_protocol.errors import ErrorCode, FolkmindError

ResultT = TypeVar("ResultT")

PARTIAL_SUFFIX = ".partial"
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_NO_ROOM_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
_NO_ROOM_ERRNOS = (errno.ENOSPC, errno.EDQUOT)
# On Windows a virus scanner, an indexer or a cloud folder holds each new file for a moment, and all
# that others are told is that they have no permission.
_FILES_GET_HELD = sys.platform == "win32"
_HOLD_SECONDS = 3


def file_name(name: str) -> str:
    """A name that is safe and distinct on every file system, whatever the user's name holds."""
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower())[:24].strip("-")
    digest = hashlib.sha256(name.encode()).hexdigest()[:16]
    return f"{readable}-{digest}" if readable else digest


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` leaves the data in the drive's cache. Network drives have nothing better.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_file(path: Path) -> None:
    with opened(path, "r+b") as file:
        sync(file.fileno())


def sync_folder(folder: Path) -> None:
    if sys.platform != "win32":  # Windows cannot open a folder, and journals renames itself.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def patiently(operation: Callable[[], ResultT]) -> ResultT:
    """Waits a little for a file that another program holds."""
    give_up_at = time.monotonic() + _HOLD_SECONDS
    while True:
        try:
            return operation()
        except PermissionError:
            if not _FILES_GET_HELD or time.monotonic() > give_up_at:
                raise
        time.sleep(0.05)


def opened(path: Path, mode: Literal["rb", "wb", "r+b"] = "rb") -> BinaryIO:
    return patiently(lambda: path.open(mode))


def put_in_place(finished: Path, target: Path) -> None:
    """Renames a synced file over the target, so that one of the two is always there whole."""
    patiently(lambda: finished.replace(target))
    sync_folder(target.parent)


def remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        patiently(path.unlink)


@contextmanager
def written_whole(path: Path, partial: Path) -> Iterator[BinaryIO]:
    """The file takes its place once it is complete and synced, and otherwise leaves no trace."""
    try:
        with opened(partial, "wb") as file:
            yield file
            file.flush()
            sync(file.fileno())
        put_in_place(partial, path)
    finally:
        with suppress(OSError):
            partial.unlink()


def is_out_of_room(error: Exception) -> bool:
    code, number = getattr(error, "sqlite_errorcode", None), getattr(error, "errno", None)
    return code in _NO_ROOM_CODES or number in _NO_ROOM_ERRNOS


def damaged_world(path: Path, cause: object) -> FolkmindError:
    return FolkmindError(
        ErrorCode.DAMAGED,
        f"The world in {path} is damaged ({cause}). The file was left as it is. Loading a slot,"
        " importing a world or starting a new game sets it aside and carries on.",
    )


@contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    """Turns the failures of the disk and of SQLite into errors that name the file and the cure."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        # Without a code it is the driver's own complaint, about text that it cannot decode.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in _DAMAGE_CODES:
            raise damaged_world(path, str(error)[:100]) from error
        is_held = code == sqlite3.SQLITE_BUSY or (
            _FILES_GET_HELD and code == sqlite3.SQLITE_CANTOPEN
        )
        raise _storage_failed(path, str(error), error, is_held=is_held) from error
    except OSError as error:
        is_held = isinstance(error, BlockingIOError) or (
            _FILES_GET_HELD and isinstance(error, PermissionError)
        )
        raise _storage_failed(path, error.strerror or str(error), error, is_held=is_held) from error


def _storage_failed(path: Path, cause: str, error: Exception, *, is_held: bool) -> FolkmindError:
    if is_out_of_room(error):
        cure = "Free some space, for example by deleting a slot"
    elif is_held:
        cure = (
            "Another program, such as a virus scanner or a cloud folder, may be holding the file."
            " Try again, and check that the file is not read-only"
        )
    else:
        cure = "Check that the disk has room and the folder is writable"
    return FolkmindError(
        ErrorCode.STORAGE_FAILED,
        f"Cannot use {path}: {cause.rstrip('.')}. {cure}; what was stored before is kept.",
        retryable=True,
    )
