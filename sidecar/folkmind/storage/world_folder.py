"""One world on disk: its name, its live database and its slots. Blocking."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from folkmind.storage.database import Database, journal_files, remove_database
from folkmind.storage.disk import (
    PARTIAL_SUFFIX,
    explaining_failures,
    put_in_place,
    sync_file,
    sync_folder,
)
from folkmind.storage.slots import SlotFolder
from folkmind.world import formats
from folkmind.world.records import KEPT_PARTITIONS, REPLAY, ChangeSet, Record
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.operations.saves import Slot

NAME_FILE = "name.txt"
_DATABASE_FILE = "world.db"


class WorldFolder:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.path = folder / _DATABASE_FILE
        self.slots = SlotFolder(folder / "slots")
        # Once set, the live file is neither saved over a slot nor ever overwritten.
        self.damage: FolkmindError | None = None
        self._is_verified = False
        self._folder = folder
        self._database: Database | None = None

    @property
    def database(self) -> Database:
        if self._database is None:
            self._database = Database(self.path)
        return self._database

    def open(self) -> int:
        if not self._folder.exists():
            self._create()
        if self.database.format < formats.FORMAT:
            backup = self._folder / f"world.format-{self.database.format}.db"
            self._release()
            shutil.copyfile(self.path, backup)
            sync_file(backup)
            self.database.upgrade()
        with self.database.transaction():
            self.database.fence += 1
        return self.database.fence

    def commit(self, changes: ChangeSet, fence: int) -> None:
        with self.database.transaction():
            self.database.require_fence(fence)
            self.database.write(changes)

    def snapshot(self, slot: str, game_time: float, real_time: float, fence: int) -> None:
        if self.damage:
            raise self.damage
        self.database.require_fence(fence)
        if not self._is_verified:
            # Damage in pages that nothing has read yet must not replace a good slot.
            self.database.require_integrity()
            self._is_verified = True
        self._release()
        self.slots.save(slot, self.path, game_time, real_time)

    def read_records(self) -> list[Record]:
        """In today's format, leaving the file in its own."""
        with explaining_failures(self.path):
            return self.database.checked_records()

    def list_slots(self) -> list[Slot]:
        return self.slots.listing()

    def read_slot(self, slot: str) -> list[Record]:
        # Elsewhere, so that a folder that is full or read-only can be read.
        with explaining_failures(self._folder), TemporaryDirectory() as folder:
            self.slots.extract(slot, path := Path(folder) / _DATABASE_FILE)
            with closing(Database(path, synced=False)) as database:
                return database.checked_records()

    def write_slot(
        self, slot: str, game_time: float, real_time: float, records: Sequence[Record], fence: int
    ) -> None:
        self.database.require_fence(fence)
        with self._scratch_database() as path:
            with closing(self._start_incoming(path, records)) as database:
                database.checkpoint()
            self.slots.save(slot, path, game_time, real_time)

    def delete_slot(self, slot: str, fence: int) -> None:
        self.database.require_fence(fence)
        self.slots.delete(slot)

    def restore(self, source: str | Sequence[Record], changes: ChangeSet, fence: int) -> None:
        """Builds the next database beside the live one, so that one rename swaps them."""
        kept = self._kept_records(fence)
        with self._scratch_database() as incoming:
            with closing(self._start_incoming(incoming, source)) as database:
                with database.transaction():
                    # With the live set-up unreadable, the slot's copy is the best there is.
                    for partition in (REPLAY,) if kept is None else KEPT_PARTITIONS:
                        database.clear(partition)
                    database.insert(kept or ())
                    database.write(changes)
                    database.fence = fence
                database.checkpoint()
            sync_file(incoming)
            if self.damage:
                self._set_aside()
            else:
                self._release()
            put_in_place(incoming, self.path)
            self.damage, self._is_verified = None, True

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    @contextmanager
    def _scratch_database(self) -> Iterator[Path]:
        path = self._folder / f"incoming{PARTIAL_SUFFIX}"
        try:
            remove_database(path)
            yield path
        finally:
            with suppress(OSError):
                remove_database(path)

    def _create(self) -> None:
        """The folder appears whole or not at all, so one without a database means damage."""
        partial = self._folder.with_name(self._folder.name + PARTIAL_SUFFIX)
        partial.mkdir(parents=True, exist_ok=True)
        (partial / NAME_FILE).write_bytes(self.name.encode())
        Database.create(partial / _DATABASE_FILE).close()
        for name in (NAME_FILE, _DATABASE_FILE):
            sync_file(partial / name)
        sync_folder(partial)
        put_in_place(partial, self._folder)
        self._is_verified = True

    def _release(self) -> None:
        """Leaves the database as one closed file, which is safe to copy or replace."""
        self.database.checkpoint()
        self.close()

    def _kept_records(self, fence: int) -> list[Record] | None:
        try:
            if not self.damage:
                self.database.require_fence(fence)
            return [record for name in KEPT_PARTITIONS for record in self.database.records(name)]
        except Exception:
            if self.damage:
                return None
            raise

    def _start_incoming(self, path: Path, source: str | Sequence[Record]) -> Database:
        if isinstance(source, str):
            self.slots.extract(source, path)
            with closing(Database(path, synced=False)) as database:
                database.upgrade()
        else:
            with closing(Database.create(path)) as database, database.transaction():
                database.insert(source)
        return Database(path, synced=False)

    def _set_aside(self) -> None:
        self.close()
        names = (self._folder / f"world.damaged-{number}.db" for number in count(1))
        aside = next(path for path in names if not path.exists())
        moves = zip(
            [*journal_files(self.path), self.path], [*journal_files(aside), aside], strict=True
        )
        for old, new in moves:
            if old.exists():
                put_in_place(old, new)
