"""Reads every world and slot of a data folder or database, and says which are sound."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from folkmind.runtime import exports
from folkmind.storage import slots
from folkmind.storage.database import Database
from folkmind.storage.disk import damaged_world, explaining_failures
from folkmind.storage.postgres.reading import WorldReader
from folkmind.storage.postgres.rows import damaged
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world import formats
from folkmind.world.kinds import MEMORY
from folkmind.world.records import REPLAY, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError


class Finding(NamedTuple):
    world: str
    slot: str | None
    sound: bool
    detail: str


def check(data: Path) -> Iterator[Finding]:
    for folder in SqliteStorage(data).folders():
        yield Finding(folder.name, None, *_verdict(folder.path, _check_database))
        for path in folder.slots.files():
            with explaining_failures(path):
                name = slots.describe(path)["name"]
            yield Finding(folder.name, name, *_verdict(path, _check_slot))


def check_shared(world: WorldReader) -> Iterator[Finding]:
    yield _shared_finding(world, None)
    for slot in world.list_slots():
        yield _shared_finding(world, slot["name"])


def _shared_finding(world: WorldReader, slot: str | None) -> Finding:
    try:
        records = world.read_records() if slot is None else world.read_slot(slot)
        return Finding(world.name, slot, True, _checked_summary(records))
    except exports.Unreadable as error:
        return Finding(world.name, slot, False, damaged("It", error).message)
    except FolkmindError as error:
        if error.retryable:
            raise  # It says nothing about the world.
        return Finding(world.name, slot, False, error.message)


def _verdict(path: Path, examine: Callable[[Path], str]) -> tuple[bool, str]:
    try:
        with explaining_failures(path):
            return True, examine(path)
    except FolkmindError as error:
        return False, error.message


def _check_database(path: Path) -> str:
    with closing(Database(path)) as database:
        database.require_integrity()
        records = formats.upgraded(database.records(), database.format)
    try:
        return f"format {database.format}, {_checked_summary(records)}"
    except exports.Unreadable as error:
        raise damaged_world(path, error) from None


def _checked_summary(records: list[Record]) -> str:
    for record in records:
        if record.partition != REPLAY:
            exports.checked(record)
    memories = [record for record in records if record.kind == MEMORY.name]
    characters = {record.partition for record in memories}
    return f"{len(characters)} characters, {len(memories)} memories"


def _check_slot(path: Path) -> str:
    with TemporaryDirectory() as folder:
        unpacked = Path(folder) / "world.db"
        with unpacked.open("wb") as file:
            slots.unpack(path, file)
        sound, detail = _verdict(unpacked, _check_database)
    if not sound:
        raise FolkmindError(ErrorCode.DAMAGED, detail.replace(str(unpacked), str(path)))
    return detail
