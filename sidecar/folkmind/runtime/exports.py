"""A world as text: readable JSON, or the same compressed into one ASCII string."""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from operator import itemgetter
from typing import Any

from pydantic_core import from_json, to_json

from folkmind.runtime.record_checks import Unreadable, checked, with_true_tallies
from folkmind.world import formats
from folkmind.world.records import REPLAY, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.limits import MIB

MARKER = "folkmind_world"
_COMPACT_PREFIX = "folkmind:"
_RECORDS_PER_PIECE = 100
_UNPACKED_AT_ONCE = 4096
# Reading what was compressed may take this much RAM, and so many bytes more for each of its own.
# An ordinary world needs about 15 for each.
_FREE_RAM = 64 * MIB
_RAM_PER_PACKED_BYTE = 600
# About the RAM that Python needs for what each sign stands for in JSON.
_RAM_PER_SIGN = {b"{": 140, b"[": 80, b'"': 30, b".": 24, b",": 8}
_FIELDS = itemgetter(*Record._fields)

Progress = Callable[[list[Any]], Iterable[Any]]


def document_lines(records: Iterable[Record]) -> Iterator[str]:
    """The readable form, a record to a line."""
    listed = [record._asdict() for record in records if record.partition != REPLAY]
    yield _opening()
    for number, fields in enumerate(listed):
        yield (",\n" if number else "\n") + to_json(fields).decode()
    yield f'\n], "checksum": "{_checksum(listed)}"}}\n'


def _opening() -> str:
    return f'{{"{MARKER}": {formats.FORMAT}, "records": ['


def _checksum(listed: list[Any]) -> str:
    """Of the records' canonical JSON, so that it does not depend on how an editor lays them out."""
    digest = hashlib.sha256()
    # In pieces, since the encoder holds the interpreter for as long as it runs.
    for start in range(0, len(listed), _RECORDS_PER_PIECE):
        piece = listed[start : start + _RECORDS_PER_PIECE]
        text = json.dumps(piece, sort_keys=True, separators=(",", ":"))
        digest.update(f"{text[1:-1]},".encode())
    return digest.hexdigest()


class Packer:
    """Makes the compact form, compressing on a thread of its own.

    For speed, a record there is a list of its four fields, and the checksum is zlib's.
    """

    def __init__(self, thread: ThreadPoolExecutor) -> None:
        self._zlib = zlib.compressobj(1)
        self._thread = thread
        self._parts = [thread.submit(self._zlib.compress, _opening().encode())]

    def add(self, records: Iterable[Record]) -> None:
        if text := to_json([record[:] for record in records if record[0] != REPLAY])[1:-1]:
            comma = b"," if len(self._parts) > 1 else b""
            self._parts.append(self._thread.submit(self._zlib.compress, comma + text))

    def finish(self) -> str:
        parts = [part.result() for part in self._parts]
        parts += self._zlib.compress(b"]}"), self._zlib.flush()
        return _COMPACT_PREFIX + base64.b64encode(b"".join(parts)).decode()


def compact(records: Iterable[Record]) -> str:
    with ThreadPoolExecutor(1) as thread:
        packer = Packer(thread)
        packer.add(records)
        return packer.finish()


def is_export(text: str) -> bool:
    return text.lstrip().startswith(_COMPACT_PREFIX) or bool(re.search(rf'"{MARKER}"\s*:', text))


def read(text: str, subject: str = "The export", progress: Progress = iter) -> list[Record]:
    """Checks either form and returns its records, in today's format."""
    try:
        document = _document(text.strip().lstrip("\ufeff"))
        version = document[MARKER]
        formats.require_known(version, subject)
        records = formats.upgraded(_listed(document), int(version))
        return with_true_tallies(checked(progress(records)))
    except Unreadable as error:
        message = f"{subject} cannot be imported: {error}. The world is unchanged."
        raise FolkmindError(ErrorCode.INVALID_IMPORT, message) from None


def _document(text: str) -> dict[str, Any]:
    if not text.startswith((_COMPACT_PREFIX, "{")):
        raise Unreadable("it comes from neither export_world nor `folkmind export`")
    try:
        # Python's parser is slower, but bears more of what an editor can do to a file.
        document: dict[str, Any] = (
            json.loads(text) if text[0] == "{" else from_json(_unpacked(text))
        )
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"its JSON is broken or cut short ({error})") from None
    version = document.get(MARKER) if isinstance(document, dict) else None
    if not isinstance(version, int | float) or not 1 <= version < 2**31:
        raise Unreadable(f'it has no format number under "{MARKER}"')
    return document


def _unpacked(text: str) -> bytearray:
    try:
        packed = base64.b64decode(text.removeprefix(_COMPACT_PREFIX))
        return within_limit(_inflated(packed), len(packed))
    except (ValueError, zlib.error):
        raise Unreadable("it was changed or cut short after it was exported") from None


def _inflated(packed: bytes) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    # So few bytes unpack to a few megabytes at most.
    for start in range(0, len(packed), _UNPACKED_AT_ONCE):
        yield unpacker.decompress(packed[start : start + _UNPACKED_AT_ONCE])
    if not unpacker.eof:
        raise ValueError


def within_limit(chunks: Iterable[bytes], packed_bytes: int) -> bytearray:
    """Refuses a small file that unpacks to JSON which would fill the RAM, before it does."""
    limit = _FREE_RAM + _RAM_PER_PACKED_BYTE * packed_bytes
    data, counted, for_signs, is_ascii = bytearray(), 0, 0, True
    for chunk in chunks:
        data += chunk
        if len(data) * max(_RAM_PER_SIGN.values()) < limit:
            continue  # Counting is slow, and an ordinary world never gets further.
        new, counted = data[counted:], len(data)
        for_signs += sum(new.count(sign) * ram for sign, ram in _RAM_PER_SIGN.items())
        # One wide character makes Python spend four bytes on every character of a string.
        is_ascii = is_ascii and new.isascii() and b"\\ud" not in new.lower()
        if for_signs + len(data) * (2 if is_ascii else 8) > limit:
            raise Unreadable(
                "it unpacks to far more than a world of its size holds. If it is a real world,"
                " export that to a .json file with `folkmind export`"
            )
    return data


def _listed(document: dict[str, Any]) -> list[Record]:
    listed = document.get("records")
    if not isinstance(listed, list):
        raise Unreadable('it has no list of "records"')
    records: list[Record] = []
    with suppress(KeyError, TypeError, ValueError):
        for fields in listed:
            partition, kind, key, _ = row = fields if type(fields) is list else _FIELDS(fields)
            if not type(partition) is type(kind) is type(key) is str:
                break
            records.append(formats.as_record(row))
    if len(records) < len(listed):
        raise Unreadable(f"record {len(records) + 1} lacks a partition, kind, key or value")
    if "checksum" in document and document["checksum"] != _checksum(listed):
        raise Unreadable(
            "its checksum does not match, so it was changed after it was exported. If you edited"
            ' it on purpose, remove its "checksum"'
        )
    return records
