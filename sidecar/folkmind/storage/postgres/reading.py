"""Reads a database's worlds without owning or changing them, so also while they are played."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from folkmind.storage.postgres import schema
from folkmind.storage.postgres.address import connection_string
from folkmind.storage.postgres.connection import Connection, integer
from folkmind.storage.postgres.rows import WorldRows
from folkmind.storage.postgres.sessions import set_up
from folkmind.world import formats
from folkmind.world.records import Record
from folkmind_protocol.operations.saves import Slot
from folkmind_protocol.validation import quoted

_PATIENCE_SECONDS = 60
_FORMAT = "SELECT format FROM folkmind.worlds WHERE id = $1"
_OWNER = """
SELECT owner_url FROM folkmind.worlds
WHERE id = $1 AND NOT pg_try_advisory_xact_lock_shared(owner)"""


class WorldReader:
    def __init__(self, connection: Connection, rows: WorldRows) -> None:
        self.name = rows.name
        self._connection = connection
        self._rows = rows

    def owner_url(self) -> str:
        """Of the sidecar that has the world open, if any."""
        rows = self._connection.run(_OWNER, self._rows.number)
        return rows[0][0].decode() if rows else ""

    def read_records(self) -> list[Record]:
        with self._one_moment():
            rows = self._connection.run(_FORMAT, self._rows.number)
            version = integer(rows[0][0]) if rows else formats.FORMAT  # Deleted just now.
            formats.require_known(version, f"The world {quoted(self.name)}")
            return self._rows.records(self._connection, version)

    def list_slots(self) -> list[Slot]:
        return self._rows.slots(self._connection)

    def read_slot(self, slot: str) -> list[Record]:
        with self._one_moment():
            return self._rows.slot_records(self._connection, slot)

    @contextmanager
    def _one_moment(self) -> Iterator[None]:
        self._connection.run_script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            self._connection.run_script("ROLLBACK")


@contextmanager
def worlds_in(database_url: str) -> Iterator[list[WorldReader]]:
    address = connection_string(database_url, _PATIENCE_SECONDS)
    with closing(Connection(address, "folkmind reader")) as connection:
        set_up(connection, _PATIENCE_SECONDS)
        rows = []
        if schema.is_installed(connection):
            rows = connection.run("SELECT name, id FROM folkmind.worlds")
        yield [
            WorldReader(connection, WorldRows(integer(number), name.decode()))
            for name, number in sorted(rows)
        ]
