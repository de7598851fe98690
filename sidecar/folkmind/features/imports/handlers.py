"""Reads authors' files, and merges them into the world."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from folkmind.features.imports import profiles
from folkmind.features.memories import facts
from folkmind.features.memories.authored import define
from folkmind.features.relationships.records import RELATIONSHIP, relationship_key
from folkmind.memory.entries import from_given
from folkmind.world.character import Character
from folkmind.world.feature import handler
from folkmind.world.kinds import CLOCK
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.operations.saves import FilesImported, ImportFiles, ImportReport
from folkmind_protocol.validation import quoted

if TYPE_CHECKING:
    from folkmind.importing.files import Imported


def read(state: WorldState, request: ImportFiles) -> Callable[[], Awaitable["Imported"]]:
    async def read_in_thread() -> "Imported":
        from folkmind.importing.files import read_files  # Here, since few games import anything.

        pairs = (json.loads(key) for key, _ in state.records.items(RELATIONSHIP))
        known = {*state.agents(), *(name for pair in pairs for name in pair)}
        return await asyncio.to_thread(read_files, request.files, known, request.player)

    return read_in_thread


@handler
def import_files(state: WorldState, request: ImportFiles, imported: "Imported") -> ImportReport:
    """Adds what the world lacks, and overwrites nothing that play has made or changed."""
    state.require_secrets(request.op)  # Its report compares the files with what is there.
    _require_valid_facts(state, imported)
    state.editing_all([*imported.played, *imported.authored, *profiles.affected(state, imported)])
    report = ImportReport(
        memories=0,
        relationships=0,
        personas=0,
        lore=0,
        already_present=0,
        warnings=list(imported.warnings),
    )
    shift = _shift_into_game_time(state, imported)
    for agent, memories in imported.played.items():
        _merge_played(state, state.editing(agent), memories, shift, report)
    profiles.merge(state, imported, report)
    for agent, memories in imported.authored.items():
        added = define(state, agent, memories)
        report["memories"] += added
        report["already_present"] += len(memories) - added
    for pair, score in imported.relationships.items():
        key = relationship_key(*pair)
        if state.records.get(RELATIONSHIP, key) is None:
            state.records.put(RELATIONSHIP, key, score)
            report["relationships"] += 1
        else:
            report["already_present"] += 1
    state.silence_memory_events()
    state.events.append(FilesImported(report))
    return report


def _require_valid_facts(state: WorldState, imported: "Imported") -> None:
    """Defining them would find the same faults, but could not name the row."""
    for memory, place in imported.claims:
        try:
            facts.completed(state, memory)
        except FolkmindError as error:
            raise FolkmindError(ErrorCode.INVALID_IMPORT, f"{place}: {error.message}") from None


def _shift_into_game_time(state: WorldState, imported: "Imported") -> int:
    """Files dated by the wall clock would lie in the far future of a game that starts at 0."""
    if state.records.get(CLOCK) is None:
        return 0
    times = (m.timestamp for ms in imported.played.values() for m in ms if m.timestamp is not None)
    now = int(state.now // 1)
    return min(0, now - max(times, default=now))


def _merge_played(
    state: WorldState,
    character: Character,
    given: list[NewMemory],
    shift: int,
    report: ImportReport,
) -> None:
    now = state.now
    new, differing = [], []
    for entry in given:
        assert entry.id is not None
        known = character.table.get(entry.id)
        if known is None:
            memory = from_given(entry, entry.id, now)
            dated = entry.timestamp is not None
            new.append(memory._replace(timestamp=memory.timestamp + shift) if dated else memory)
            continue
        report["already_present"] += 1
        if known.content != entry.content:
            differing.append(entry.id)
    if differing:
        report["warnings"].append(
            f"{quoted(character.name)} already has other content under {len(differing)} of the"
            f" ids, such as {quoted(differing[0])}. That content was kept."
        )
    character.editor.add(new, now, state.settings.memory_limit)
    report["memories"] += len(new)
