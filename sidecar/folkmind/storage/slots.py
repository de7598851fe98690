"""Slot files: a line that describes the slot, a database's bytes, and a checksum of both.

Copying bytes is the fastest save there is, and the checksum lets a load refuse a damaged slot
before it touches the world.
"""

import json
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from folkmind.storage.disk import (
    PARTIAL_SUFFIX,
    explaining_failures,
    file_name,
    put_in_place,
    sync_folder,
)
from folkmind.world import formats
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.saves import Slot
from folkmind_protocol.validation import quoted, suggestion

_SUFFIX = ".slot"
_MARKER = "folkmind_slot"
_MAX_HEADER_BYTES = 8192
_CHECKSUM_BYTES = 4
_CHUNK_BYTES = 1 << 20


class DamagedSlot(FolkmindError):
    """Damage that says nothing about the live world."""


class SlotFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, name: str, database: Path, game_time: float, real_time: float) -> None:
        fields = {"name": name, "game_time": game_time, "real_time": real_time}
        header = json.dumps({_MARKER: formats.FORMAT} | fields).encode() + b"\n"
        path = self._path(name)
        # One name for all, so that what a kill leaves behind is replaced by the next save.
        partial = self._folder / f"saving{PARTIAL_SUFFIX}"
        with explaining_failures(path):
            if not self._folder.is_dir():
                self._folder.mkdir()
                sync_folder(self._folder.parent)
            try:
                with database.open("rb") as source, partial.open("wb") as target:
                    target.write(header)
                    size = os.fstat(source.fileno()).st_size
                    checksum = _copy(source, target, size, zlib.crc32(header))
                    target.write(checksum.to_bytes(_CHECKSUM_BYTES))
                    target.flush()
                    os.fsync(target.fileno())
                put_in_place(partial, path)
            finally:
                with suppress(OSError):
                    partial.unlink()

    def extract(self, name: str, database: Path) -> None:
        """Writes a slot's database, not yet synced, or raises if the slot is not whole."""
        path = self._existing(name)
        with path.open("rb") as source, database.open("wb") as target:
            header = source.readline(_MAX_HEADER_BYTES)
            slot, version = _described(path, header)
            formats.require_known(version, f"The slot {quoted(slot['name'])}")
            size = slot["size_bytes"] - len(header) - _CHECKSUM_BYTES
            checksum = _copy(source, target, size, zlib.crc32(header))
            if slot["damaged"] or source.read() != checksum.to_bytes(_CHECKSUM_BYTES):
                raise DamagedSlot(
                    ErrorCode.DAMAGED,
                    f"The slot {quoted(slot['name'])} in {path} is damaged: its checksum does not"
                    " match. The file and the running world were left as they are. Use another"
                    " slot.",
                )

    def delete(self, name: str) -> None:
        with explaining_failures(self._folder):
            self._existing(name).unlink()
            sync_folder(self._folder)

    def files(self) -> list[Path]:
        return sorted(self._folder.glob(f"*{_SUFFIX}"))

    def listing(self) -> list[Slot]:
        with explaining_failures(self._folder):
            return sorted(map(describe, self.files()), key=lambda slot: -slot["real_time"])

    def _path(self, name: str) -> Path:
        return self._folder / (file_name(name) + _SUFFIX)

    def _existing(self, name: str) -> Path:
        if self._path(name).exists():
            return self._path(name)
        # A damaged slot is listed under its file's name, and a player may have renamed a file.
        listed = {describe(path)["name"]: path for path in self.files()}
        if name in listed:
            return listed[name]
        raise no_such_slot(name, listed)


def no_such_slot(name: str, known: Iterable[str]) -> FolkmindError:
    return FolkmindError(
        ErrorCode.NOT_FOUND,
        f"There is no slot named {quoted(name)}{suggestion(name, known)}."
        " list_slots gives the names.",
    )


def describe(path: Path) -> Slot:
    with path.open("rb") as file:
        return _described(path, file.readline(_MAX_HEADER_BYTES))[0]


def _described(path: Path, header: bytes) -> tuple[Slot, int]:
    size = path.stat().st_size
    try:
        fields = json.loads(header)
        game_time, real_time = float(fields["game_time"]), float(fields["real_time"])
        name, version = str(fields["name"]).encode().decode(), int(fields[_MARKER])
    except (ValueError, KeyError, TypeError, RecursionError):
        name = path.name.encode(errors="replace").decode()
        return Slot(name=name, game_time=0.0, real_time=0.0, size_bytes=size, damaged=True), 0
    slot = Slot(name=name, game_time=game_time, real_time=real_time, size_bytes=size, damaged=False)
    return slot, version


def _copy(source: BinaryIO, target: BinaryIO, size: int, checksum: int) -> int:
    while size > 0 and (chunk := source.read(min(size, _CHUNK_BYTES))):
        target.write(chunk)
        checksum = zlib.crc32(chunk, checksum)
        size -= len(chunk)
    return checksum
