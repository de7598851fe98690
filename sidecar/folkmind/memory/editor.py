"""Every change to one character's memories, with the invariants that they keep."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from folkmind.memory import consolidation, summaries
from folkmind.memory.entries import edited
from folkmind.memory.sameness import is_same
from folkmind.memory.summaries import Group
from folkmind.memory.table import MemoryTable, Rows
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory
from folkmind_protocol.validation import quoted


class Edit(NamedTuple):
    row: int
    old: Memory | None
    new: Memory | None


class MemoryEditor:
    """Changes the table and notes each change in `edits`. It checks before it changes anything.

    `drafts` are the summaries that still wait for their final text.
    """

    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.table = MemoryTable()
        self.drafts: dict[str, None] = {}
        self.edits: list[Edit] = []
        self._outdated: dict[str, None] = {}

    def add(self, memories: Iterable[Memory], now: float, limit: int) -> None:
        new: dict[str, Memory] = {}
        for memory in memories:
            known = self.table.get(memory.id) or new.setdefault(memory.id, memory)
            has_other_facts = memory.facts and not is_same(known.facts, memory.facts)
            if known.content != memory.content or has_other_facts:
                raise FolkmindError(
                    ErrorCode.ID_CONFLICT,
                    f"{quoted(self.agent)} already has a memory with the id {quoted(memory.id)} and"
                    f" other {'content' if known.content != memory.content else 'facts'}. Use"
                    " another id, or call update_memory.",
                )
        self._check_pins(sum(memory.pinned for memory in new.values()), limit)
        for memory in new.values():
            self._put(memory)
        self._fit(now, limit)

    def update(self, memory_id: str, changes: dict[str, Any], now: float, limit: int) -> None:
        old = self.require(memory_id)
        if self.table.is_summary(memory_id):
            raise FolkmindError(
                ErrorCode.INVALID_ARGUMENT,
                f"{quoted(memory_id)} is a summary, which follows from its sources. Edit those;"
                " the filter `summary_id` lists them.",
            )
        new = edited(old, changes)
        if new == old and is_same((new.metadata, new.facts), (old.metadata, old.facts)):
            return
        self._check_pins(new.pinned - old.pinned, limit)
        if old.summary_id:
            self._outdated[old.summary_id] = None
        if new.pinned:
            self._put(new._replace(active=True, summary_id=""))
        elif old.summary_id and Group.of(new) != Group.of(old):
            self._retire([new])
        else:
            self._put(new)
        self._redraft()
        self._fit(now, limit)

    def forget(self, memory_id: str) -> None:
        memory = self.require(memory_id)
        for source in self.sources(memory_id):
            self._put(source._replace(summary_id=""))
        self._remove(memory)
        if memory.summary_id:
            self._outdated[memory.summary_id] = None
            self._redraft()

    def consolidate_old(self, now: float, limit: int) -> None:
        self._retire(self.table.at(consolidation.candidates(self.table, now, limit).old))
        self._redraft()

    def apply_limit(self, now: float, limit: int) -> None:
        pinned = int(np.count_nonzero(self.table.pinned))
        if pinned > limit:
            raise self._too_many_pinned(pinned, limit)
        self._fit(now, limit)

    def rewrite(self, edit: Callable[[Memory], Memory]) -> None:
        """For an edit that has no bearing on what is active."""
        for memory in list(self.table):
            if (edited_memory := edit(memory)) != memory:
                self._put(edited_memory)

    def touch(self, memory_id: str) -> None:
        """Notes an edit that changes nothing, for those that follow the memory."""
        self._put(self.require(memory_id))

    def mark_refuted(self, memory_id: str, *, refuted: bool = True) -> None:
        self._put(self.require(memory_id)._replace(refuted=refuted))
        if summary_id := self.require(memory_id).summary_id:
            self._outdated[summary_id] = None
            self._redraft()

    def sources(self, summary_id: str) -> list[Memory]:
        return self.table.at(np.sort(self.table.labelled("summary_id", summary_id)))

    def finish_summary(self, summary_id: str, highlights: list[Memory]) -> None:
        del self.drafts[summary_id]
        self._put(summaries.finished(self.require(summary_id), highlights))

    def _fit(self, now: float, limit: int) -> None:
        table = self.table
        if table.active_count <= limit:
            return
        target = limit - consolidation.headroom(limit)
        share = consolidation.summary_share(limit)
        leaving = consolidation.candidates(table, now, limit)
        self._shrink(np.concatenate([leaving.old, leaving.recent]), target, share)
        # The rest go only as far as the limit demands, so that what just happened stays in view.
        self._hide_summaries(table.active_count - limit)
        self._shrink(leaving.latest, limit, share=0)
        if table.active_count > limit:
            self._shrink(leaving.important, target, share)
            self._hide_summaries(table.active_count - limit)

    def _shrink(self, leaving: Rows, target: int, share: int) -> None:
        # New summaries take up some of the room that was made, hence the rounds.
        while len(leaving) and (excess := self.table.active_count - target) > 0:
            self._retire(self.table.at(leaving[:excess]))
            leaving = leaving[excess:]
            self._hide_summaries(len(consolidation.active_summaries(self.table)) - share)
        self._redraft()

    def _hide_summaries(self, number: int) -> None:
        if number > 0:
            for summary in self.table.at(consolidation.active_summaries(self.table)[:number]):
                self._put(summary._replace(active=False))

    def _retire(self, memories: list[Memory]) -> None:
        groups: dict[Group, list[Memory]] = {}
        for memory in memories:
            groups.setdefault(Group.of(memory), []).append(memory)
        for group, waiting in groups.items():
            for summary_id in map(group.summary_id, count(1)):
                room = self._room_in(summary_id, group)
                if room <= 0:
                    continue
                moving, waiting = waiting[:room], waiting[room:]
                for memory in moving:
                    self._put(memory._replace(active=False, summary_id=summary_id))
                summary = self.table.get(summary_id) or summaries.draft(summary_id, moving[:1])
                self._put(summary._replace(active=True))
                self._outdated[summary_id] = None
                if not waiting:
                    break

    def _room_in(self, summary_id: str, group: Group) -> int:
        holder = self.table.get(summary_id)
        if holder is None:
            return summaries.MAX_SOURCES
        # The id may be a game's own, or a summary's whose week a shift of time has moved.
        if not self.table.is_summary(summary_id) or Group.of(holder) != group:
            return 0
        return summaries.MAX_SOURCES - len(self.table.labelled("summary_id", summary_id))

    def _redraft(self) -> None:
        """Rewrites summaries at once, so that edited or forgotten words do not linger in them."""
        for summary_id in self._outdated:
            summary = self.table.get(summary_id)
            assert summary is not None
            sources = self.sources(summary_id)
            if not sources:
                self._remove(summary)
                continue
            rewritten = summaries.draft(summary_id, sources)
            self._put(rewritten._replace(active=summary.active))
            if rewritten.metadata["draft"]:
                self.drafts[summary_id] = None
            else:
                self.drafts.pop(summary_id, None)
        self._outdated.clear()

    def _check_pins(self, added: int, limit: int) -> None:
        if added > 0 and (pinned := int(np.count_nonzero(self.table.pinned)) + added) > limit:
            raise self._too_many_pinned(pinned, limit)

    def _too_many_pinned(self, pinned: int, limit: int) -> FolkmindError:
        return FolkmindError(
            ErrorCode.TOO_MANY_PINNED,
            f"{quoted(self.agent)} would have {pinned} pinned memories with a memory_limit of"
            f" {limit}. Unpin some, or use a higher limit.",
        )

    def require(self, memory_id: str) -> Memory:
        memory = self.table.get(memory_id)
        if memory is None:
            raise self._not_found(memory_id)
        return memory

    def _not_found(self, memory_id: str) -> FolkmindError:
        return FolkmindError(
            ErrorCode.NOT_FOUND,
            f"{quoted(self.agent)} has no memory with the id {quoted(memory_id)}."
            " Use an id that add_memory or a listing returned for this character.",
        )

    def _put(self, memory: Memory) -> None:
        row = self.table.row_of.get(memory.id)
        if row is None:
            self.edits.append(Edit(self.table.append(memory), None, memory))
        else:
            self.edits.append(Edit(row, self.table.rows[row], memory))
            self.table.replace(row, memory)

    def _remove(self, memory: Memory) -> None:
        row = self.table.row_of[memory.id]
        self.edits.append(Edit(row, memory, None))
        self.table.replace(row, None)
        self.drafts.pop(memory.id, None)
