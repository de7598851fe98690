"""Admits or refuses each connection, and closes them all when the sidecar stops."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from folkmind.runtime.world import World
from folkmind.runtime.worlds import Worlds
from folkmind.server.keepalive import drop_when_dead
from folkmind.server.options import Options
from folkmind.server.outbox import Outbox
from folkmind.server.requests import known_events, read_hello, require_binary
from folkmind.server.session import Admission, Session
from folkmind.server.throttle import Throttle, WorldThrottle
from folkmind.tokens import Grant
from folkmind.world.failures import as_folkmind_error
from folkmind_protocol import limits, wire
from folkmind_protocol.errors import ErrorCode, FolkmindError

if TYPE_CHECKING:
    from folkmind.server.metrics import Metrics

_log = logging.getLogger(__name__)

_REFUSAL_SECONDS = 2
_CLOSE_SECONDS = 1
# Only a hello shows who is an admin, so this many connections past the limit may say theirs.
_SPARE_FOR_ADMINS = 16


class Connections:
    def __init__(self, worlds: Worlds, options: Options, metrics: "Metrics | None") -> None:
        self.is_stopping = False
        self._worlds = worlds
        self._options = options
        self._metrics = metrics
        self._count = 0
        self._sessions: dict[Session, tuple[World, ServerConnection]] = {}
        self._throttles: WeakKeyDictionary[World, WorldThrottle] = WeakKeyDictionary()
        if metrics:
            metrics.connections.set_function(lambda: len(self._sessions))

    async def handle(self, socket: ServerConnection) -> None:
        self._count += 1
        try:
            with suppress(ConnectionClosed):
                if admission := await self._admit(socket):
                    session = Session(socket, admission, self._worlds, self._metrics)
                    self._sessions[session] = admission.world, socket
                    watch = asyncio.create_task(drop_when_dead(socket, admission.heartbeat))
                    try:
                        await session.run()
                    finally:
                        watch.cancel()
                        del self._sessions[session]
                    await _close(socket, CloseCode.NORMAL_CLOSURE)
        finally:
            self._count -= 1

    async def stop(self) -> None:
        """Takes no more requests, and releases each world once its own have been answered."""
        self.is_stopping = True
        sessions: dict[World, dict[Session, ServerConnection]] = {
            world: {} for world in self._worlds.stop_opening()
        }
        for session, (world, socket) in self._sessions.items():
            session.accepting = False
            sessions.setdefault(world, {})[session] = socket
        await asyncio.gather(*(self._release(*each) for each in sessions.items()))

    async def _release(self, world: World, sessions: dict[Session, ServerConnection]) -> None:
        for session in sessions:
            await session.finish()
        # First, so that its clients find it free at the next sidecar.
        await self._worlds.give_up(world)
        await asyncio.gather(
            *(_close(socket, CloseCode.GOING_AWAY) for socket in sessions.values())
        )

    async def _admit(self, socket: ServerConnection) -> Admission | None:
        facts = {"peer": str((socket.remote_address or [""])[0])}
        try:
            self._require_room(_SPARE_FOR_ADMINS if self._options.secrets else 0)
            hello, grant = read_hello(wire.unpack(await _first_frame(socket)), self._options)
            facts |= {"world": hello.world, "subject": grant.subject}
            known_events(hello.events)
            if not grant.is_admin:
                self._require_room()
            world = await self._worlds.open(hello.world)
            self._require_room(_SPARE_FOR_ADMINS)
            if world.has_revoked(grant.subject, grant.issued_at):
                raise FolkmindError(ErrorCode.UNAUTHORIZED, "The token was revoked. Get a new one.")
            if not grant.is_admin:
                self._make_room_in(world, grant.holder)
        except ConnectionClosed:
            raise
        except Exception as error:
            refusal = as_folkmind_error(error)
        else:
            self._note("admitted", facts)
            return Admission(
                hello, grant, world, self._options.heartbeat, self._throttle(world, grant)
            )
        self._note(refusal.code, facts | {"code": refusal.code})
        Outbox(socket).send([wire.Tag.ERROR, wire.HELLO_ID, refusal.to_wire()])
        # Godot discards a message that arrives together with the close, so the client goes first.
        with suppress(TimeoutError):
            await asyncio.wait_for(socket.wait_closed(), _REFUSAL_SECONDS)
        return None

    def _require_room(self, spare: int = 0) -> None:
        limit = self._options.connection_limit
        if self.is_stopping:
            raise _busy("The sidecar is stopping.")
        if self._count > limit + spare:
            raise _busy(f"The sidecar has its limit of {limit} connections.")

    def _make_room_in(self, world: World, holder: str) -> None:
        """In a full world, whoever has most connections gives one up to somebody with fewer."""
        limit = self._options.world_limits.connections
        players = [
            each
            for each in world.callers
            if isinstance(each, Session) and each.holder and each.accepting
        ]
        if not 0 < limit <= len(players):
            return
        counts = Counter(each.holder for each in players)
        ((largest, most),) = counts.most_common(1)
        if most < counts[holder] + 2:
            raise _busy(f"The world has its limit of {limit} connections.")
        next(each for each in players if each.holder == largest).dismiss()

    def _throttle(self, world: World, grant: Grant) -> Throttle | None:
        if not (rate := self._options.world_limits.requests_per_second):
            return None
        shared = self._throttles.setdefault(world, WorldThrottle(rate))
        return shared.of(grant.holder, is_admin=grant.is_admin)

    def _note(self, outcome: str, facts: dict[str, str]) -> None:
        if self._metrics:
            self._metrics.hellos.labels(outcome).inc()
        # Redirects are routine, and a take-over makes many.
        if self._options.is_hosted and outcome != ErrorCode.REDIRECT:
            world = facts.get("world", "")
            _log.info("Hello from %s for %r: %s", facts["peer"], world, outcome, extra=facts)


def _busy(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.BUSY, message, retryable=True)


async def _close(socket: ServerConnection, code: CloseCode) -> None:
    # The library's own time limit does not cover waiting for a full buffer to drain.
    closing = asyncio.create_task(socket.close(code))
    await asyncio.wait([closing], timeout=_CLOSE_SECONDS)
    if not closing.done():
        socket.transport.abort()
        await closing


async def _first_frame(socket: ServerConnection) -> bytes:
    try:
        async with asyncio.timeout(limits.HANDSHAKE_SECONDS):
            return require_binary(await socket.recv())
    except TimeoutError:
        # Retryable, since a game that is loading may be that slow.
        message = f"No hello came within {limits.HANDSHAKE_SECONDS} seconds."
        raise FolkmindError(ErrorCode.MALFORMED, message, retryable=True) from None
