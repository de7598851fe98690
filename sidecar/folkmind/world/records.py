"""The one form in which every feature keeps its state.

A world is a set of records. Stores, slots and exports know nothing else, so a feature that keeps
its state in a `Kind` is saved, loaded and exported with no code of its own.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from folkmind.memory.sameness import is_same
from folkmind.memory.table import MemoryTable
from folkmind_protocol.values import Message

ValueT = TypeVar("ValueT")

# Partitions are what is loaded together.
WORLD = "world"
SETUP = "setup"
REPLAY = "replay"
AGENT = "agent:"
# These describe the game and its clients, not a playthrough, so replacing the world keeps them.
KEPT_PARTITIONS = (SETUP, REPLAY)


class Record(NamedTuple):
    """`value` is anything but None that JSON can hold. It is never changed in place."""

    partition: str
    kind: str
    key: str
    value: Any


# (partition, kind, key) to the new value, or to None for a deletion.
ChangeSet: TypeAlias = dict[tuple[str, str, str], Any]


@dataclass(frozen=True)
class Kind(Generic[ValueT]):
    """A sort of record. `schema` and `key_schema` check those that come from outside.

    `is_secret` is for a character's records that can tell of a secret. It gets the character's
    memories, the key and the value.
    """

    name: str
    partition: str
    schema: Any
    key_schema: Any = str
    is_secret: Callable[[MemoryTable, str, ValueT], bool] | None = None


def pair_key(first: str, second: str) -> str:
    return json.dumps([first, second], ensure_ascii=False)


class Records:
    """The loaded records of the world, or of one character. Each change goes into `changes`."""

    def __init__(self, agent: str = "") -> None:
        self._agent = agent
        self.changes: ChangeSet = {}
        self._values: dict[str, dict[str, Any]] = {}
        self._partitions: dict[str, str] = {}

    def load(self, record: Record) -> None:
        self._values.setdefault(record.kind, {})[record.key] = record.value
        self._partitions[record.kind] = record.partition

    def get(self, kind: Kind[ValueT], key: str = "") -> ValueT | None:
        values = self._values.get(kind.name)
        return values.get(key) if values else None

    def items(self, kind: Kind[ValueT]) -> Iterator[tuple[str, ValueT]]:
        return iter(self._values.get(kind.name, {}).items())

    def put(self, kind: Kind[ValueT], key: str, value: ValueT | None) -> None:
        if is_same(value, self.get(kind, key)):
            return
        values = self._values.setdefault(kind.name, {})
        if value is None:
            del values[key]
        else:
            values[key] = value
        partition = self._partitions[kind.name] = kind.partition + self._agent
        self.changes[partition, kind.name, key] = value

    def configure(self, kind: Kind[dict[str, Any]], settings: Message) -> None:
        """Stores the settings that were given, and keeps the others."""
        given = settings.model_dump(exclude_unset=True)
        self.put(kind, "", (self.get(kind) or {}) | given or None)

    def count(self, kind: Kind[Any] | None = None) -> int:
        if kind:
            return len(self._values.get(kind.name, ()))
        return sum(map(len, self._values.values()))

    def in_partition(self, partition: str) -> Iterator[Record]:
        for name, values in self._values.items():
            if self._partitions[name] == partition:
                yield from (Record(partition, name, key, value) for key, value in values.items())

    def take_changes(self) -> ChangeSet:
        changes, self.changes = self.changes, {}
        return changes
