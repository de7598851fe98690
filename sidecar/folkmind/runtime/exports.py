"""A world as text: readable JSON, or the same compressed into one ASCII string."""

import base64
import binascii
import hashlib
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from folkmind.runtime.registry import KINDS
from folkmind.world import formats
from folkmind.world.kinds import MEMORY, TALLY, Tally
from folkmind.world.records import AGENT, REPLAY, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.validation import describe, quoted
from folkmind_protocol.values import Name

MARKER = "folkmind_world"
_COMPACT_PREFIX = "folkmind:"
_MAX_UNPACKED_BYTES = 2**31
_RECORDS_PER_PIECE = 100
_CONTAINERS = (dict, list)

Progress = Callable[[list[Any]], Iterable[Any]]


def document_lines(records: Iterable[Record]) -> Iterator[str]:
    """The readable form, a record to a line."""
    listed: list[dict[str, Any]] = []
    yield f'{{"{MARKER}": {formats.FORMAT}, "records": ['
    for partition, kind, key, value in records:
        if partition != REPLAY:
            fields = {"partition": partition, "kind": kind, "key": key, "value": value}
            yield (",\n" if listed else "\n") + to_json(fields).decode()
            listed.append(fields)
    yield f'\n], "checksum": "{_checksum(listed)}"}}\n'


def _checksum(listed: list[Any]) -> str:
    """Of the records' canonical JSON, so that it does not depend on how an editor lays them out."""
    digest = hashlib.sha256()
    # In pieces, since the encoder holds the interpreter for as long as it runs.
    for start in range(0, len(listed), _RECORDS_PER_PIECE):
        piece = listed[start : start + _RECORDS_PER_PIECE]
        text = json.dumps(piece, sort_keys=True, separators=(",", ":"))
        digest.update(f"{text[1:-1]},".encode())
    return digest.hexdigest()


def compact(records: Iterable[Record]) -> str:
    packed = zlib.compress("".join(document_lines(records)).encode(), 1)
    return _COMPACT_PREFIX + base64.b64encode(packed).decode()


def is_export(text: str) -> bool:
    return text.lstrip().startswith(_COMPACT_PREFIX) or bool(re.search(rf'"{MARKER}"\s*:', text))


def read(text: str, subject: str = "The export", progress: Progress = iter) -> list[Record]:
    """Checks either form and returns its records, in today's format."""
    try:
        document = _document(text.strip().lstrip("\ufeff"))
        version = document[MARKER]
        formats.require_known(version, subject)
        records = formats.upgraded(_listed(document), int(version))
        return _with_true_tallies([checked(record) for record in progress(records)])
    except Unreadable as error:
        message = f"{subject} cannot be imported: {error}. The world is unchanged."
        raise FolkmindError(ErrorCode.INVALID_IMPORT, message) from None


class Unreadable(Exception):
    pass


def _document(text: str) -> dict[str, Any]:
    if text.startswith(_COMPACT_PREFIX):
        text = _unpacked(text.removeprefix(_COMPACT_PREFIX))
    elif not text.startswith("{"):
        raise Unreadable("it comes from neither export_world nor `folkmind export`")
    try:
        document: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"its JSON is broken or cut short ({error})") from None
    version = document.get(MARKER) if isinstance(document, dict) else None
    if not isinstance(version, int | float) or not 1 <= version < 2**31:
        raise Unreadable(f'it has no format number under "{MARKER}"')
    return document


def _unpacked(encoded: str) -> str:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.b64decode(encoded), _MAX_UNPACKED_BYTES)
        if unpacker.eof:
            return data.decode()
    except (binascii.Error, ValueError, zlib.error):
        pass
    raise Unreadable("it was changed or cut short after it was exported")


def _listed(document: dict[str, Any]) -> list[Record]:
    listed = document.get("records")
    if not isinstance(listed, list):
        raise Unreadable('it has no list of "records"')
    records = []
    for number, fields in enumerate(listed, 1):
        match fields:
            case {"partition": str(partition), "kind": str(kind), "key": str(key), "value": value}:
                records.append(Record(partition, kind, key, value))
            case _:
                raise Unreadable(f"record {number} lacks a partition, kind, key or value")
    if "checksum" in document and document["checksum"] != _checksum(listed):
        raise Unreadable(
            "its checksum does not match, so it was changed after it was exported. If you edited"
            ' it on purpose, remove its "checksum"'
        )
    return records


@cache
def _adapters(kind: str) -> tuple[TypeAdapter[Any], ...]:
    """Of a character's name, the key and the value."""
    return tuple(map(TypeAdapter, (Name, KINDS[kind].key_schema, KINDS[kind].schema)))


def checked(record: Record) -> Record:
    def refusal(cause: str) -> Unreadable:
        return Unreadable(
            f"the {quoted(record.kind)} record {quoted(record.key)}"
            f" of {quoted(record.partition)} {cause}"
        )

    kind = KINDS.get(record.kind)
    is_agents = record.partition.startswith(AGENT)
    if kind is None or kind.partition == REPLAY:
        raise refusal("is of a kind that this version of Folkmind does not know")
    if kind.partition != (AGENT if is_agents else record.partition):
        raise refusal("is in the wrong partition")
    names, keys, values = _adapters(record.kind)
    try:
        if is_agents:
            names.validate_python(record.partition.removeprefix(AGENT))
        keys.validate_python(record.key)
        value = values.dump_python(values.validate_python(record.value), exclude_unset=True)
    except ValidationError as error:
        raise refusal(f"is invalid: {describe(error)}") from None
    return record._replace(value=_in_given_order(value, record.value))


def _in_given_order(value: Any, given: Any) -> Any:
    """Undoes the schema's reordering of keys, so that a world exports the same after an import."""
    if not isinstance(value, _CONTAINERS):
        return value
    if isinstance(value, dict) and isinstance(given, dict):
        return {key: _in_given_order(value[key], given[key]) for key in given if key in value}
    if isinstance(value, list) and isinstance(given, list) and len(value) == len(given):
        return list(map(_in_given_order, value, given))
    return value


def _with_true_tallies(records: list[Record]) -> list[Record]:
    """Recounts what is derived from memories, which an edited file would leave wrong."""
    unique = {record[:3]: record for record in records}
    if len(unique) < len(records):
        raise Unreadable("two records have the same partition, kind and key")
    tallies = {
        record.key: Tally(active=0, total=0, added=record.value["added"])
        for record in records
        if record.kind == TALLY.name
    }
    for partition, kind, key, value in records:
        if not partition.startswith(AGENT):
            continue
        tally = tallies.setdefault(partition.removeprefix(AGENT), Tally(active=0, total=0, added=0))
        if kind == MEMORY.name:
            summary_id = value.get("summary_id")
            if summary_id and (partition, kind, summary_id) not in unique:
                raise Unreadable(f"the summary of {quoted(key)} in {quoted(partition)} is missing")
            tally["active"] += value.get("active", True)
            tally["total"] += 1
    for agent, tally in tallies.items():
        record = Record(TALLY.partition, TALLY.name, agent, tally)
        unique[record[:3]] = record
    return list(unique.values())
