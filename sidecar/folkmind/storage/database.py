"""One SQLite file of records. Blocking; a store runs it on a thread.

A partition's checksum is the sum of the CRC-32s of its name and of its records, each with its
partition, kind and key. So it also shows a record that is lost, and a write can bring it up to date
without reading the rest.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any
from zlib import crc32

from pydantic_core import from_json, to_json

from folkmind.storage.disk import damaged_world, is_out_of_room, patiently, remove
from folkmind.storage.pages import (
    BETWEEN_FIELDS,
    BETWEEN_RECORDS,
    CHECKSUMS,
    FIRST_FORMAT_WITH_CHECKSUMS,
    PAGE_ROWS,
    last_names,
    records_in,
)
from folkmind.world import formats
from folkmind.world.records import ChangeSet, Record
from folkmind_protocol.validation import quoted

_SQLITE_MAGIC = b"SQLite format 3\0"
_APPLICATION_ID = int.from_bytes(b"Folk")
_TABLES = [
    """CREATE TABLE records (
    partition TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (partition, kind, key)
) WITHOUT ROWID""",
    "CREATE TABLE owner (fence INTEGER NOT NULL)",
]
# Python's driver gives up the interpreter lock for each statement, and a busy event loop is slow to
# hand it back.
_ROWS_PER_STATEMENT = 200
_CHANGES_AT_ONCE = 4000
_LINE = "partition || x'ff' || kind || x'ff' || key || x'ff' || value"
_JOINED = "CAST(group_concat(line, x'fe') AS BLOB)"
# One bit turns a text into a blob with the same bytes, which no write would find again. Blobs sort
# after all texts, so this leaves such a record out, and it is missed.
_PAGE = f"""
SELECT {_JOINED}, count(*) FROM (
    SELECT {_LINE} AS line FROM records WHERE {{}} AND kind < x'' AND key < x''
    ORDER BY partition, kind, key LIMIT ?
)"""
_PAGE_OF_ALL = _PAGE.format("(partition, kind, key) > (?, ?, ?) AND partition < x''")
_PAGE_OF_PARTITION = _PAGE.format("partition = ? AND (kind, key) > (?, ?)")
_NAMED = f"""
SELECT {_JOINED} FROM (
    SELECT {_LINE} AS line FROM (VALUES {{}}) CROSS JOIN records
    ON partition = column1 AND kind = column2 AND key = column3
)"""
_INSERT = "INSERT OR REPLACE INTO records VALUES {}"
# Hops along the primary key from partition to partition. An index by key would slow every write.
_HOLDERS = """
WITH RECURSIVE hops(name) AS (
    SELECT min(partition) FROM records
    UNION ALL
    SELECT (SELECT min(partition) FROM records WHERE partition > name) FROM hops WHERE name NOTNULL
)
SELECT json_group_array(name) FROM hops
WHERE EXISTS (SELECT 1 FROM records WHERE partition = name AND kind = ? AND key = ?)"""
_SIZE = """
SELECT total(length(CAST(partition || kind || key || value AS BLOB)))
FROM records WHERE partition > ''"""

_LEAST_JOURNAL_BYTES = 4 << 20

_Names = tuple[str, str, str]
_Row = tuple[str, str, str, str]


def journal_files(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal")]


def remove_database(path: Path) -> None:
    for file in (*journal_files(path), path):
        remove(file)


class Database:
    def __init__(self, path: Path, *, synced: bool = True) -> None:
        """Opens an existing file. One that is not `synced` is still being put together."""
        self.path = path
        self.journal = journal_files(path)[0]
        try:
            # It stays open, since closing any handle of a file drops the locks of SQLite's own.
            self.file = patiently(lambda: path.open("rb", buffering=0))
        except FileNotFoundError:
            raise damaged_world(path, "the file is missing") from None
        # A checkpoint reads the whole file twice for its fingerprint, so a large one gets fewer.
        self._journal_bytes = max(_LEAST_JOURNAL_BYTES, path.stat().st_size // 2)
        try:
            self._require_header()
            try:
                self._connect("NORMAL", synced=synced)
            except sqlite3.OperationalError as error:
                if not is_out_of_room(error):
                    raise
                # Alone with the file, SQLite keeps the journal's index in RAM and not on the disk.
                self._connect("EXCLUSIVE", synced=synced)
        except BaseException:
            self.file.close()
            raise

    def _connect(self, locking: str, *, synced: bool) -> None:
        self._connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        try:
            # Without `secure_delete`, forgotten text would stay in free pages and travel in slots.
            # Without `fullfsync`, macOS leaves a commit in the drive's cache.
            self._connection.executescript(
                f"PRAGMA locking_mode = {locking}; PRAGMA secure_delete = ON;"
                f" PRAGMA fullfsync = ON; PRAGMA synchronous = {'FULL' if synced else 'OFF'};"
                f" PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {self._journal_bytes}"
            )
            self.format: int = self._one("PRAGMA user_version")
            formats.require_known(self.format, f"The world in {self.path}")
            if self.format < 1:
                raise damaged_world(self.path, "it has no format number")
            tables = self._connection.execute("SELECT sql FROM sqlite_master").fetchall()
            if not all((table,) in tables for table in _TABLES):
                raise damaged_world(self.path, "its tables have changed")
        except BaseException:
            self._connection.close()
            raise

    @classmethod
    def create(cls, path: Path, records: Sequence[Record]) -> None:
        """Makes a file that is not yet synced. Filling it through the WAL would write twice."""
        remove_database(path)
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.executescript(
                f"PRAGMA synchronous = OFF; PRAGMA application_id = {_APPLICATION_ID};"
                f" {'; '.join(_TABLES)}; INSERT INTO owner VALUES (0);"
                f" PRAGMA user_version = {formats.FORMAT}"
            )
        with closing(cls(path, synced=False)) as database:
            with database.transaction():
                database.fill(records)
            database._one("PRAGMA journal_mode = WAL")

    def _require_header(self) -> None:
        # SQLite would take a missing or emptied file for a new one, and delete its journal.
        header = self.file.read(100)
        if (
            not header.startswith(_SQLITE_MAGIC)
            or int.from_bytes(header[68:72]) != _APPLICATION_ID
            or max(header[18:20]) > 2  # SQLite would call it read-only.
        ):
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
        fence = self._one("SELECT (SELECT fence FROM owner)")
        if not isinstance(fence, int):
            raise damaged_world(self.path, "its owner is missing")
        return fence

    @fence.setter
    def fence(self, fence: int) -> None:
        self._connection.execute("UPDATE owner SET fence = ?", (fence,))

    def pages(self, partition: str | None) -> list[bytes]:
        """One partition's records, or with None all, once they have passed their checksum."""
        pages = list(self._pages(partition))
        if self.format >= FIRST_FORMAT_WITH_CHECKSUMS:
            self._require_checksum(pages, partition)
        return pages

    def records(self, partition: str | None = None) -> list[Record]:
        """In today's format, leaving the file in its own."""
        return self._upgraded(self._parsed(self.pages(partition)))

    def holders(self, kind: str, key: str) -> list[str]:
        return sorted(from_json(self._one(_HOLDERS, kind, key)))

    def find(self, kind: str, key: str) -> list[Record]:
        lines = self._lines([(partition, kind, key) for partition in self.holders(kind, key)])
        return self._parsed([BETWEEN_RECORDS.join(lines)] if lines else [])

    def size(self) -> int:
        return int(self._one(_SIZE))

    def write(self, changes: ChangeSet) -> None:
        # Copying or freeing all the rows of a very large write at once would stall other worlds.
        remaining = iter(changes.items())
        while some := dict(islice(remaining, _CHANGES_AT_ONCE)):
            self._write_some(some)

    def _write_some(self, changes: ChangeSet) -> None:
        partitions = {partition for partition, _, _ in changes}
        sums: Counter[bytes] = Counter()
        for line in self._lines([*changes, *((CHECKSUMS, "", name) for name in partitions)]):
            if line.startswith(BETWEEN_FIELDS):
                name, checksum = self._checksum_in(line)
                sums[name] += checksum
            else:
                sums[line[: line.index(BETWEEN_FIELDS)]] -= crc32(line)
        kept = [(*names, value) for names, value in changes.items() if value is not None]
        rows = _rows(kept, sums)
        deleted = [names for names, value in changes.items() if value is None]
        self._store(rows, deleted, sums)

    def fill(self, records: Sequence[Record]) -> None:
        """A quicker `write`, for partitions that are empty. No two records have the same names."""
        sums: Counter[bytes] = Counter()
        self._store(_rows(records, sums), [], sums)

    def clear(self, partition: str) -> None:
        self._connection.execute(
            "DELETE FROM records WHERE partition = ?1 OR (partition, kind, key) = ('', '', ?1)",
            (partition,),
        )

    def upgrade(self) -> None:
        """Brings the records to today's format, all at once or not at all."""
        if self.format == formats.FORMAT:
            return
        self.require_integrity()
        with self.transaction():
            records = self.records()
            self._connection.execute("DELETE FROM records")
            self.fill(records)
            self._connection.execute(f"PRAGMA user_version = {formats.FORMAT}")
        self.format = formats.FORMAT

    def require_checksums(self) -> None:
        self._require_checksum(self._pages(None), None)

    def require_integrity(self) -> None:
        """Of what lies between the records, such as the list of free pages."""
        verdict = self._one("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise damaged_world(self.path, " ".join(verdict.split()))

    @property
    def wants_checkpoint(self) -> bool:
        """SQLite cuts the journal back to this size when it begins it again."""
        return self.journal.stat().st_size > self._journal_bytes

    def checkpoint(self) -> int:
        """Copies the journal into the main file, and returns how many frames it has."""
        return int(self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()[1])

    def finish(self) -> None:
        """Leaves the database as one closed file, which is safe to copy or replace."""
        if self._one("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise BlockingIOError("another program is using it")
        self.close()

    def close(self) -> None:
        self._connection.close()
        self.file.close()

    def _one(self, query: str, *parameters: object) -> Any:
        return self._connection.execute(query, parameters).fetchone()[0]

    def _pages(self, partition: str | None) -> Iterator[bytes]:
        query = _PAGE_OF_ALL if partition is None else _PAGE_OF_PARTITION
        # No partition comes between the checksums and "\0", and no record has an empty kind.
        after, count = [partition or "\0", "", ""], PAGE_ROWS
        while count == PAGE_ROWS:
            page, count = self._connection.execute(query, (*after, PAGE_ROWS)).fetchone()
            if page:
                yield page
                before, after = after, [name.decode(errors="replace") for name in last_names(page)]
                if after <= before or len(after) < len(before):
                    raise damaged_world(self.path, "its records are out of order")

    def _parsed(self, pages: list[bytes]) -> list[Record]:
        try:
            return [record for page in pages for record in records_in(page)]
        except ValueError as error:
            raise damaged_world(self.path, f"a record is unreadable: {error}") from None

    def _upgraded(self, records: list[Record]) -> list[Record]:
        if self.format < FIRST_FORMAT_WITH_CHECKSUMS and (fault := formats.first_fault(records)):
            raise damaged_world(self.path, fault)
        return formats.upgraded(records, self.format)

    def _require_checksum(self, pages: Iterable[bytes], partition: str | None) -> None:
        if partition is None:
            joined = self._connection.execute(_PAGE_OF_PARTITION, (CHECKSUMS, "", "", -1))
            stored = _split(joined.fetchone()[0])
        else:
            stored = self._lines([(CHECKSUMS, "", partition)])
        found = sum(sum(map(crc32, _split(page))) for page in pages)
        if found != sum(self._checksum_in(line)[1] for line in stored):
            subject = "its records" if partition is None else f"the records of {quoted(partition)}"
            raise damaged_world(self.path, f"{subject} do not match their checksum")

    def _checksum_in(self, line: bytes) -> tuple[bytes, int]:
        """A partition's name, and the sum for its records."""
        match line.split(BETWEEN_FIELDS):
            case [b"", b"", name, digits] if digits.isdigit():
                return name, int(digits) - crc32(name)
        raise damaged_world(self.path, "a checksum is unreadable")

    def _lines(self, keys: list[tuple[str, str, str]]) -> list[bytes]:
        found = (self._one(query, *values) for query, values in _in_bulk(_NAMED, "(?,?,?)", keys))
        return [line for joined in found for line in _split(joined)]

    def _store(self, rows: list[_Row], deleted: list[_Names], sums: Counter[bytes]) -> None:
        for name, total in sums.items():
            if total:
                rows.append((CHECKSUMS, "", name.decode(), str(total + crc32(name))))
            else:  # Nothing may remain of a forgotten character, not even its name.
                deleted.append((CHECKSUMS, "", name.decode()))
        for query, values in _in_bulk(_INSERT, "(?,?,?,?)", rows):
            self._connection.execute(query, values)
        if deleted:
            self._connection.executemany(
                "DELETE FROM records WHERE partition = ? AND kind = ? AND key = ?", deleted
            )


def _split(joined: bytes | None) -> list[bytes]:
    return joined.split(BETWEEN_RECORDS) if joined else []


def _rows(records: Iterable[tuple[str, str, str, object]], sums: Counter[bytes]) -> list[_Row]:
    """Adds each to the sum of its partition."""
    rows = []
    for (partition, kind), alike in groupby(records, itemgetter(0, 1)):
        name, total = partition.encode(), 0
        start = crc32(b"%b\xff%b\xff" % (name, kind.encode()))
        for _, _, key, value in alike:
            text = to_json(value)
            rows.append((partition, kind, key, text.decode()))
            total += crc32(text, crc32(key.encode() + BETWEEN_FIELDS, start))
        sums[name] += total
    return rows


def _in_bulk(
    template: str, marks: str, rows: Sequence[tuple[object, ...]]
) -> Iterator[tuple[str, list[object]]]:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        chunk = rows[start : start + _ROWS_PER_STATEMENT]
        yield template.format(",".join([marks] * len(chunk))), list(chain.from_iterable(chunk))
