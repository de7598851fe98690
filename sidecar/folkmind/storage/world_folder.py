"""One world on disk: its name, its live database and its slots. Blocking."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from folkmind.storage.database import Database, journal_files, remove_database
from folkmind.storage.disk import (
    PARTIAL_SUFFIX,
    damaged_world,
    explaining_failures,
    is_out_of_room,
    opened,
    patiently,
    put_in_place,
    sync_file,
    sync_folder,
    written_whole,
)
from folkmind.storage.fingerprint import Fingerprint, journal_is_sound
from folkmind.storage.pages import page_of
from folkmind.storage.slots import SlotFolder
from folkmind.world import formats
from folkmind.world.first_start import starting_records
from folkmind.world.records import KEPT_PARTITIONS, REPLAY, SETUP, ChangeSet, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.saves import Slot

_log = logging.getLogger(__name__)

NAME_FILE = "name.txt"
_DATABASE_FILE = "world.db"
# No flipped bit turns one multiple of three into another, so damage cannot pass for a new owner.
_FENCE_STEP = 3


class WorldFolder:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.path = folder / _DATABASE_FILE
        self.slots = SlotFolder(folder / "slots")
        # Once set, the live file is neither saved over a slot nor ever overwritten.
        self.damage: FolkmindError | None = None
        self._fingerprint = Fingerprint(folder / "world.crc")
        # The fence that `open` gave out, for as long as the disk has had no room to note it.
        self._unwritten_fence = 0
        self._folder = folder
        self._partial = folder / f"incoming{PARTIAL_SUFFIX}"
        self._database: Database | None = None

    @property
    def database(self) -> Database:
        if self._database is None:
            self._database = Database(self.path)
        return self._database

    @property
    def is_new(self) -> bool:
        """It may have slots, from a cloud folder. With a name but no database it is damaged."""
        return not (self._database or self.path.exists() or (self._folder / NAME_FILE).exists())

    def open(self) -> int:
        """On a full disk the world can be read, and the first change finishes the opening."""
        last = 0 if self.is_new else self.database.fence
        fence = self._unwritten_fence = (last // _FENCE_STEP + 1) * _FENCE_STEP
        try:
            if self.is_new:
                # Only here, where nobody has yet read the world as empty.
                self._create(starting_records(self._newest_setup()))
            self._finish_opening()
        except (OSError, sqlite3.OperationalError) as error:
            if not is_out_of_room(error):
                raise
            _log.error("The disk is full, so %s cannot be changed for now.", self.path)
        return fence

    def pages(self, partition: str | None) -> list[bytes]:
        if self.is_new:
            return []
        if self.database.format == formats.FORMAT:
            return self.database.pages(partition)
        # The disk has had no room for its upgrade.
        records = self.database.records(partition)
        return [page_of(records)] if records else []

    def holders(self, kind: str, key: str) -> list[str]:
        return [] if self.is_new else self.database.holders(kind, key)

    def find(self, kind: str, key: str) -> list[Record]:
        return [] if self.is_new else self.database.find(kind, key)

    def size(self) -> int:
        return 0 if self.is_new else self.database.size()

    def commit(self, changes: ChangeSet, fence: int) -> None:
        self._finish_opening()
        with self.database.transaction():
            self._require_fence(fence)
            self.database.write(changes)
        with suppress(OSError, sqlite3.Error):  # The changes are safe in the journal.
            if self.database.wants_checkpoint:
                self._checkpoint_and_note()

    def snapshot(self, slot: str, game_time: float, real_time: float, fence: int) -> None:
        if self.damage:
            raise self.damage
        self._finish_opening()
        self._require_fence(fence)
        if not self._checkpoint():
            # Damage that nothing has read yet must not replace a good slot.
            self.close()  # SQLite's cache may hold pages as they were before the damage.
            self.database.require_integrity()
            self.database.require_checksums()
            self._require_fence(fence)
        self._release()
        times = game_time, real_time, self.slots.next_rank(real_time)
        self._fingerprint.set(*self.slots.save(slot, self.path, times))

    def read_records(self) -> list[Record]:
        """In today's format, leaving the file in its own."""
        if self.is_new:
            return []
        with explaining_failures(self.path):
            self.database.require_integrity()
            return self.database.records()

    def list_slots(self) -> list[Slot]:
        return self.slots.listing()

    def read_slot(self, slot: str) -> list[Record]:
        # Elsewhere, so that a folder that is full or read-only can be read.
        with explaining_failures(self._folder), TemporaryDirectory() as folder:
            path = Path(folder) / _DATABASE_FILE
            with self._extracted(slot, path) as database:
                return database.records()

    def write_slot(
        self, slot: str, game_time: float, real_time: float, records: Sequence[Record], fence: int
    ) -> None:
        self._finish_opening()
        self._require_fence(fence)
        with self._scratch_database() as path:
            with closing(self._start_incoming(path, records)) as database:
                database.finish()
            self.slots.save(slot, path, (game_time, real_time, real_time))

    def delete_slot(self, slot: str, fence: int) -> None:
        if not (self.damage or self._unwritten_fence):
            self._require_fence(fence)
        self.slots.delete(slot)

    def restore(self, source: str | Sequence[Record], changes: ChangeSet, fence: int) -> None:
        """Builds the next database beside the live one, so that one rename swaps them."""
        if not self.damage:
            with self._noting_damage():
                self._finish_opening()
                self._require_fence(fence)
        kept: dict[str, list[Record]] = {REPLAY: []}
        for partition in KEPT_PARTITIONS:
            # With the live set-up unreadable, the slot's copy is the best there is.
            with self._noting_damage():
                kept[partition] = self.database.records(partition)
        with self._scratch_database() as incoming:
            if self.damage and isinstance(source, str):
                # The slot's bytes may share a fault that lies between the records.
                with self._extracted(source, incoming) as database:
                    source = database.records()
            with closing(self._start_incoming(incoming, source)) as database:
                with database.transaction():
                    for partition, records in kept.items():
                        database.clear(partition)
                        database.fill(records)
                    database.write(changes)
                    database.fence = fence
                database.checkpoint()
                self._fingerprint.take(database.file)
                database.finish()
            sync_file(incoming)
            if not self.damage:
                with self._noting_damage():
                    self._release()
            if self.damage:
                self._set_aside()
            put_in_place(incoming, self.path)
            self.damage, self._unwritten_fence = None, 0

    def leave(self) -> None:
        """Closes the world so that the next start finds its fingerprint."""
        try:
            if self._database and not self.damage:
                self._checkpoint_and_note()
        finally:
            self.close()

    def remove(self) -> None:
        """Renamed first, so that a kill cannot leave half a world."""
        self.close()
        leaving = self._folder.with_name(self._folder.name + PARTIAL_SUFFIX)
        shutil.rmtree(leaving, ignore_errors=True)
        put_in_place(self._folder, leaving)
        patiently(lambda: shutil.rmtree(leaving))

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _finish_opening(self) -> None:
        if not self._unwritten_fence:
            return
        if self.is_new:
            self._create()
        if not (self._folder / NAME_FILE).exists():
            with written_whole(self._folder / NAME_FILE, self._partial) as file:
                file.write(self.name.encode())
        if self.database.format < formats.FORMAT:
            backup = self._folder / f"world.format-{self.database.format}.db"
            self._release()
            with (
                written_whole(backup, self._partial) as file,
                opened(self.path) as old,
            ):
                shutil.copyfileobj(old, file)
            self.database.upgrade()
            self.database.checkpoint()
            self._fingerprint.take(self.database.file)
        with self.database.transaction():
            if self.database.fence > self._unwritten_fence:
                self._require_fence(self._unwritten_fence)
            self.database.fence = self._unwritten_fence
        self._unwritten_fence = 0

    def _newest_setup(self) -> list[Record]:
        """From the newest slot that can be read. Each load keeps the world's own from then on."""
        slots: list[Slot] = []
        with suppress(FolkmindError):  # No slot may keep the game from starting.
            slots = self.slots.listing()
        for slot in slots:
            with (
                suppress(FolkmindError),
                self._scratch_database() as path,
                self._extracted(slot["name"], path) as database,
            ):
                return database.records(SETUP)
        return []

    def _create(self, records: Sequence[Record] = ()) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._scratch_database() as path:
            Database.create(path, records)
            sync_file(path)
            remove_database(self.path)  # A journal without its database belongs to another.
            put_in_place(path, self.path)
        sync_folder(self._folder.parent)
        self._fingerprint.take(self.database.file)

    def _require_fence(self, fence: int) -> None:
        stored = self.database.fence
        if stored < fence or stored % _FENCE_STEP:
            raise damaged_world(self.path, "its owner is unreadable")
        if stored != fence:
            raise FolkmindError(
                ErrorCode.FOLDER_IN_USE,
                f"Another sidecar has taken over {self.path}, so this one may not write to it.",
            )

    def _checkpoint(self) -> bool:
        """Returns whether the main file is known to be sound afterwards."""
        was_sound = self._fingerprint.matches(self.database.file)
        frames = self.database.checkpoint()
        return was_sound and journal_is_sound(self.database.journal, frames)

    def _checkpoint_and_note(self) -> None:
        if self._checkpoint():
            self._fingerprint.take(self.database.file)

    def _release(self) -> None:
        self.database.finish()
        self._database = None

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        try:
            with explaining_failures(self.path):
                yield
        except FolkmindError as error:
            if error.code == ErrorCode.DAMAGED:
                self.damage = error
            elif not self.damage:
                raise

    @contextmanager
    def _scratch_database(self) -> Iterator[Path]:
        try:
            remove_database(self._partial)
            yield self._partial
        finally:
            with suppress(OSError):
                remove_database(self._partial)

    @contextmanager
    def _extracted(self, slot: str, path: Path) -> Iterator[Database]:
        self.slots.extract(slot, path)
        try:
            with explaining_failures(path), closing(Database(path, synced=False)) as database:
                yield database
        except FolkmindError as error:
            if error.code != ErrorCode.DAMAGED:
                raise
            raise self.slots.condemn(slot, "it was saved from a damaged world") from error

    def _start_incoming(self, path: Path, source: str | Sequence[Record]) -> Database:
        if isinstance(source, str):
            with self._extracted(source, path) as database:
                database.upgrade()
        else:
            Database.create(path, source)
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
