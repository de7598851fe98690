"""Finds out what an answer was made from, so that it is made again only when that changes.

While a hot read runs, the state hands out the stand-ins of this module. Whatever a stand-in does
not know of counts as a read of everything behind it, so a handler needs no care to be correct.
"""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from folkmind.memory.curves import Curve
from folkmind.memory.editor import Edit
from folkmind.memory.table import MemoryTable, labels_of
from folkmind.world.character import Character
from folkmind.world.kinds import MEMORY
from folkmind.world.records import AGENT, Kind, Records, ValueT
from folkmind_protocol.memories import Memory

# A partition, a kind and a key. None stands for all kinds, or for all keys.
Dependency: TypeAlias = tuple[str, str | None, str | None]

# Before a key, it means every key of a pair with this part. Before a kind, it means a label.
_PART = _LABEL = "\0"


class Dependencies:
    """The answer holds while these records stay, and the time is from `since` to before `until`."""

    __slots__ = ("records", "since", "until")

    def __init__(self) -> None:
        self.records: set[Dependency] = set()
        self.since, self.until = -math.inf, math.inf

    @property
    def is_timed(self) -> bool:
        return self.since > -math.inf or self.until < math.inf

    def includes(self, now: float) -> bool:
        return self.since <= now < self.until

    def limit(self, since: float, until: float) -> None:
        self.since, self.until = max(self.since, since), min(self.until, until)


def touched_by_change(kind: str, key: str) -> Iterator[tuple[str | None, str | None]]:
    """What may depend on a record, within its partition."""
    yield from ((kind, key), (kind, None), (None, None))
    if key.startswith('["'):
        with suppress(ValueError):
            yield from ((kind, f"{_PART}{part}") for part in json.loads(key))


def touched_by_edit(edit: Edit) -> Iterator[tuple[str | None, str | None]]:
    """What may depend on a memory besides that."""
    return ((_LABEL + field, value) for field, value in labels_of(edit.old) | labels_of(edit.new))


class Changing(float):
    """A number in an answer that follows a curve. Without one, it is the time itself."""

    __slots__ = ("curve",)
    curve: Curve | None

    def __new__(cls, value: float, curve: Curve | None) -> "Changing":
        number = super().__new__(cls, value)
        number.curve = curve
        return number


class TrackedRecords:
    def __init__(self, records: Records, partition: str, read: set[Dependency]) -> None:
        self._records, self._partition, self._read = records, partition, read

    def get(self, kind: Kind[ValueT], key: str = "") -> ValueT | None:
        self._note(kind, key)
        return self._records.get(kind, key)

    def items(self, kind: Kind[ValueT]) -> Iterator[tuple[str, ValueT]]:
        self._note(kind, None)
        return self._records.items(kind)

    def keys_with(self, kind: Kind[Any], part: str) -> list[str]:
        self._note(kind, _PART + part)
        return self._records.keys_with(kind, part)

    def __getattr__(self, name: str) -> Any:
        self._read.add((self._partition, None, None))
        return getattr(self._records, name)

    def _note(self, kind: Kind[Any], key: str | None) -> None:
        partition = self._partition if kind.partition == AGENT else kind.partition
        self._read.add((partition, kind.name, key))
        if kind.is_secret and type(self._records) is not Records:
            self._read.add((partition, MEMORY.name, None))  # They decide whether it is hidden.


class _TrackedRows(Sequence[Any]):
    def __init__(self, rows: list[Memory | None], partition: str, read: set[Dependency]) -> None:
        self._rows, self._partition, self._read = rows, partition, read

    def __getitem__(self, row: Any) -> Any:
        memory = self._rows[row]
        self._read.add((self._partition, MEMORY.name, getattr(memory, "id", None)))
        return memory

    def __len__(self) -> int:
        self._read.add((self._partition, MEMORY.name, None))
        return len(self._rows)

    def __iter__(self) -> Iterator[Memory | None]:
        return iter(self._rows[: len(self)])


class _TrackedTable:
    def __init__(self, table: MemoryTable, partition: str, read: set[Dependency]) -> None:
        self._table, self._partition, self._read = table, partition, read

    @property
    def rows(self) -> "_TrackedRows":
        return _TrackedRows(self._table.rows, self._partition, self._read)

    def rows_with(self, field: str, value: str) -> Sequence[int]:
        self._read.add((self._partition, _LABEL + field, value))
        return self._table.rows_with(field, value)

    def get(self, memory_id: str) -> Memory | None:
        self._read.add((self._partition, MEMORY.name, memory_id))
        return self._table.get(memory_id)

    def __getattr__(self, name: str) -> Any:
        self._read.add((self._partition, MEMORY.name, None))
        return getattr(self._table, name)

    def __len__(self) -> int:
        return len(self.row_of)

    def __iter__(self) -> Iterator[Memory]:
        return filter(None, self.rows)


class TrackedCharacter:
    def __init__(self, character: Character, read: set[Dependency]) -> None:
        self._character, self._read = character, read
        self.name = character.name
        self.records = TrackedRecords(character.records, character.partition, read)
        self.table = _TrackedTable(character.table, character.partition, read)

    @property
    def whole(self) -> "TrackedCharacter":
        whole = self._character.whole
        return self if whole is self._character else TrackedCharacter(whole, self._read)

    def order_of(self, row: int) -> int:
        self.table.rows[row]  # It stays the same for as long as that memory does.
        return self._character.order_of(row)

    def __getattr__(self, name: str) -> Any:
        self._read.add((self._character.partition, None, None))
        return getattr(self._character, name)
