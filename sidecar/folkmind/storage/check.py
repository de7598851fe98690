"""Reads every world and slot of a data folder, and says which are sound."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from folkmind.storage import slots
from folkmind.storage.disk import damaged_world, explaining_failures
from folkmind.storage.sqlite import SqliteStorage
from folkmind.storage.world_folder import WorldFolder
from folkmind.world import exports, formats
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
        yield Finding(folder.name, None, *_verdict(folder.path, partial(_check_world, folder)))
        for path in folder.slots.files():
            with explaining_failures(path):
                name = slots.describe(path)["name"]
            yield Finding(folder.name, name, *_verdict(path, partial(_check_slot, path)))


def _verdict(path: Path, examine: Callable[[], str]) -> tuple[bool, str]:
    try:
        with explaining_failures(path):
            return True, examine()
    except FolkmindError as error:
        return False, error.message


def _check_world(folder: WorldFolder) -> str:
    with closing(folder):
        database = folder.database
        database.require_integrity()
        records = formats.upgraded(database.records(), database.format)
    for record in records:
        if record.partition != REPLAY:
            try:
                exports.checked(record)
            except exports.Unreadable as error:
                raise damaged_world(folder.path, error) from None
    memories = [record for record in records if record.kind == MEMORY.name]
    characters = {record.partition for record in memories}
    return f"format {database.format}, {len(characters)} characters, {len(memories)} memories"


def _check_slot(path: Path) -> str:
    with Path(os.devnull).open("wb") as nowhere:
        slots.unpack(path, nowhere)
    return f"{path.stat().st_size} bytes"
