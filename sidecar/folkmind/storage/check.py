"""Reads every world and slot of a data folder or database, and says which are sound."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from folkmind.runtime.record_checks import Unreadable, checked
from folkmind.storage.postgres.reading import WorldReader
from folkmind.storage.sqlite import SqliteStorage
from folkmind.storage.world_folder import WorldFolder
from folkmind.world.kinds import MEMORY
from folkmind.world.records import REPLAY
from folkmind_protocol.errors import FolkmindError


class Finding(NamedTuple):
    world: str
    slot: str | None
    sound: bool
    detail: str


def check(data: Path) -> Iterator[Finding]:
    for folder in SqliteStorage(data).folders():
        with closing(folder):
            yield from check_shared(folder)


def check_shared(world: WorldFolder | WorldReader) -> Iterator[Finding]:
    yield _finding(world, None)
    for slot in world.list_slots():
        yield _finding(world, slot["name"])


def _finding(world: WorldFolder | WorldReader, slot: str | None) -> Finding:
    try:
        records = world.read_records() if slot is None else world.read_slot(slot)
        checked(record for record in records if record.partition != REPLAY)
    except Unreadable as error:
        return Finding(world.name, slot, False, f"It is damaged ({error}).")
    except FolkmindError as error:
        if error.retryable and isinstance(world, WorldReader):
            raise  # The database is away, which says nothing about the world.
        return Finding(world.name, slot, False, error.message)
    memories = [record for record in records if record.kind == MEMORY.name]
    characters = {record.partition for record in memories}
    summary = f"{len(characters)} characters, {len(memories)} memories"
    if isinstance(world, WorldFolder) and slot is None and not world.is_new:
        summary = f"format {world.database.format}, {summary}"
    return Finding(world.name, slot, True, summary)
