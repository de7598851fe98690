"""The connections of one lease, and the threads that wait on them."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from folkmind.storage.postgres.connection import Connection, DatabaseFailure

ResultT = TypeVar("ResultT")


class Pool:
    """Connects on demand. Unlike psycopg's pool, it can cut off the connections that are in use."""

    def __init__(
        self, connect: Callable[[], Connection], set_up: Callable[[Connection], None], size: int
    ) -> None:
        """`set_up` is apart so that it can be cut off too. Connecting has its own time limit."""
        self._connect = connect
        self._set_up = set_up
        self._threads = ThreadPoolExecutor(size, "folkmind-postgres")
        self._guard = threading.Lock()
        self._idle: list[Connection] = []
        self._busy: set[Connection] = set()
        self._is_closed = False

    async def run(self, work: Callable[[Connection], ResultT]) -> ResultT:
        self._require_open()
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._run, work)

    def close(self) -> None:
        """Never waits. Work that is running or queued fails."""
        with self._guard:
            self._is_closed = True
            self._close_idle()
            for connection in self._busy:
                connection.sever()
        self._threads.shutdown(wait=False)

    def _run(self, work: Callable[[Connection], ResultT]) -> ResultT:
        with self._guard:
            self._require_open()
            connection = self._idle.pop() if self._idle else None
        is_set_up = connection is not None
        connection = connection or self._connect()
        broke = False
        try:
            with self._guard:
                self._require_open()
                self._busy.add(connection)
            if not is_set_up:
                self._set_up(connection)
                is_set_up = True
            return work(connection)
        except DatabaseFailure as failure:
            broke = failure.broke
            raise
        finally:
            with self._guard:
                self._busy.discard(connection)
                self._idle.append(connection)
                # What broke one has likely broken the idle ones, and each would cost a world.
                if broke or self._is_closed or not is_set_up:
                    self._close_idle()

    def _require_open(self) -> None:
        if self._is_closed:
            raise DatabaseFailure("the connection was lost")

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()
