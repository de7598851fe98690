"""Accepts connections, and turns away those that may not come in."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.typing import Origin

from folkmind.server.outbox import Outbox
from folkmind.server.requests import known_events, read_hello, require_binary
from folkmind.server.session import Session
from folkmind.world.calls import explained
from folkmind.world.worlds import Worlds
from folkmind_protocol import limits, wire
from folkmind_protocol.errors import ErrorCode, FolkmindError

HOST = "127.0.0.1"
_CLOSE_SECONDS = 0.5
_REFUSAL_SECONDS = 2


class _Doorman:
    def __init__(self, worlds: Worlds, token: str) -> None:
        self._worlds = worlds
        self._token = token
        self._connections = 0
        self._sessions: set[Session] = set()
        self._stopping = False

    async def handle(self, socket: ServerConnection) -> None:
        self._connections += 1
        try:
            with suppress(ConnectionClosed):
                if session := await self._admit(socket):
                    self._sessions.add(session)
                    try:
                        await session.run()
                    finally:
                        self._sessions.discard(session)
        finally:
            self._connections -= 1

    async def stop(self) -> None:
        """Takes no more requests, and lets those already taken be answered."""
        self._stopping = True
        for session in self._sessions:
            session.accepting = False
        await asyncio.gather(*(session.finish() for session in self._sessions))

    async def _admit(self, socket: ServerConnection) -> Session | None:
        try:
            self._require_room()
            hello = read_hello(wire.unpack(await _first_frame(socket)), self._token)
            known_events(hello.events)
            world = await self._worlds.open(hello.world)
            self._require_room()
            return Session(socket, hello, self._worlds, world)
        except ConnectionClosed:
            raise
        except Exception as error:
            Outbox(socket).send([wire.Tag.ERROR, wire.HELLO_ID, explained(error).to_wire()])
        # Godot discards a message that arrives together with the close, so the client goes first.
        with suppress(TimeoutError):
            await asyncio.wait_for(socket.wait_closed(), _REFUSAL_SECONDS)
        return None

    def _require_room(self) -> None:
        if self._stopping:
            raise FolkmindError(ErrorCode.BUSY, "The sidecar is stopping.", retryable=True)
        if self._connections > limits.MAX_CONNECTIONS:
            message = f"The sidecar has its limit of {limits.MAX_CONNECTIONS} connections."
            raise FolkmindError(ErrorCode.BUSY, message, retryable=True)


async def _first_frame(socket: ServerConnection) -> bytes:
    try:
        async with asyncio.timeout(limits.HANDSHAKE_SECONDS):
            return require_binary(await socket.recv())
    except TimeoutError:
        # Retryable, since a game that is loading may be that slow.
        message = f"No hello came within {limits.HANDSHAKE_SECONDS} seconds."
        raise FolkmindError(ErrorCode.MALFORMED, message, retryable=True) from None


@asynccontextmanager
async def listening(
    worlds: Worlds, token: str, port: int = 0, origins: Sequence[str] = ()
) -> AsyncIterator[str]:
    """Serves the worlds, and yields the URL."""
    doorman = _Doorman(worlds, token)
    async with serve(
        doorman.handle,
        HOST,
        port,
        # Any web page may open a socket to this machine. Browsers, unlike games, send an Origin.
        origins=[None, *map(Origin, origins)],
        compression=None,
        max_size=limits.MAX_FRAME_BYTES,
        open_timeout=limits.HANDSHAKE_SECONDS,
        close_timeout=_CLOSE_SECONDS,
        ping_interval=None,  # A game at a breakpoint answers no pings.
        server_header=None,
    ) as server:
        try:
            yield f"ws://{HOST}:{next(iter(server.sockets)).getsockname()[1]}"
        finally:
            await doorman.stop()
