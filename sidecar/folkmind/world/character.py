"""One character in memory: joins its memories to their index, their records and their events."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

from folkmind.memory.editor import Edit, MemoryEditor
from folkmind.memory.sameness import is_same
from folkmind.memory.stored import from_stored
from folkmind.memory.table import unless_secret
from folkmind.search.index import SearchIndex
from folkmind.search.meaning import embedded_text
from folkmind.world.embeddings import Embeddings
from folkmind.world.kinds import EMBEDDING, MEMORY, Tally
from folkmind.world.records import AGENT, ChangeSet, Record, Records
from folkmind.world.secrecy import SecretText
from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.memories import (
    MemoriesConsolidated,
    MemoryAdded,
    MemoryForgotten,
    MemoryUpdated,
)

# A write indexes this many memories itself. More than that is left to the background.
_INDEXED_IN_A_WRITE = 4
# What each takes of RAM besides its text, as tests/world/test_loading.py measures it.
_CHARACTER_BYTES = 4000
_ROW_BYTES = 520
_INDEX_BYTES = 8000
_INDEXED_ROW_BYTES = 150
_RECORD_BYTES = 700
_NO_DEFAULT = object()
_STORED_FIELDS = [
    (position, name, Memory._field_defaults.get(name, _NO_DEFAULT))
    for position, name in enumerate(Memory._fields)
    if name != "id"
]


class Character:
    def __init__(self, name: str, language: str, added: int = 0) -> None:
        self.name = name
        self.editor = MemoryEditor(name)
        self.table = self.editor.table
        self.embeddings = Embeddings(self.table)
        # What other features keep about this character.
        self.records = Records(name)
        self.partition = AGENT + name
        # Row numbers change at each load. These do not, which makes them fit for cursors.
        self.orders = array("q")
        self._added = added
        self._language = language
        self._index: SearchIndex | None = None
        self._public_index: SearchIndex | None = None
        # A number that is higher for a character that was used later.
        self.used_at = 0
        self.was_ever_changed = False

    @property
    def index(self) -> SearchIndex:
        """Made when it is first needed, since many characters are never searched."""
        if self._index is None:
            self._index = SearchIndex(self.table, self._language)
        return self._index

    @property
    def _indexes(self) -> list[SearchIndex]:
        return [each for each in (self._index, self._public_index) if each is not None]

    def estimate_bytes(self) -> int:
        rows, text = len(self.table.rows), self.table.text_size
        indexed = (_INDEX_BYTES + rows * _INDEXED_ROW_BYTES + text) * len(self._indexes)
        others = self.records.count() * _RECORD_BYTES + self.embeddings.estimate_bytes()
        return _CHARACTER_BYTES + rows * _ROW_BYTES + text + indexed + others

    @property
    def whole(self) -> "Character":
        """The character with its secrets. Nothing that is read from it may reach the caller."""
        return self

    def hides(self, memory_id: str) -> bool:
        """Whether the id belongs to a secret that the running call may not see."""
        return False

    def uses_id(self, memory_id: str) -> bool:
        return memory_id in self.table.row_of or self.hides(memory_id)

    def public_index(self) -> SearchIndex:
        """A filter would not do: secrets would show in rarities, neighbours and spellings."""
        table = self.table.public()
        if table is self.table:
            return self.index
        if self._public_index is None:
            self._public_index = SearchIndex(table, self._language)
        return self._public_index

    @property
    def backlog(self) -> int:
        """How many rows its indexes have yet to take in."""
        return sum(index.backlog for index in self._indexes)

    def catch_up(self, rows: int) -> None:
        for index in self._indexes:
            index.catch_up(rows)

    @property
    def is_changed(self) -> bool:
        return bool(self.editor.edits or self.records.changes)

    def load_memories(self, records: Sequence[Record]) -> None:
        """Takes in stored memories, in the order in which they were added."""
        stored = [record.value for record in records]
        self.table.extend(from_stored([record.key for record in records], stored))
        self.orders.extend([fields["order"] for fields in stored])
        self.editor.drafts.update((each.key, None) for each in records if each.value.get("draft"))
        if self.orders:
            self._added = max(self._added, self.orders[-1] + 1)

    def load_others(self, records: Iterable[Record]) -> None:
        """Takes in the other records, after all memories."""
        for record in records:
            if record.kind != EMBEDDING.name:
                self.records.load(record)
            elif record.key in self.table.row_of:
                self.embeddings.load(self.table.row_of[record.key], record.value)

    def set_language(self, language: str) -> None:
        self._language, self._index, self._public_index = language, None, None

    def order_of(self, row: int) -> int:
        """Also of a row that the running write has added, or is yet to add."""
        known = len(self.orders)
        return self.orders[row] if row < known else self._added + row - known

    def tally(self) -> Tally:
        return Tally(active=self.table.active_count, total=len(self.table), added=self._added)

    def pass_on_edits(self, changes: ChangeSet, events: list[Event]) -> list[Edit]:
        """Gives edits to the index, `changes` and `events`. Returns one for each memory."""
        while len(self.orders) < len(self.table.rows):
            self.orders.append(self._added)
            self._added += 1
        net: dict[int, Edit] = {}
        for edit in self.editor.edits:
            first = net.get(edit.row)
            net[edit.row] = edit if first is None else Edit(edit.row, first.old, edit.new)
        self.editor.edits.clear()
        for row, old, new in net.values():
            if old is not None:
                self._reindex(row, old, new)
                reworded = new is None or embedded_text(old) != embedded_text(new)
                if reworded and self.embeddings.drop(row):
                    changes[self.partition, EMBEDDING.name, old.id] = None
            if memory := new or old:
                changes[self.partition, MEMORY.name, memory.id] = new and self._stored(row, new)
        if self._index and self._index.backlog <= _INDEXED_IN_A_WRITE:
            self._index.catch_up(_INDEXED_IN_A_WRITE)
        events.extend(self._events(list(net.values())))
        return list(net.values())

    def erase(self, changes: ChangeSet) -> None:
        """Deletes all of its records, with those that the running write has removed."""
        for memory in (*self.table, *(edit.old for edit in self.editor.edits if edit.old)):
            for kind in (MEMORY.name, EMBEDDING.name):
                changes[self.partition, kind, memory.id] = None
        changes.update(dict.fromkeys(self.records.take_changes()))
        for record in self.records.in_partition(self.partition):
            changes[record[:3]] = None

    def take_name(self, name: str) -> None:
        """Stores all of it again, under that name. Its vectors are made afresh."""
        self.name = self.editor.agent = name
        self.partition = AGENT + name
        self.records.move_to(name)
        self.embeddings = Embeddings(self.table)
        for memory in list(self.table):
            self.editor.touch(memory.id)

    def _reindex(self, row: int, old: Memory, new: Memory | None) -> None:
        if self._index:
            self._index.replaced(row, old, new)
        if self._public_index and not old.secret:
            self._public_index.replaced(row, old, unless_secret(new))
        elif old.secret and unless_secret(new):
            self._public_index = None  # An index takes new rows only at its end.

    def _stored(self, row: int, memory: Memory) -> dict[str, Any]:
        fields = {name: memory[at] for at, name, default in _STORED_FIELDS if memory[at] != default}
        fields["order"] = self.orders[row]
        if memory.id in self.editor.drafts:
            fields["draft"] = True
        return fields

    def _events(self, edits: list[Edit]) -> Iterable[Event]:
        grown = {
            new.summary_id
            for _, old, new in edits
            if new and new.summary_id and (old is None or old.summary_id != new.summary_id)
        }
        summaries = []
        for _, old, new in edits:
            if new is None:
                if old is not None:
                    yield MemoryForgotten(self.name, SecretText(old.id) if old.secret else old.id)
            elif new.id in grown:
                summaries.append(new)
            elif old is None:
                yield MemoryAdded(self.name, new)
            elif not is_same(old._replace(active=new.active, summary_id=new.summary_id), new):
                yield MemoryUpdated(self.name, new)
        if summaries:
            yield MemoriesConsolidated(self.name, summaries)
