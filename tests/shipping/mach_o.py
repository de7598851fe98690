"""Reads macOS's binaries, to check on any system what its loader would."""

import hashlib
import struct
from typing import NamedTuple

_THIN, _FAT = b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
_PROCESSORS = {"arm64": 0x0100000C, "x86_64": 0x01000007}
_LOADS = (0xC, 0x8000001F)
_SEARCH_PATH, _SIGNATURE = 0x8000001C, 0x1D
_CODE_DIRECTORY = 0xFADE0C02
_HASHES = {1: hashlib.sha1, 2: hashlib.sha256}


class Binary(NamedTuple):
    libraries: list
    search_paths: list
    # None if it has no signature.
    is_signature_valid: bool | None


def is_binary(content):
    return content.startswith((_THIN, _FAT))


def read(content, processor):
    if content.startswith(_FAT):
        (count,) = struct.unpack_from(">I", content, 4)
        slices = (struct.unpack_from(">I4xII", content, 8 + 20 * i) for i in range(count))
        start, size = {cpu: place for cpu, *place in slices}[_PROCESSORS[processor]]
        content = content[start : start + size]
    cpu, count = struct.unpack_from("<4xI8xI", content)
    assert cpu == _PROCESSORS[processor]
    libraries, search_paths, is_valid, at = [], [], None, 32
    for _ in range(count):
        kind, size, offset = struct.unpack_from("<III", content, at)
        if kind == _SIGNATURE:
            is_valid = _matches_signature(content, offset)
        elif kind in (*_LOADS, _SEARCH_PATH):
            text = content[at + offset : at + size].partition(b"\0")[0].decode()
            (libraries if kind in _LOADS else search_paths).append(text)
        at += size
    return Binary(libraries, search_paths, is_valid)


def _matches_signature(content, start):
    """Whether every page before the signature has the hash that each of its directories holds."""
    (count,) = struct.unpack_from(">I", content, start + 8)
    blobs = [start + struct.unpack_from(">I", content, start + 16 + 8 * i)[0] for i in range(count)]
    results = []
    for blob in blobs:
        if struct.unpack_from(">I", content, blob) == (_CODE_DIRECTORY,):
            table, limit, size, kind, shift = struct.unpack_from(">16xI12xIBBxB", content, blob)
            pages = (content[at : min(at + 2**shift, limit)] for at in range(0, limit, 2**shift))
            hashes = b"".join(_HASHES[kind](page).digest()[:size] for page in pages)
            results.append(limit == start and content.startswith(hashes, blob + table))
    return bool(results) and all(results)
