"""Sends to one client without ever waiting for it."""

import logging

from websockets.asyncio.server import ServerConnection, broadcast

from folkmind_protocol import limits, wire

_log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, socket: ServerConnection) -> None:
        self._socket = socket
        # One large reply, such as an export, is no sign of a client that has stopped reading.
        self._largest_unread = 0

    @property
    def is_open(self) -> bool:
        return not self._socket.transport.is_closing()

    def send(self, message: list[object]) -> None:
        if not self.is_open:
            return
        unread = self._socket.transport.get_write_buffer_size()
        if unread > limits.MAX_BACKLOG_BYTES + self._largest_unread:
            _log.warning("Dropped a client that left %d bytes unread", unread)
            self._socket.transport.abort()
            return
        packed = wire.pack(message)
        self._largest_unread = max(len(packed), self._largest_unread if unread else 0)
        for frame in wire.frames(packed):
            broadcast([self._socket], frame)
