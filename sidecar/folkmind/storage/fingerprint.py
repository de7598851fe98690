"""Tells quickly that a database is still as SQLite wrote it, so that a save need not read records.

Between two checkpoints nothing writes to the main file, so its CRC-32 must stay the same, and the
journal has checksums of its own. Where either differs, nothing is concluded: the save then checks
every record, which takes several times as long.
"""

import struct
import zlib
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from folkmind.storage.disk import opened

_NOTE = struct.Struct("!II")
_CHUNK_BYTES = 1 << 18
# In words of four bytes. https://sqlite.org/fileformat.html#the_write_ahead_log has the layout.
_JOURNAL_HEADER, _FRAME_HEADER = 8, 6
_FRAMES_AT_ONCE = 256


class Fingerprint:
    """Of the main file when it was last known to be sound. Losing its note costs only time."""

    def __init__(self, note: Path) -> None:
        self._note = note

    def matches(self, file: BinaryIO) -> bool:
        try:
            start, checksum = _NOTE.unpack(self._note.read_bytes())
        except (OSError, struct.error):
            return False
        return bool(_checksum(file, start) == checksum)

    def take(self, file: BinaryIO) -> None:
        self.set(0, _checksum(file, 0))

    def set(self, start: int, checksum: int) -> None:
        """`checksum` is the file's CRC-32, counted on from `start`."""
        with suppress(OSError):
            self._note.touch()
            # In place, since a file system may sync a file that is emptied and written again.
            with self._note.open("r+b") as file:
                file.write(_NOTE.pack(start, checksum))


def journal_is_sound(path: Path, frames: int) -> bool:
    """SQLite itself looks at these checksums only after a crash."""
    if frames <= 0:
        return True
    with opened(path) as file, suppress(ValueError):
        header = np.frombuffer(file.read(4 * _JOURNAL_HEADER), ">u4", _JOURNAL_HEADER)
        previous, width = header[-2:], _FRAME_HEADER + int(header[2]) // 4
        for done in range(0, frames, _FRAMES_AT_ONCE):
            count = min(_FRAMES_AT_ONCE, frames - done)
            words = np.frombuffer(file.read(4 * width * count), np.uint32).reshape(count, width)
            stored = words[:, 4:_FRAME_HEADER].view(">u4")
            # A frame's checksum goes on from the last, over its first two words and its page.
            starts = np.vstack([previous, stored[:-1]]).astype(np.uint32)
            weights = _weights(width - _FRAME_HEADER + 2)
            found = starts @ weights[:2] + words[:, :2] @ weights[2:4]
            if not np.array_equal(found + words[:, _FRAME_HEADER:] @ weights[4:], stored):
                return False
            previous = stored[-1]
        return True
    return False


@cache
def _weights(words: int) -> NDArray[np.uint32]:
    """SQLite adds each word to the two sums before it, so the weights are Fibonacci numbers."""
    numbers = [0, 1]
    while len(numbers) < words + 2:
        numbers.append(sum(numbers[-2:]) % 2**32)
    pairs = [numbers[at - 1 : at + 1] for at in (words, words + 1, *range(words, 0, -1))]
    return np.array(pairs, np.uint32)


def _checksum(file: BinaryIO, checksum: int) -> int:
    file.seek(0)
    for chunk in iter(partial(file.read, _CHUNK_BYTES), b""):
        checksum = zlib.crc32(chunk, checksum)
    return checksum
