"""One SQLite file of records. Blocking; a store runs it on a thread."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

from pydantic_core import from_json, to_json

from folkmind.storage.disk import damaged_world
from folkmind.world import formats
from folkmind.world.records import ChangeSet, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError

_SQLITE_MAGIC = b"SQLite format 3\0"
_APPLICATION_ID = int.from_bytes(b"Folk")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
CREATE TABLE records (
    partition TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (partition, kind, key)
) WITHOUT ROWID;
CREATE TABLE owner (fence INTEGER NOT NULL);
INSERT INTO owner VALUES (0);
"""
# Python's driver gives up the interpreter lock for each row, and a busy event loop is slow to hand
# it back. So rows travel in bulk: many to a statement going in, and one JSON text coming out.
_ROWS_PER_STATEMENT = 200
_PAGE_ROWS = 1000
_PAGE = f"""
SELECT '[' || group_concat(item, ',') || ']' FROM (
    SELECT '[' || json_quote(partition) || ',' || json_quote(kind) || ',' || json_quote(key)
        || ',' || value || ']' AS item
    FROM records WHERE {{}} ORDER BY partition, kind, key LIMIT {_PAGE_ROWS}
)"""
_PAGE_OF_ALL = _PAGE.format("(partition, kind, key) > (?, ?, ?)")
_PAGE_OF_PARTITION = _PAGE.format("partition = ? AND (kind, key) > (?, ?)")
# Hops along the primary key from partition to partition. An index by key would slow every write.
_HOLDERS = """
WITH RECURSIVE hops(name) AS (
    SELECT min(partition) FROM records
    UNION ALL
    SELECT (SELECT min(partition) FROM records WHERE partition > name) FROM hops WHERE name NOTNULL
)
SELECT json_group_array(name) FROM hops
WHERE EXISTS (SELECT 1 FROM records WHERE partition = name AND kind = ? AND key = ?)"""
_SIZE = "SELECT total(length(CAST(partition || kind || key || value AS BLOB))) FROM records"


def journal_files(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal")]


def remove_database(path: Path) -> None:
    for file in (*journal_files(path), path):
        file.unlink(missing_ok=True)


class Database:
    def __init__(self, path: Path, *, synced: bool = True) -> None:
        """Opens an existing file. One that is not `synced` is still being put together."""
        self.path = path
        self._require_header()
        self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if synced else 'OFF'}")
            # Or forgotten text would linger in free pages, and travel in slots.
            self._connection.execute("PRAGMA secure_delete = ON")
            self.format: int = self._connection.execute("PRAGMA user_version").fetchone()[0]
            formats.require_known(self.format, f"The world in {path}")
            if self.format < 1:
                raise damaged_world(path, "it has no format number")
        except BaseException:
            self._connection.close()
            raise

    @classmethod
    def create(cls, path: Path) -> "Database":
        """Makes an empty database that is not yet synced."""
        remove_database(path)
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.executescript(
                f"PRAGMA synchronous = OFF; {_SCHEMA} PRAGMA user_version = {formats.FORMAT};"
                " PRAGMA journal_mode = WAL;"
            )
        return cls(path, synced=False)

    def _require_header(self) -> None:
        # SQLite would take a missing or emptied file for a new one, and delete its journal.
        try:
            with self.path.open("rb") as file:
                header = file.read(100)
        except FileNotFoundError:
            raise damaged_world(self.path, "the file is missing") from None
        if not header.startswith(_SQLITE_MAGIC) or int.from_bytes(header[68:72]) != _APPLICATION_ID:
            raise damaged_world(self.path, "it is not a Folkmind database")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._connection.execute("COMMIT")
        finally:
            if self._connection.in_transaction:
                self._connection.execute("ROLLBACK")

    @property
    def fence(self) -> int:
        row = self._connection.execute("SELECT fence FROM owner").fetchone()
        if row is None:
            raise damaged_world(self.path, "its owner is missing")
        return int(row[0])

    @fence.setter
    def fence(self, fence: int) -> None:
        self._connection.execute("UPDATE owner SET fence = ?", (fence,))

    def require_fence(self, fence: int) -> None:
        if self.fence != fence:
            raise FolkmindError(
                ErrorCode.FOLDER_IN_USE,
                f"Another sidecar has taken over {self.path}, so this one may not write to it.",
            )

    def page(self, partition: str | None, after: Record | None) -> list[Record]:
        """The records that follow `after`. Empty after the last."""
        query = _PAGE_OF_ALL if partition is None else _PAGE_OF_PARTITION
        start = after[:3] if after else (partition or "", "", "")
        (text,) = self._connection.execute(query, start).fetchone()
        try:
            records = [Record(*row) for row in from_json(text or "[]")]
        except (ValueError, TypeError) as error:
            raise damaged_world(self.path, f"a record is unreadable: {error}") from None
        records.sort(key=lambda record: record[:3])
        if records and records[0][:3] <= start:
            raise damaged_world(self.path, "its records are out of order")
        return records

    def records(self, partition: str | None = None) -> Iterator[Record]:
        page = self.page(partition, None)
        while page:
            yield from page
            page = self.page(partition, page[-1])

    def checked_records(self) -> list[Record]:
        """All of them, in today's format."""
        self.require_integrity()
        return formats.upgraded(self.records(), self.format)

    def holders(self, kind: str, key: str) -> list[str]:
        return sorted(from_json(self._connection.execute(_HOLDERS, (kind, key)).fetchone()[0]))

    def size(self) -> int:
        return int(self._connection.execute(_SIZE).fetchone()[0])

    def write(self, changes: ChangeSet) -> None:
        self.insert(Record(*key, value) for key, value in changes.items() if value is not None)
        if deleted := [key for key, value in changes.items() if value is None]:
            self._connection.executemany(
                "DELETE FROM records WHERE partition = ? AND kind = ? AND key = ?", deleted
            )

    def insert(self, records: Iterable[Record]) -> None:
        rows = [(*record[:3], to_json(record.value).decode()) for record in records]
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            chunk = rows[start : start + _ROWS_PER_STATEMENT]
            values = ",".join(["(?,?,?,?)"] * len(chunk))
            self._connection.execute(
                f"INSERT OR REPLACE INTO records VALUES {values}", list(chain.from_iterable(chunk))
            )

    def clear(self, partition: str) -> None:
        self._connection.execute("DELETE FROM records WHERE partition = ?", (partition,))

    def upgrade(self) -> None:
        """Brings the records to today's format, all at once or not at all."""
        if self.format == formats.FORMAT:
            return
        with self.transaction():
            records = formats.upgraded(self.records(), self.format)
            self._connection.execute("DELETE FROM records")
            self.insert(records)
            self._connection.execute(f"PRAGMA user_version = {formats.FORMAT}")
        self.format = formats.FORMAT

    def require_integrity(self) -> None:
        (verdict,) = self._connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise damaged_world(self.path, " ".join(verdict.split()))

    def checkpoint(self) -> None:
        """Moves the journal into the main file, which then holds everything."""
        busy, *_ = self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise OSError("another program is using it")

    def close(self) -> None:
        self._connection.close()
