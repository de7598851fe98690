"""Sends to one client without holding up any other."""

import asyncio
import logging
import time

from websockets.asyncio.server import ServerConnection, broadcast

from folkmind_protocol import limits, wire

_log = logging.getLogger(__name__)

_FULL_BYTES = limits.MAX_BACKLOG_BYTES // 4
_POLL_SECONDS = 0.005


class Outbox:
    def __init__(self, socket: ServerConnection) -> None:
        self._socket = socket
        # One large reply, such as an export, is no sign of a client that has stopped reading.
        self._largest_unread = 0

    @property
    def is_open(self) -> bool:
        return not self._socket.transport.is_closing()

    @property
    def is_full(self) -> bool:
        return self._unread > _FULL_BYTES and self.is_open

    @property
    def _unread(self) -> int:
        return self._socket.transport.get_write_buffer_size()

    async def make_room(self) -> None:
        """Waits for a client that is slow to read, and drops one that has stopped."""
        least, give_up_at = self._unread, time.monotonic() + limits.STALL_SECONDS
        while self.is_full:
            await asyncio.sleep(_POLL_SECONDS)
            if self._unread < least:
                least, give_up_at = self._unread, time.monotonic() + limits.STALL_SECONDS
            elif time.monotonic() > give_up_at:
                self._drop()

    def send(self, message: list[object]) -> None:
        if not self.is_open:
            return
        unread = self._unread
        if unread > limits.MAX_BACKLOG_BYTES + self._largest_unread:
            self._drop()
            return
        packed = wire.pack(message)
        self._largest_unread = max(len(packed), self._largest_unread if unread else 0)
        for frame in wire.frames(packed):
            broadcast([self._socket], frame)

    def _drop(self) -> None:
        _log.warning("Dropped a client that left %d bytes unread", self._unread)
        self.abort()

    def abort(self) -> None:
        self._socket.transport.abort()
