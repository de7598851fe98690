"""Checks records that come from outside against their kinds."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import groupby, islice, repeat
from operator import itemgetter, or_
from typing import Annotated, Any, Required

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from pydantic_core import SchemaSerializer, SchemaValidator
from typing_extensions import TypedDict

from folkmind.runtime.registry import KINDS
from folkmind.world.formats import as_record
from folkmind.world.kinds import MEMORY, TALLY, Tally
from folkmind.world.records import AGENT, REPLAY, Record
from folkmind_protocol import limits
from folkmind_protocol.validation import describe, quoted
from folkmind_protocol.values import Fraction, Metadata, Name

# Checking many in one call is quicker. More at once would keep the interpreter from the event loop.
_RECORDS_PER_BATCH = 100
_CONTAINERS = (dict, list)


_Label = Annotated[str, Field(max_length=limits.MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")]
_NOT_BLANK = r"^[\s\x1c-\x1f]*[^\s\x00\x1c-\x1f][^\x00]*$"
_Name = Annotated[str, Field(max_length=limits.MAX_NAME_LENGTH, pattern=_NOT_BLANK)]
_Names = Annotated[list[_Name], Field(max_length=limits.MAX_LABELS)]


@with_config(ConfigDict(strict=True, extra="forbid"))
class PlainMemory(TypedDict, total=False):
    """Accepts most memories, and none that `StoredMemory` refuses, without a call into Python."""

    timestamp: Required[Annotated[int, Field(ge=-limits.MAX_SECONDS, le=limits.MAX_SECONDS)]]
    content: Required[Annotated[str, Field(max_length=limits.MAX_TEXT_LENGTH, pattern=_NOT_BLANK)]]
    order: Required[Annotated[int, Field(ge=0, le=2**53)]]
    summary: Annotated[str, Field(max_length=limits.MAX_TEXT_LENGTH, pattern=_NOT_BLANK)]
    category: _Label
    location: _Label
    source: _Label
    summary_id: _Label
    participants: _Names
    tags: _Names
    importance: Fraction
    confidence: Fraction
    pinned: bool
    secret: bool
    active: bool
    metadata: Metadata


class Unreadable(Exception):
    pass


def checked(records: Iterable[Record]) -> list[Record]:
    """With their values as Folkmind stores them: a whole 3.0 becomes 3 where that is meant."""
    result = []
    for _, alike in groupby(records, itemgetter(0, 1)):
        while batch := list(islice(alike, _RECORDS_PER_BATCH)):
            result += _checked_batch(batch)
    return result


@cache
def _checks(kind: str) -> tuple[list[SchemaValidator], SchemaSerializer]:
    """For a character's name, a key and a value, and what turns a value back into plain data."""
    adapters = [TypeAdapter(each) for each in (Name, KINDS[kind].key_schema, KINDS[kind].schema)]
    for adapter in adapters:
        adapter.rebuild()
    validators = [SchemaValidator(_failing_fast(adapter.core_schema)) for adapter in adapters]
    return validators, adapters[-1].serializer


def _failing_fast(schema: Any) -> Any:
    """Otherwise a list of a million faults gets a million descriptions, which fill the RAM."""
    if isinstance(schema, list):
        return list(map(_failing_fast, schema))
    if not isinstance(schema, dict):
        return schema
    inner = {key: _failing_fast(value) for key, value in schema.items()}
    return inner | {"fail_fast": True} if inner.get("type") in ("list", "dict", "tuple") else inner


@cache
def _plain_memories() -> TypeAdapter[tuple[list[str], list[PlainMemory]]]:
    return TypeAdapter(tuple[list[_Name], list[PlainMemory]])


def _checked_batch(batch: list[Record]) -> list[Record]:
    """They have the same partition and kind."""
    partition, name, _, _ = batch[0]
    kind = KINDS.get(name)
    if kind is None or kind.partition == REPLAY:
        raise _refusal(batch[0], "is of a kind that this version of Folkmind does not know")
    if kind.partition != (AGENT if partition.startswith(AGENT) else partition):
        raise _refusal(batch[0], "is in the wrong partition")
    _, _, keys, given = zip(*batch, strict=True)
    agent = partition.removeprefix(AGENT)
    if kind is MEMORY:
        with suppress(ValidationError):
            _, plain = _plain_memories().validate_python(([agent, *keys], list(given)))
            return _with_values(batch[0], keys, map(or_, given, plain))
    (names, key_check, value_check), serializer = _checks(name)
    values = []
    for record in batch:
        try:
            names.validate_python(agent)
            key_check.validate_python(record.key)
            valid = value_check.validate_python(record.value)
        except ValidationError as error:
            raise _refusal(record, f"is invalid: {describe(error)}") from None
        values.append(
            _in_given_order(serializer.to_python(valid, exclude_unset=True), record.value)
        )
    return _with_values(batch[0], keys, values)


def _with_values(first: Record, keys: Iterable[str], values: Iterable[Any]) -> list[Record]:
    return list(map(as_record, zip(repeat(first.partition), repeat(first.kind), keys, values)))


def _refusal(record: Record, cause: str) -> Unreadable:
    partition, kind, key = map(quoted, record[:3])
    return Unreadable(f"the {kind} record {key} of {partition} {cause}")


def _in_given_order(value: Any, given: Any) -> Any:
    """Undoes the schema's reordering of keys, so that a world exports the same after an import."""
    if isinstance(value, dict) and isinstance(given, dict):
        return {
            key: _in_given_order(inner, given[key]) if type(inner) in _CONTAINERS else inner
            for key in given
            if (inner := value.get(key, value)) is not value
        }
    if isinstance(value, list) and isinstance(given, list) and len(value) == len(given):
        return list(map(_in_given_order, value, given))
    return value


def with_true_tallies(records: list[Record]) -> list[Record]:
    """Recounts what is derived from memories, which an edited file would leave wrong."""
    names = set(map(itemgetter(0, 1, 2), records))
    if len(names) < len(records):
        raise Unreadable("two records have the same partition, kind and key")
    tallies = {
        record.key: Tally(active=0, total=0, added=record.value["added"])
        for record in records
        if record.kind == TALLY.name
    }
    for (partition, kind), alike in groupby(records, itemgetter(0, 1)):
        if not partition.startswith(AGENT):
            continue
        tally = tallies.setdefault(partition.removeprefix(AGENT), Tally(active=0, total=0, added=0))
        for _, _, key, value in alike if kind == MEMORY.name else ():
            summary_id = value.get("summary_id")
            if summary_id and (partition, kind, summary_id) not in names:
                raise Unreadable(f"the summary of {quoted(key)} in {quoted(partition)} is missing")
            tally["active"] += value.get("active", True)
            tally["total"] += 1
    recounted = [
        record._replace(value=tallies.pop(record.key)) if record.kind == TALLY.name else record
        for record in records
    ]
    return recounted + [Record(TALLY.partition, TALLY.name, *item) for item in tallies.items()]
