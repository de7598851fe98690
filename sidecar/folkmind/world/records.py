"""The one form in which every feature keeps its state.

A world is a set of records. Stores, slots and exports know nothing else, so a feature that keeps
its state in a `Kind` is saved, loaded and exported with no code of its own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from json.encoder import encode_basestring
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from pydantic_core import from_json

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
    return f"[{encode_basestring(first)}, {encode_basestring(second)}]"


class Records:
    """The loaded records of the world, or of one character. Each change goes into `changes`."""

    def __init__(self, agent: str = "") -> None:
        self._agent = agent
        self.changes: ChangeSet = {}
        self._values: dict[str, dict[str, Any]] = {}
        self._partitions: dict[str, str] = {}
        self._keys_by_part: dict[str, dict[str, dict[str, None]]] = {}

    def load(self, record: Record) -> None:
        self._values.setdefault(record.kind, {})[record.key] = record.value
        self._partitions[record.kind] = record.partition

    def get(self, kind: Kind[ValueT], key: str = "") -> ValueT | None:
        values = self._values.get(kind.name)
        return values.get(key) if values else None

    def items(self, kind: Kind[ValueT]) -> Iterator[tuple[str, ValueT]]:
        return iter(self._values.get(kind.name, {}).items())

    def keys_with(self, kind: Kind[Any], part: str) -> list[str]:
        """Those keys of a kind that `pair_key` made from `part` and anything else."""
        values = self._values.get(kind.name, {})
        if kind.name not in self._keys_by_part:
            self._keys_by_part[kind.name] = {}
            self._index(kind, list(values))
        return [key for key in self._keys_by_part[kind.name].get(part, ()) if key in values]

    def _index(self, kind: Kind[Any], keys: list[str]) -> None:
        index = self._keys_by_part[kind.name]
        for key, parts in zip(keys, from_json(f"[{','.join(keys)}]"), strict=True):
            for part in parts:
                index.setdefault(part, {})[key] = None

    def put(self, kind: Kind[ValueT], key: str, value: ValueT | None) -> None:
        if is_same(value, self.get(kind, key)):
            return
        values = self._values.setdefault(kind.name, {})
        if value is None:
            del values[key]
        else:
            values[key] = value
            if kind.name in self._keys_by_part:
                self._index(kind, [key])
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

    def move_to(self, agent: str) -> None:
        """Makes a character's records those of another name, all as changes."""
        self._agent = agent
        self._partitions = dict.fromkeys(self._partitions, AGENT + agent)
        self.changes = {record[:3]: record.value for record in self.in_partition(AGENT + agent)}

    def in_partition(self, partition: str) -> Iterator[Record]:
        for name, values in self._values.items():
            if self._partitions[name] == partition:
                yield from (Record(partition, name, key, value) for key, value in values.items())

    def take_changes(self) -> ChangeSet:
        changes, self.changes = self.changes, {}
        return changes
