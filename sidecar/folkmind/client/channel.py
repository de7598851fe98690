"""One open connection to a sidecar, and the watch on whether it is still alive."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from folkmind_protocol import wire
from folkmind_protocol.operation import Scope

# No call has the hello's id, so the answer is only a sign of life.
_PING = wire.pack({"id": wire.HELLO_ID, "op": "ping"})
# Silence is counted in looks, not seconds: a program that was itself held up has missed looks.
_LOOKS_PER_HEARTBEAT = 2
_IDLE_HEARTBEATS = 10
_HEARTBEATS_FOR_PING = 2


class Channel:
    def __init__(self, socket: ClientConnection, url: str, welcome: dict[str, Any]) -> None:
        self.url = url
        self.epoch: int = welcome["epoch"]
        self.heartbeat: float = welcome.get("heartbeat", 0)
        self.is_admin = Scope.ADMIN in welcome.get("scopes", [Scope.ADMIN])
        self.frames_heard = 0
        self.fell_silent = False
        self._socket = socket
        self._joiner = wire.PartJoiner()
        self._bytes_sent = 0
        self._is_sending = False

    async def send(self, packed: bytes) -> None:
        self._is_sending = True
        for frame in wire.frames(packed):
            self._bytes_sent += len(frame)
            await self._socket.send(frame)
        self._is_sending = False

    async def receive(self) -> Any:
        """Returns the next message, or None for a part that leaves one unfinished."""
        frame = await self._socket.recv(decode=False)
        self.frames_heard += 1
        packed = self._joiner.feed(frame)
        return None if packed is None else wire.unpack(packed)

    async def close(self) -> None:
        try:
            # The library's own time limit does not cover waiting for a full buffer to drain.
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self._socket.close()
        finally:
            self._socket.transport.abort()

    async def watch(self, awaits_answer: Callable[[], bool], leniency: int) -> None:
        """Breaks the connection once a hosted sidecar has left a ping unanswered."""
        if not self.heartbeat:
            return
        async with asyncio.TaskGroup() as pings:
            while True:
                if await self._stays_silent(1) and (
                    awaits_answer() or await self._stays_silent(_IDLE_HEARTBEATS - 1, awaits_answer)
                ):
                    pings.create_task(self._ping())
                    if await self._stays_silent(_HEARTBEATS_FOR_PING * leniency):
                        self.fell_silent = True
                        self._socket.transport.abort()
                        return

    async def _stays_silent(
        self, heartbeats: int, enough: Callable[[], bool] = lambda: False
    ) -> bool:
        for _ in range(heartbeats * _LOOKS_PER_HEARTBEAT):
            heard, drained = self.frames_heard, self._count_drained()
            was_backed_up = self._is_sending or drained < self._bytes_sent
            await asyncio.sleep(self.heartbeat / _LOOKS_PER_HEARTBEAT)
            # A backlog that moves is being read, and a ping would only be waiting behind it.
            if self.frames_heard != heard or (was_backed_up and self._count_drained() > drained):
                return False
            if enough():
                break
        return True

    def _count_drained(self) -> int:
        return self._bytes_sent - self._socket.transport.get_write_buffer_size()

    async def _ping(self) -> None:
        with suppress(ConnectionClosed):
            await self._socket.send(_PING)
