"""Durable file operations, and plain words for what goes wrong with them."""

import errno
import hashlib
import os
import re
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from folkmind_protocol.errors import ErrorCode, FolkmindError

PARTIAL_SUFFIX = ".partial"
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_REPLACE_ATTEMPTS = 20


def file_name(name: str) -> str:
    """A name that is safe and distinct on every file system, whatever the user's name holds."""
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower())[:24].strip("-")
    digest = hashlib.sha256(name.encode()).hexdigest()[:16]
    return f"{readable}-{digest}" if readable else digest


def sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    if sys.platform != "win32":  # Windows cannot open a folder, and journals renames itself.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def put_in_place(finished: Path, target: Path) -> None:
    """Renames a synced file over the target, so that one of the two is always there whole."""
    for attempts_left in reversed(range(_REPLACE_ATTEMPTS)):
        try:
            finished.replace(target)
            break
        except PermissionError:
            # On Windows a virus scanner or an indexer briefly holds each new file.
            if sys.platform != "win32" or not attempts_left:
                raise
            time.sleep(0.05)
    sync_folder(target.parent)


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
        raise _storage_failed(path, str(error), full=code == sqlite3.SQLITE_FULL) from error
    except OSError as error:
        cause = error.strerror or str(error)
        raise _storage_failed(path, cause, full=error.errno == errno.ENOSPC) from error


def _storage_failed(path: Path, cause: str, *, full: bool) -> FolkmindError:
    cure = "Free some space" if full else "Check that the disk has room and the folder is writable"
    return FolkmindError(
        ErrorCode.STORAGE_FAILED,
        f"Cannot use {path}: {cause}. {cure}; what was stored before is kept.",
        retryable=True,
    )
