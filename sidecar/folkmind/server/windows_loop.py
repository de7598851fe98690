"""asyncio's event loop for Windows, with three faults of its accepted sockets mended.

Its other loop has none of them, but takes at most 512 sockets and starts no processes.
"""

import asyncio
import socket
import sys
from contextlib import suppress
from typing import Any

assert sys.platform == "win32"

# So that a fault that lasts, such as a lack of handles, does not take a whole core.
_RETRY_SECONDS = 0.01


def new_event_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.ProactorEventLoop(_Proactor())
    loop.set_exception_handler(_report_unless_accepting)
    return loop


class _Accepted(socket.socket):
    def shutdown(self, how: int) -> None:
        # It fails after a reset. asyncio would then never count the connection as closed, and
        # would wait for it when the sidecar stops.
        with suppress(OSError):
            super().shutdown(how)


class _Proactor(asyncio.IocpProactor):
    def accept(self, listener: socket.socket) -> "asyncio.Future[Any]":
        return asyncio.create_task(self._accept_next(listener))

    async def _accept_next(self, listener: socket.socket) -> tuple[socket.socket, Any]:
        """asyncio closes the listener after any failure, even that of a client who has left."""
        while True:
            try:
                plain, address = await super().accept(listener)
                with plain:
                    # Left out by asyncio here, so an answer after an event would wait 40 ms.
                    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    accepted = _Accepted(plain.family, plain.type, plain.proto, plain.detach())
                accepted.setblocking(False)
                return accepted, address
            except OSError as error:
                if listener.fileno() < 0:
                    raise
                if not isinstance(error, ConnectionError):
                    await asyncio.sleep(_RETRY_SECONDS)


def _report_unless_accepting(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # A task of asyncio's own repeats each failure that is handled above, with a traceback.
    if "accept_coro" not in repr(context.get("future")):
        loop.default_exception_handler(context)
