"""Slot files: a line that describes the slot, a database's bytes, and a checksum of both.

Copying bytes is the fastest save there is, and the checksum lets a load refuse a damaged slot
before it touches the world.
"""

import json
import math
import os
import shutil
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from folkmind.storage.disk import (
    PARTIAL_SUFFIX,
    explaining_failures,
    file_name,
    opened,
    patiently,
    sync_folder,
    written_whole,
)
from folkmind.world import formats
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.saves import Slot
from folkmind_protocol.validation import quoted, suggestion

# A save's rank is its time, but at least this much above that of every slot. So a clock that was
# set back does not change the order, and slots from two computers still fall into place.
RANK_STEP = 0.001
_SUFFIX = ".slot"
_MARKER = "folkmind_slot"
_MAX_HEADER_BYTES = 8192
_CHECKSUM_BYTES = 4
_CHUNK_BYTES = 1 << 20


class DamagedSlot(FolkmindError):
    """Damage that says nothing about the live world."""


class _Header(NamedTuple):
    """`format` is 0 if the line is unreadable."""

    name: str
    game_time: float = 0.0
    real_time: float = 0.0
    rank: float = 0.0
    format: int = 0


class SlotFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Whether a file is sound, for as long as it has that size and time.
        self._verdicts: dict[Path, tuple[tuple[int, int], bool]] = {}
        # Likewise, so that a file which another program holds does not keep the others waiting.
        self._known_headers: dict[Path, tuple[tuple[int, int], _Header]] = {}

    def next_rank(self, real_time: float) -> float:
        ranks = [real_time]
        for path in self._files():
            with suppress(OSError):  # One unreadable slot must not stop every save.
                ranks.append(self._header(path).rank + RANK_STEP)
        return max(ranks)

    def save(self, name: str, database: Path, times: tuple[float, float, float]) -> tuple[int, int]:
        """`times` are the game's, the real one and the rank.

        Returns the checksum as it was before and after the database's bytes.
        """
        fields = dict(zip(_Header._fields, (name, *times), strict=False))
        header = json.dumps({_MARKER: formats.FORMAT} | fields).encode() + b"\n"
        path = self._path(name)
        # One name for all, so that what a kill leaves behind is replaced by the next save.
        partial = self._folder / f"saving{PARTIAL_SUFFIX}"
        with explaining_failures(path):
            if not self._folder.is_dir():
                self._folder.mkdir()
                sync_folder(self._folder.parent)
            with written_whole(path, partial) as target, opened(database) as source:
                target.write(header)
                shutil.copyfileobj(source, target, _CHUNK_BYTES)
                target.flush()
                # The checksum takes no time of its own while the disk is busy with the copy.
                with ThreadPoolExecutor(1, "folkmind-sync") as thread:
                    synced = thread.submit(os.fsync, target.fileno())
                    source.seek(0)
                    checksum = _copy(source, len, _size(source), zlib.crc32(header))
                    synced.result()
                target.write(checksum.to_bytes(_CHECKSUM_BYTES))
            self._verdicts[path] = _version(path), True
            self._known_headers[path] = _version(path), _Header(name, *times, formats.FORMAT)
        return zlib.crc32(header), checksum

    def extract(self, name: str, database: Path) -> None:
        """Writes a slot's database, not yet synced, or raises if the slot is not whole."""
        path = self._existing(name)
        with explaining_failures(path):
            formats.require_known(_header_of(path).format, f"The slot {quoted(name)}")
            with opened(database, "wb") as target:
                if not _passes_checksum(path, target.write):
                    raise self.condemn(name, "its checksum does not match")

    def condemn(self, name: str, cause: str) -> DamagedSlot:
        path = self._existing(name)
        self._verdicts[path] = _version(path), False
        return DamagedSlot(
            ErrorCode.DAMAGED,
            f"The slot {quoted(name)} in {path} is damaged: {cause}. The file and the running world"
            " were left as they are. Use another slot.",
        )

    def delete(self, name: str) -> None:
        path = self._existing(name)
        with explaining_failures(path):
            patiently(path.unlink)
            sync_folder(self._folder)
        self._verdicts.pop(path, None)
        self._known_headers.pop(path, None)

    def listing(self) -> list[Slot]:
        with explaining_failures(self._folder):
            headers = sorted(self._headers().items(), key=lambda item: -item[1].rank)
            return [
                Slot(
                    name=header.name,
                    game_time=header.game_time,
                    real_time=header.real_time,
                    size_bytes=path.stat().st_size,
                    damaged=not (header.format and self._is_sound(path)),
                )
                for path, header in headers
            ]

    def _is_sound(self, path: Path) -> bool:
        version = _version(path)
        if path not in self._verdicts or self._verdicts[path][0] != version:
            self._verdicts[path] = version, _passes_checksum(path, len)
        return self._verdicts[path][1]

    def _header(self, path: Path) -> _Header:
        version = _version(path)
        if path not in self._known_headers or self._known_headers[path][0] != version:
            self._known_headers[path] = version, _header_of(path)
        return self._known_headers[path][1]

    def _headers(self) -> dict[Path, _Header]:
        """A cloud folder keeps both sides of a conflict. The copy goes by the name of its file."""
        headers: dict[Path, _Header] = {}
        found = {path: self._header(path) for path in self._files()}
        holders: dict[str, Path] = {}
        for path, header in found.items():
            usual = self._path(header.name)
            is_first = holders.setdefault(header.name, usual if usual in found else path) == path
            headers[path] = header if is_first else header._replace(name=_name_of(path))
        return headers

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"*{_SUFFIX}"))

    def _path(self, name: str) -> Path:
        return self._folder / (file_name(name) + _SUFFIX)

    def _existing(self, name: str) -> Path:
        if self._path(name).exists():
            return self._path(name)
        # A damaged slot is listed under its file's name, and a player may have renamed a file.
        listed = {header.name: path for path, header in self._headers().items()}
        if name in listed:
            return listed[name]
        raise no_such_slot(name, listed)


def no_such_slot(name: str, known: Iterable[str]) -> FolkmindError:
    return FolkmindError(
        ErrorCode.NOT_FOUND,
        f"There is no slot named {quoted(name)}{suggestion(name, known)}."
        " list_slots gives the names.",
    )


def with_way_out(damage: FolkmindError, slots: list[Slot]) -> FolkmindError:
    sound = [quoted(slot["name"]) for slot in slots if not slot["damaged"]]
    hint = f"The newest undamaged slot is {sound[0]}." if sound else "There is no undamaged slot."
    return FolkmindError(damage.code, f"{damage.message} {hint}")


def _size(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _name_of(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def _header_of(path: Path) -> _Header:
    with opened(path) as file:
        line = file.readline(_MAX_HEADER_BYTES)
    with suppress(ValueError, KeyError, TypeError, OverflowError, RecursionError):
        fields = json.loads(line)
        times = [fields["game_time"], fields["real_time"], fields.get("rank", fields["real_time"])]
        game_time, real_time, rank = map(float, times)
        if math.isfinite(game_time + real_time + rank):
            name = str(fields["name"]).encode().decode()
            return _Header(name, game_time, real_time, rank, int(fields[_MARKER]))
    return _Header(_name_of(path))


def _passes_checksum(path: Path, write: Callable[[bytes], object]) -> bool:
    """Hands the slot's database to `write` on the way."""
    with opened(path) as source:
        header = source.readline(_MAX_HEADER_BYTES)
        size = _size(source) - len(header) - _CHECKSUM_BYTES
        checksum = _copy(source, write, size, zlib.crc32(header))
        return size > 0 and source.read() == checksum.to_bytes(_CHECKSUM_BYTES)


def _copy(source: BinaryIO, write: Callable[[bytes], object], size: int, checksum: int) -> int:
    while size > 0 and (chunk := source.read(min(size, _CHUNK_BYTES))):
        write(chunk)
        checksum = zlib.crc32(chunk, checksum)
        size -= len(chunk)
    return checksum
