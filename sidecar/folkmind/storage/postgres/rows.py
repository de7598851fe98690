"""Turns records into parameters and rows into records. Blocking, and needs no ownership."""

import struct
from collections.abc import Sequence

from pydantic_core import to_json

from folkmind.storage.pages import FIRST_FORMAT_WITH_CHECKSUMS, PAGE_ROWS, last_names, records_in
from folkmind.storage.postgres.connection import CORRUPT, Connection, DatabaseFailure, integer
from folkmind.storage.postgres.functions import BALANCE, SAVED
from folkmind.storage.slots import no_such_slot
from folkmind.world import formats
from folkmind.world.records import ChangeSet, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.saves import Slot
from folkmind_protocol.validation import quoted

_BYTEA = 17
_ARRAY_HEADER = struct.Struct("!5i")
_NULL = (-1).to_bytes(4, signed=True)

_PAGE_BYTES = 1 << 20
_JOINED = """string_agg(
    partition || decode('ff', 'hex') || kind || decode('ff', 'hex') || key || decode('ff', 'hex')
    || value, decode('fe', 'hex')
)"""
_PAGE = f"""
SELECT {_JOINED}, count(*), {{balance}} FROM (
    SELECT *, sum(length(value)) OVER (ORDER BY partition, kind, key ROWS UNBOUNDED PRECEDING)
        - length(value) AS bytes_before
    FROM folkmind.records WHERE world = $1 AND {{rows}}
    ORDER BY partition, kind, key LIMIT {PAGE_ROWS}
) AS page WHERE bytes_before < {_PAGE_BYTES}"""
_ALL = "(partition, kind, key) > ($2, $3, $4)"
_ONE_PARTITION = "partition = $2 AND (kind, key) > ($3, $4)"
_CHECKSUMS = f"SELECT {BALANCE} FROM folkmind.records WHERE world = $1 AND partition = ''"
_CHECKSUM = f"{_CHECKSUMS} AND kind = '' AND key = $2"
_HOLDERS = "SELECT partition FROM folkmind.records WHERE world = $1 AND kind = $2 AND key = $3"
_FOUND = f"SELECT {_JOINED} FROM folkmind.records WHERE world = $1 AND kind = $2 AND key = $3"
_SIZE = """
SELECT sum(length(partition) + length(kind) + length(key) + length(value))
FROM folkmind.records WHERE world = $1 AND partition > ''"""
# Through JSON, since a database that only the first release has used lacks the column.
_SLOTS = """
SELECT name, game_time, real_time, size, id, format FROM folkmind.slots WHERE world = $1
ORDER BY coalesce((to_jsonb(slots) ->> 'rank')::float8, real_time) DESC, id DESC"""
_SLOT = "SELECT id, format FROM folkmind.slots WHERE world = $1 AND name = $2"
_IS_SOUND_SLOT = "SELECT folkmind.is_sound_slot($1)"
_SLOT_PAGES = f"""
SELECT (SELECT {_JOINED} FROM {SAVED} WHERE partition <> '')
FROM folkmind.slot_parts WHERE slot = $1"""


def array(items: Sequence[bytes | None]) -> bytes:
    """A bytea[] in PostgreSQL's binary form."""
    cells = [_NULL if item is None else len(item).to_bytes(4) + item for item in items]
    return _ARRAY_HEADER.pack(1, 1, _BYTEA, len(items), 1) + b"".join(cells)


def columns(changes: ChangeSet) -> list[bytes]:
    """The partitions, kinds, keys and values, as an array each."""
    names = [array([key[part].encode() for key in changes]) for part in range(3)]
    return [*names, array([None if v is None else to_json(v) for v in changes.values()])]


class WorldRows:
    def __init__(self, number: int, name: str) -> None:
        self.number = number
        self.name = name
        self.subject = f"The world {quoted(name)}"
        # Whether each slot is sound, where that is known. Finding out reads the whole slot.
        self.verdicts: dict[str, bool] = {}

    def pages(
        self, connection: Connection, partition: str | None, *, has_checksums: bool = True
    ) -> list[bytes]:
        """One partition's records, or with None all. Nothing may change them meanwhile."""
        rows, checksums = (_ALL, _CHECKSUMS) if partition is None else (_ONE_PARTITION, _CHECKSUM)
        balance = f"{BALANCE}, ({checksums})" if has_checksums else "0, 0"
        query = _PAGE.format(rows=rows, balance=balance)
        # No partition comes between the checksums and "\0", and no record has an empty kind.
        after = [(partition or "\0").encode(), b"", b""]
        pages, found, has_more = [], 0, True
        while has_more:
            ((page, count, own, stored),) = connection.run(query, self.number, *after)
            found ^= integer(own)
            has_more = integer(count) == PAGE_ROWS or len(page) >= _PAGE_BYTES
            if page:
                pages.append(page)
                before, after = after, last_names(page)
                if after <= before:
                    raise damaged(self.subject, "its records are out of order")
        if found != integer(stored):
            subject = "its records" if partition is None else f"the records of {quoted(partition)}"
            raise damaged(self.subject, f"{subject} do not match their checksum")
        return pages

    def records(self, connection: Connection, version: int) -> list[Record]:
        """All of them, in today's format."""
        has_checksums = version >= FIRST_FORMAT_WITH_CHECKSUMS
        return _upgraded(
            self.pages(connection, None, has_checksums=has_checksums), version, self.subject
        )

    def holders(self, connection: Connection, kind: str, key: str) -> list[str]:
        rows = connection.run(_HOLDERS, self.number, kind.encode(), key.encode())
        return sorted(partition.decode() for (partition,) in rows)

    def find(self, connection: Connection, kind: str, key: str) -> list[Record]:
        ((page,),) = connection.run(_FOUND, self.number, kind.encode(), key.encode())
        return _upgraded([page] if page else [], formats.FORMAT, self.subject)

    def size(self, connection: Connection) -> int:
        return integer(connection.run(_SIZE, self.number)[0][0])

    def slots(self, connection: Connection) -> list[Slot]:
        slots = []
        for name, game_time, real_time, size, *stored in connection.run(_SLOTS, self.number):
            if name.decode() not in self.verdicts:
                self.verdicts[name.decode()] = _is_sound(connection, *map(integer, stored))
            slot = Slot(
                name=name.decode(),
                game_time=struct.unpack("!d", game_time)[0],
                real_time=struct.unpack("!d", real_time)[0],
                size_bytes=integer(size),
                damaged=not self.verdicts[name.decode()],
            )
            slots.append(slot)
        return slots

    def find_slot(self, connection: Connection, slot: str) -> tuple[int, int]:
        """Its number and its format."""
        rows = connection.run(_SLOT, self.number, slot.encode())
        if not rows:
            raise no_such_slot(slot, [each["name"] for each in self.slots(connection)])
        number, version = map(integer, rows[0])
        formats.require_known(version, f"The slot {quoted(slot)}")
        return number, version

    def slot_records(self, connection: Connection, slot: str) -> list[Record]:
        """Sorted, and in today's format."""
        number, version = self.find_slot(connection, slot)
        subject = f"The slot {quoted(slot)}"
        try:
            if not _is_sound(connection, number, version):
                raise damaged(subject, "its checksum does not match")
            pages = [page for (page,) in connection.run(_SLOT_PAGES, number) if page]
            return sorted(_upgraded(pages, version, subject), key=lambda record: record[:3])
        except FolkmindError as error:
            if error.code == ErrorCode.DAMAGED:
                self.verdicts[slot] = False
            raise


def _is_sound(connection: Connection, slot: int, version: int) -> bool:
    if not FIRST_FORMAT_WITH_CHECKSUMS <= version <= formats.FORMAT:
        return True
    try:
        return connection.run(_IS_SOUND_SLOT, slot) == [[b"\1"]]
    except DatabaseFailure as failure:
        if failure.sqlstate != CORRUPT:
            raise
        return False


def _upgraded(pages: list[bytes], version: int, subject: str) -> list[Record]:
    try:
        records = [record for page in pages for record in records_in(page)]
    except ValueError as error:
        raise damaged(subject, f"a record is unreadable: {error}") from None
    if version < FIRST_FORMAT_WITH_CHECKSUMS and (fault := formats.first_fault(records)):
        raise damaged(subject, fault)
    return formats.upgraded(records, version)


def damaged(subject: str, cause: object) -> FolkmindError:
    return FolkmindError(
        ErrorCode.DAMAGED,
        f"{subject} is damaged in the database ({cause}). Its rows were left as they are."
        " Load an undamaged slot, import the world, or restore a backup.",
    )
