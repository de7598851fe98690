"""One character's memories as numbered rows, with columns for filtering and ranking."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import itemgetter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from folkmind_protocol.facts import IDENTITY
from folkmind_protocol.memories import Memory, MemoryFilter

Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
_Label: TypeAlias = tuple[str, str]

SUMMARY_CATEGORY = "summary"
_COLUMNS = ("timestamps", "importances", "held", "active", "pinned")
_FIRST_CAPACITY = 16
_FACT_BYTES = 400
# Maps and numbers take this many times the room of their text.
_METADATA_GROWTH = 6
_SECRET: _Label = ("secret", "")
_HEARD: _Label = ("heard", "")
REFUTED: _Label = ("refuted", "")
WITH_FACTS: _Label = ("facts", "")
# Memories without facts that agree in all other fields than these have the same labels.
_UNLABELLED = {"id", "timestamp", "content", "summary", "importance", "confidence", "metadata"}
_labelled_fields = itemgetter(
    *(at for at, name in enumerate(Memory._fields) if name not in _UNLABELLED | {"facts"})
)


class MemoryTable:
    """Rows are in the order of adding. An edit keeps its row, and forgetting leaves a gap.

    Gaps close when a character is loaded again, so no result may depend on them. The columns are
    longer than the table; beyond its end, `held` and `active` are false.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.rows: list[Memory | None] = []
        self.row_of: dict[str, int] = {}
        self.timestamps = np.zeros(_FIRST_CAPACITY, np.float64)
        self.importances = np.zeros(_FIRST_CAPACITY, np.float64)
        self.held = np.zeros(_FIRST_CAPACITY, np.bool_)
        self.active = np.zeros(_FIRST_CAPACITY, np.bool_)
        self.pinned = np.zeros(_FIRST_CAPACITY, np.bool_)
        self.active_count = 0
        # About the bytes of the texts, metadata and facts.
        self.text_size = 0
        self.secret_rows: set[int] = set()
        self._labelled: dict[_Label, array[int]] = {}
        self._public: MemoryTable | None = None
        self._times_said: Counter[object] | None = None

    def __len__(self) -> int:
        return len(self.row_of)

    def __iter__(self) -> Iterator[Memory]:
        return (memory for memory in self.rows if memory is not None)

    def get(self, memory_id: str) -> Memory | None:
        row = self.row_of.get(memory_id)
        return None if row is None else self.rows[row]

    def at(self, rows: Rows) -> list[Memory]:
        return [memory for row in rows.tolist() if (memory := self.rows[row]) is not None]

    def public(self) -> "MemoryTable":
        """This table with a gap for each secret, to be read only.

        Without secrets that is the table itself. Otherwise it is made once, and then kept in step.
        """
        if self._public is None and self.secret_rows:
            self._public = MemoryTable()
            for memory in self.rows:
                self._public.append(unless_secret(memory))
        return self if self._public is None else self._public

    def is_secret(self, memory_id: str) -> bool:
        return self.row_of.get(memory_id) in self.secret_rows

    def append(self, memory: Memory | None) -> int:
        if self._public is not None:
            self._public.append(None)
        row = len(self.rows)
        self._reserve(row + 1)
        self.rows.append(None)
        self.replace(row, memory)
        return row

    def extend(self, memories: Sequence[Memory]) -> None:
        """Several times faster than `append`, for a table that is being loaded."""
        assert self._public is None
        self._times_said = None
        if not memories:
            return
        rows = range(len(self.rows), len(self.rows) + len(memories))
        span, fields = slice(rows.start, rows.stop), Memory._make(zip(*memories, strict=True))
        self._reserve(rows.stop)
        self.rows += memories
        self.row_of.update(zip(fields.id, rows, strict=True))
        self.timestamps[span], self.importances[span] = fields.timestamp, fields.importance
        self.held[span], self.active[span], self.pinned[span] = True, fields.active, fields.pinned
        self.active_count += int(np.count_nonzero(self.active[span]))
        self.text_size += sum(map(_text_size, memories))
        self.secret_rows.update(compress(rows, (memory.secret for memory in memories)))
        alike: dict[object, list[array[int]]] = {}
        for row, memory, key in zip(rows, memories, map(_labelled_fields, memories), strict=True):
            if memory.facts or (lists := alike.get(key)) is None:
                lists = [self._labelled.setdefault(each, array("i")) for each in labels_of(memory)]
                if not memory.facts:
                    alike[key] = lists
            for labelled in lists:
                labelled.append(row)

    def _reserve(self, rows: int) -> None:
        if rows > len(self.held):
            more = max(rows - len(self.held), len(self.held))
            for name in _COLUMNS:
                column = getattr(self, name)
                setattr(self, name, np.concatenate([column, np.zeros(more, column.dtype)]))

    def replace(self, row: int, memory: Memory | None) -> None:
        """Puts a new version of a memory in its row, or with None forgets it."""
        old = self.rows[row]
        self.rows[row] = memory
        if old is not None:
            del self.row_of[old.id]
            self.active_count -= old.active
            self.text_size -= _text_size(old)
            if old.secret:
                self.secret_rows.remove(row)
        if memory is None:
            self.held[row] = self.active[row] = self.pinned[row] = False
        else:
            self.row_of[memory.id] = row
            self.active_count += memory.active
            self.text_size += _text_size(memory)
            self.timestamps[row] = memory.timestamp
            self.importances[row] = memory.importance
            self.held[row] = True
            self.active[row] = memory.active
            self.pinned[row] = memory.pinned
            if memory.secret:
                self.secret_rows.add(row)
        self._relabel(row, labels_of(old), labels_of(memory))
        if self._times_said is not None:
            _recount(self._times_said, old, -1)
            _recount(self._times_said, memory, 1)
        if self._public is not None:
            self._public.replace(row, unless_secret(memory))

    def times_said(self, memory: Memory) -> int:
        """How many memories have its words, teller and secrecy. Summaries are not counted."""
        if self._times_said is None:
            self._times_said = Counter(map(_words, self))
        return self._times_said[_words(memory)] if memory.category != SUMMARY_CATEGORY else 0

    def is_summary(self, memory_id: str) -> bool:
        """Whether consolidation made this memory. A summary never outlives its last source."""
        return ("summary_id", memory_id) in self._labelled

    def mentions(self, participant: str) -> bool:
        return ("participant", participant) in self._labelled

    def rows_with(self, field: str, value: str) -> Sequence[int]:
        """`labelled` without a copy, for the few rows of a rare label."""
        return self._labelled.get((field, value), ())

    def summaries(self) -> Rows:
        rows = self.labelled("category", SUMMARY_CATEGORY)
        return rows[[self.is_summary(memory.id) for memory in self.at(rows)]]

    def without_summaries(self, rows: Rows) -> Rows:
        is_summary = np.zeros(len(self.rows), np.bool_)
        is_summary[self.summaries()] = True
        return rows[~is_summary[rows]]

    def labelled(self, field: str, value: str) -> Rows:
        """The rows with this `category`, `location`, `participant`, `tag` or `summary_id`."""
        return np.array(self._labelled.get((field, value), ()), dtype=np.intp)

    def select(self, conditions: MemoryFilter, *, consolidated_by_default: bool = False) -> Rows:
        """The rows that pass a filter, in order."""
        pool = self._pool(conditions, consolidated_by_default)
        return self._passing(np.flatnonzero(pool), conditions)

    def narrow(self, rows: Rows, conditions: MemoryFilter) -> Rows:
        """Those of a search's candidates that pass a filter."""
        return self._passing(rows[self._pool(conditions, True)[rows]], conditions)

    def _pool(self, conditions: MemoryFilter, consolidated_by_default: bool) -> Mask:
        everything = conditions.include_consolidated
        if everything is None:
            everything = consolidated_by_default or conditions.summary_id is not None
        return self.held if everything else self.active

    def _passing(self, rows: Rows, conditions: MemoryFilter) -> Rows:
        if conditions.min_importance is not None:
            rows = rows[self.importances[rows] >= conditions.min_importance]
        if conditions.after_timestamp is not None:
            rows = rows[self.timestamps[rows] > conditions.after_timestamp]
        if conditions.before_timestamp is not None:
            rows = rows[self.timestamps[rows] < conditions.before_timestamp]
        for field, value in (
            ("category", conditions.category),
            ("location", conditions.location),
            ("participant", conditions.participant),
            ("summary_id", conditions.summary_id),
            ("actor", conditions.actor),
            ("source", conditions.source),
            *(("tag", tag) for tag in conditions.tags or ()),
        ):
            if value is not None:
                rows = rows[self._have_label(rows, field, value)]
        if conditions.secret is not None:
            rows = rows[self._have_label(rows, *_SECRET) == conditions.secret]
        if conditions.heard is not None:
            rows = rows[self._have_label(rows, *_HEARD) == conditions.heard]
        if conditions.refuted is not None:
            rows = rows[self._have_label(rows, *REFUTED) == conditions.refuted]
        if (least := conditions.min_confidence) is not None:
            rows = rows[[memory.confidence >= least for memory in self.at(rows)]]
        return rows

    def _have_label(self, rows: Rows, field: str, value: str) -> Mask:
        has_label = np.zeros(len(self.rows), np.bool_)
        has_label[self.labelled(field, value)] = True
        return has_label[rows]

    def _relabel(self, row: int, old: set[_Label], new: set[_Label]) -> None:
        for label in old - new:
            self._labelled[label].remove(row)
            if not self._labelled[label]:
                del self._labelled[label]
        for label in new - old:
            if label not in self._labelled:
                self._labelled[label] = array("i")
            self._labelled[label].append(row)


def topic_label(subject: str, attribute: str) -> _Label:
    """Of the memories with a fact about this."""
    return "topic", f"{subject}\0{attribute}"


def unless_secret(memory: Memory | None) -> Memory | None:
    return None if memory is None or memory.secret else memory


def _words(memory: Memory) -> object:
    if memory.category == SUMMARY_CATEGORY:
        return None
    text = memory.summary or memory.content
    # Mostly the text alone, which takes no further RAM.
    return (text, memory.source, memory.secret) if memory.source or memory.secret else text


def _recount(counts: Counter[object], memory: Memory | None, change: int) -> None:
    if memory is not None:
        words = _words(memory)
        counts[words] += change
        if not counts[words]:
            del counts[words]


def _text_size(memory: Memory) -> int:
    size = len(memory.content) + len(memory.summary) + _FACT_BYTES * len(memory.facts)
    return size + _METADATA_GROWTH * len(repr(memory.metadata)) if memory.metadata else size


def labels_of(memory: Memory | None) -> set[_Label]:
    if memory is None:
        return set()
    labels = {("category", memory.category), ("location", memory.location)}
    for name in memory.participants:
        labels.add(("participant", name))
    for tag in memory.tags:
        labels.add(("tag", tag))
    if memory.summary_id:
        labels.add(("summary_id", memory.summary_id))
    if memory.secret:
        labels.add(_SECRET)
    if memory.source:
        labels.update((_HEARD, ("source", memory.source)))
    if memory.actor:
        labels.add(("actor", memory.actor))
    if memory.refuted:
        labels.add(REFUTED)
    for fact in memory.facts:
        labels.update((WITH_FACTS, topic_label(fact["subject"], fact["attribute"])))
        if fact["attribute"] == IDENTITY:
            labels.add(("identity", fact["value"]))
    return labels
