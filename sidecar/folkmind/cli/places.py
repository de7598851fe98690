"""Where a command finds its worlds: in a data folder, or in a database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeAlias, TypeVar

import typer

from folkmind.cli.terminal import data_folder, printable
from folkmind.storage.check import Finding, check, check_shared
from folkmind.storage.lock import locked
from folkmind.storage.postgres import PostgresStorage
from folkmind.storage.postgres.reading import WorldReader, worlds_in
from folkmind.storage.sqlite import SqliteStorage
from folkmind.storage.world_folder import WorldFolder
from folkmind.world.store import Storage
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.validation import quoted, suggestion

StoredWorld: TypeAlias = WorldFolder | WorldReader
WorldT = TypeVar("WorldT", WorldFolder, WorldReader)

# An import keeps its event loop busy for far longer than a sidecar ever does.
_LEASE_SECONDS = 120


class DataFolder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __str__(self) -> str:
        return str(self._path)

    @contextmanager
    def reading(self, name: str) -> Iterator[StoredWorld]:
        folder = _named(name, SqliteStorage(self._path).folders(), str(self), "--data")
        with locked(self._path, "folkmind export"), closing(folder):
            yield folder

    @contextmanager
    def writing(self) -> Iterator[Storage]:
        with locked(self._path, "folkmind import"):
            yield SqliteStorage(self._path)

    def findings(self) -> Iterator[Finding]:
        if not (self._path / "worlds").is_dir():
            raise FolkmindError(ErrorCode.NOT_FOUND, f"{self} holds no worlds. Check --data.")
        with locked(self._path, "folkmind check"):
            yield from check(self._path)


class SharedDatabase:
    def __init__(self, url: str) -> None:
        self._url = url

    def __str__(self) -> str:
        return "the database"

    @contextmanager
    def reading(self, name: str) -> Iterator[StoredWorld]:
        with worlds_in(self._url) as worlds:
            world = _named(name, worlds, "The database", "--database")
            if owner := world.owner_url():
                print(printable(f"Warning: the world is open on {owner}, and may change further."))
            yield world

    @contextmanager
    def writing(self) -> Iterator[Storage]:
        yield PostgresStorage(self._url, lease_seconds=_LEASE_SECONDS)

    def findings(self) -> Iterator[Finding]:
        with worlds_in(self._url) as worlds:
            if not worlds:
                message = "The database holds no worlds. Check --database."
                raise FolkmindError(ErrorCode.NOT_FOUND, message)
            for world in worlds:
                yield from check_shared(world)


Place: TypeAlias = DataFolder | SharedDatabase


def chosen_place(context: typer.Context, data: Path | None, database: str) -> Place:
    """An option that was typed wins over the environment, where the database wins."""
    sources = {name: context.get_parameter_source(name) for name in ("data", "database")}
    typed = {name for name, source in sources.items() if source and source.name == "COMMANDLINE"}
    if len(typed) > 1:
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, "Give --data or --database, not both.")
    if "database" in typed or (database and not typed):
        return SharedDatabase(database)
    return DataFolder(data_folder(data))


def _named(name: str, worlds: list[WorldT], place: str, option: str) -> WorldT:
    known = {world.name: world for world in worlds}
    if name in known:
        return known[name]
    if 0 < len(known) <= 20:
        hint = f". It has {', '.join(map(quoted, known))}."
    else:
        hint = f"{suggestion(name, known)}. Check {option} and --world."
    raise FolkmindError(ErrorCode.NOT_FOUND, f"{place} has no world {quoted(name)}{hint}")
