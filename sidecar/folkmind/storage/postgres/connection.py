"""One connection to PostgreSQL. Blocking; a lease runs it on a thread.

It calls libpq through `psycopg.pq`, where a whole round trip gives up the interpreter lock once.
psycopg's cursors do so at every step, and its asyncio mode cannot run on Windows' event loop.
"""

import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from folkmind_protocol.errors import ErrorCode, FolkmindError

if TYPE_CHECKING:
    from psycopg.pq.abc import PGresult

# Bytes travel as they are, and the rest as text.
Parameter: TypeAlias = bytes | str | int | float | None
# Every cell is in PostgreSQL's binary form.
Row: TypeAlias = list[bytes]

_BINARY = 1
_FATAL_ERROR = 7
_SEVERITY, _SQLSTATE, _MESSAGE = b"VCM"
_DISK_FULL = "53100"
# PostgreSQL has itself found damage, with its page checksums or in compressed data.
CORRUPT = "XX001"


class DatabaseFailure(FolkmindError):
    """Nothing was applied, unless the connection `broke` with the statement under way."""

    def __init__(self, cause: str, sqlstate: str = "", *, broke: bool = False) -> None:
        cure = "Free some space there" if sqlstate == _DISK_FULL else "Check the database"
        super().__init__(
            ErrorCode.STORAGE_FAILED,
            f"Cannot use PostgreSQL: {cause}. {cure}; what was stored before is kept.",
            retryable=True,
        )
        self.cause = cause
        self.sqlstate = sqlstate
        self.broke = broke


class Connection:
    def __init__(self, connection_string: str, name: str) -> None:
        import psycopg

        try:
            self._owner = psycopg.connect(
                connection_string, autocommit=True, application_name=name, client_encoding="UTF8"
            )
        except (psycopg.Error, UnicodeError) as error:
            raise DatabaseFailure(_first_line(str(error))) from None
        self._libpq = self._owner.pgconn
        self.server_version = self._libpq.server_version
        self._prepared: dict[str, bytes] = {}
        self._closing = threading.Lock()
        try:
            # libpq closes its descriptor when it likes, and the number may then be another's.
            self._socket = socket.socket(fileno=socket.dup(self._libpq.socket))
        except OSError as error:
            self._owner.close()
            raise DatabaseFailure(str(error)) from None

    def run(self, statement: str, *parameters: Parameter) -> list[Row]:
        """One statement, as one transaction and, once it is prepared, one round trip."""
        name = self._prepared.get(statement)
        if name is None:
            name = b"folkmind_%d" % len(self._prepared)
            self._ask(self._libpq.prepare, name, statement.encode())
            self._prepared[statement] = name
        values = [p if p is None or isinstance(p, bytes) else str(p).encode() for p in parameters]
        formats = [int(isinstance(parameter, bytes)) for parameter in parameters]
        result = self._ask(self._libpq.exec_prepared, name, values, formats, _BINARY)
        columns, cell = range(result.nfields), result.get_value
        return [[cell(row, column) or b"" for column in columns] for row in range(result.ntuples)]

    def run_script(self, statements: str) -> None:
        self._ask(self._libpq.exec_, statements.encode())

    def wait(self, seconds: float) -> None:
        """Returns early if the server speaks, which unasked it only does to hang up."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            selector.select(seconds)

    def sever(self) -> None:
        """From any thread: makes what this connection waits for fail at once."""
        with self._closing, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with self._closing:
            self._owner.close()
            self._socket.close()

    def _ask(self, call: Callable[..., "PGresult"], *arguments: object) -> "PGresult":
        try:
            result = call(*arguments)
        except self._owner.Error as error:  # It could not be sent, or not all of it.
            raise DatabaseFailure(_first_line(str(error)), broke=True) from None
        if result.status != _FATAL_ERROR:
            return result
        message = result.error_field(_MESSAGE) or result.error_message
        raise DatabaseFailure(
            _first_line(message.decode(errors="replace")),
            (result.error_field(_SQLSTATE) or b"").decode(),
            broke=self._owner.closed or result.error_field(_SEVERITY) != b"ERROR",
        )


def integer(cell: bytes) -> int:
    return int.from_bytes(cell, signed=True)


def _first_line(message: str) -> str:
    return " ".join(message.strip().partition("\n")[0].split()).rstrip(".")
