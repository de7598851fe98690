"""One client's connection, from its hello to its close."""

import asyncio
import logging
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from websockets.asyncio.server import ServerConnection

from folkmind.runtime.calls import Call
from folkmind.runtime.ledger import Stamp
from folkmind.runtime.world import World
from folkmind.runtime.worlds import Worlds
from folkmind.server.outbox import Outbox
from folkmind.server.requests import known_events, read_operation, require_binary, require_scope
from folkmind.server.throttle import Throttle
from folkmind.tokens import Grant
from folkmind.world.failures import as_folkmind_error
from folkmind.world.secrecy import without_secrets
from folkmind_protocol import PROTOCOL_VERSION, VERSION, limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.events import Event
from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.operations import OPERATIONS
from folkmind_protocol.validation import validate
from folkmind_protocol.wire import (
    HELLO_ID,
    Hello,
    Hold,
    PartJoiner,
    Request,
    Subscribe,
    Tag,
    too_large,
    unpack_gradually,
)

if TYPE_CHECKING:
    from folkmind.server.metrics import Metrics

_log = logging.getLogger(__name__)

# Buffered frames are read without yielding, so a burst must step aside for other clients.
_REQUESTS_BETWEEN_YIELDS = 16
# Past this the socket is left unread. A client within the protocol's limits stays below it.
_MAX_UNANSWERED = 2 * limits.MAX_UNANSWERED_WRITES
_MAX_UNANSWERED_BYTES = 4 * limits.MAX_REQUEST_BYTES
# A larger request is checked and run on a thread, so that it holds up no other world.
_LARGE_BYTES = 16 * 1024
# A world without a request for so long loses nothing by the long calls of another.
_IN_USE_SECONDS = 10
_WRITING = frozenset(Scope) - {Scope.READ, Scope.SECRETS}
# These change the connection and not the world, but in order with its calls.
_CONTROLS = ("subscribe", "hold")


@dataclass(frozen=True)
class Admission:
    """Who was let in, where, and on what terms."""

    hello: Hello
    grant: Grant
    world: World
    heartbeat: float
    throttle: Throttle | None


class Session:
    def __init__(
        self,
        socket: ServerConnection,
        admission: Admission,
        worlds: Worlds,
        metrics: "Metrics | None",
    ) -> None:
        hello, world = admission.hello, admission.world
        self.halted_by: FolkmindError | None = None
        self.sees_secrets = Scope.SECRETS in admission.grant.scopes
        self.sees_other_worlds = admission.grant.world is None
        self.subject = admission.grant.subject
        self.holder = "" if admission.grant.is_admin else admission.grant.holder
        self.accepting = True
        self._grant = admission.grant
        self._heartbeat = admission.heartbeat
        self._throttle = admission.throttle
        self._long_work = admission.throttle.long_work if admission.throttle else None
        self._metrics = metrics
        self._timed: dict[int, tuple[str, float]] = {}
        self._socket = socket
        self._outbox = Outbox(socket)
        self._client = hello.client
        self._events = known_events(hello.events)
        self._worlds = worlds
        self._world = world
        # Requests behind one that had to wait, such as for a character to load.
        self._waiting: deque[tuple[Request, int] | Call] = deque()
        self._catching_up: asyncio.Task[None] | None = None
        self._unanswered = 0
        self._unanswered_bytes = 0
        self._all_answered = asyncio.Event()

    async def run(self) -> None:
        self._world.callers.add(self)
        expiry = None
        if self._grant.expires_at is not None:
            remaining = self._grant.expires_at - time.time()
            expiry = asyncio.get_running_loop().call_later(remaining, self.dismiss)
        try:
            self._reply(HELLO_ID, self._welcome())
            await self._read()
        finally:
            if expiry:
                expiry.cancel()
            self.accepting = False
            await self.finish()
            self._world.leave(self)
            self._world.callers.discard(self)
            self._worlds.note_departure(self._world)
            self._world.used_at = time.monotonic()

    def dismiss(self) -> None:
        self.accepting = False
        self._outbox.abort()

    async def finish(self) -> None:
        """Waits until every request that was read has been answered."""
        if not self.accepting:
            self._world.leave(self)
        while self._unanswered:
            self._all_answered.clear()
            await self._all_answered.wait()

    def answer(self, request_id: int, outcome: Any) -> None:
        self._world.watchers.send_changes()
        self._reply(request_id, outcome)
        if self._metrics and request_id in self._timed:
            op, began = self._timed.pop(request_id)
            self._metrics.note_answer(op, time.monotonic() - began, outcome)
        self._unanswered -= 1
        if not self._unanswered:
            self._unanswered_bytes = 0
            self._all_answered.set()

    def push(self, event: Event) -> None:
        if event.event not in self._events:
            return
        self._world.watchers.send_changes()
        try:
            if shown := event if self.sees_secrets else without_secrets(event):
                self._outbox.send([Tag.EVENT, shown.event, list(vars(shown).values())])
        except Exception:
            _log.exception("Unexpected failure to send %s", event.event)

    def announce_epoch(self, epoch: int) -> None:
        self._outbox.send([Tag.EPOCH, epoch])

    def _welcome(self) -> dict[str, Any]:
        return {
            "protocol": PROTOCOL_VERSION,
            "version": VERSION,
            "epoch": self._world.epoch,
            "scopes": [scope.value for scope in Scope if scope in self._grant.scopes],
            "heartbeat": self._heartbeat,
        }

    def _reply(self, request_id: int | None, outcome: Any) -> None:
        if isinstance(outcome, FolkmindError):
            self._outbox.send([Tag.ERROR, request_id, outcome.to_wire()])
            return
        try:
            self._outbox.send([Tag.REPLY, request_id, outcome])
        except Exception as error:  # A result that cannot be packed must not stop the commits.
            self._reply(request_id, as_folkmind_error(error))

    async def _read(self) -> None:
        joiner = PartJoiner()
        largest = limits.MAX_BULK_BYTES if self._grant.is_admin else limits.MAX_PLAYER_BYTES
        received = 0
        # Or a client that connects for each request would never wait, and the others would.
        if self._throttle and (wait := self._throttle.wait):
            await self._pause(wait)
        async for frame in self._socket:
            if self._outbox.is_full:
                await self._outbox.make_room()
            if not self._worlds.is_available:
                # What is in memory may be out of date, as after a freeze.
                self.dismiss()
            if not self.accepting:
                continue
            began = time.monotonic()
            try:
                packed = joiner.feed(require_binary(frame))
                message = None if packed is None else await unpack_gradually(packed)
            except FolkmindError as error:
                self._reply(None, error)
                packed = message = None
            if packed is not None and self.accepting:
                self._receive(message, len(packed), began)
            elif joiner.held > largest:
                self._reply(None, too_large("The request", joiner.held, largest))
                return
            received += 1
            if self._throttle and (
                wait := self._throttle.charge(message, began, self._grant.scopes)
            ):
                await self._pause(wait)
            if self._has_too_many_unanswered():
                await self.finish()
            elif received % _REQUESTS_BETWEEN_YIELDS == 0:
                await asyncio.sleep(0)

    async def _pause(self, seconds: float) -> None:
        if self._metrics:
            self._metrics.throttled.inc(seconds)
        while seconds > 0:
            # A connection that has ended must not hold up a drain.
            with suppress(TimeoutError):
                async with asyncio.timeout(min(seconds, self._heartbeat)):
                    await self._socket.wait_closed()
                    self.accepting = False
                    return
            seconds -= self._heartbeat
            if seconds > 0:
                self._reply(HELLO_ID, None)  # In place of an answer to the pings that lie unread.

    def _has_too_many_unanswered(self) -> bool:
        # A single large import is not too much, and pings must still be read while it runs.
        heavy = self._unanswered > 1 and self._unanswered_bytes > _MAX_UNANSWERED_BYTES
        return heavy or self._unanswered > _MAX_UNANSWERED

    def _receive(self, message: Any, size: int, began: float) -> None:
        try:
            request = validate(Request, message, "The request", ErrorCode.MALFORMED)
        except FolkmindError as error:
            given_id = message.get("id") if isinstance(message, dict) else None
            self._reply(given_id if isinstance(given_id, int) else None, error)
            return
        if request.op == "ping":
            self._reply(request.id, None)
            return
        self._world.used_at = began
        if self._metrics and request.op in OPERATIONS:
            self._timed[request.id] = request.op, began
        self._unanswered += 1
        self._unanswered_bytes += size
        is_checked_later = request.op in _CONTROLS or size > _LARGE_BYTES
        step = (request, size) if is_checked_later else self._call(request, size)
        if self._catching_up or self._expects(request.op) or not self._attempt(step):
            self._waiting.append(step)
            self._catching_up = self._catching_up or asyncio.create_task(self._catch_up())

    def _call(self, request: Request, size: int) -> Call:
        operation: Operation | FolkmindError
        try:
            operation = read_operation(request, size, self._grant)
        except FolkmindError as error:
            operation = error
        declared = OPERATIONS.get(request.op)
        stamp = None
        # A token that cannot write at all leaves nothing in the ledger either.
        if request.seq and (declared is None or declared.writes) and self._grant.scopes & _WRITING:
            # A client that leaves `oldest` out is taken to send one write at a time.
            stamp = Stamp(self._client, request.seq, request.oldest or request.seq, request.epoch)
        return Call(self, request.id, operation, stamp, size > _LARGE_BYTES, request.hold)

    def _attempt(self, step: tuple[Request, int] | Call) -> bool:
        if isinstance(step, Call):
            is_taken = self._world.attempt(step)
            self._note_time(step)
            return is_taken
        request = step[0]
        if request.op not in _CONTROLS:
            return False
        try:
            self._control(request)
        except FolkmindError as error:
            self.answer(request.id, error)
        else:
            self.answer(request.id, None)
        return True

    def _control(self, request: Request) -> None:
        if request.op == "subscribe":
            self._events = known_events(validate(Subscribe, request.args, request.op).events)
        else:
            require_scope(request.op, Scope.READ, self._grant)
            hold = validate(Hold, request.args, request.op)
            self._world.watchers.hold(self, self._outbox.send, hold.generation, hold.watched)

    async def _catch_up(self) -> None:
        while self._waiting:
            await self._outbox.make_room()
            step = self._waiting.popleft()
            if isinstance(step, Call) or not self._attempt(step):
                await self._submit(step)
            if len(self._waiting) % _REQUESTS_BETWEEN_YIELDS == 0:
                await asyncio.sleep(0)
        self._catching_up = None

    async def _submit(self, step: tuple[Request, int] | Call) -> None:
        end_turn = None
        if self._long_work and (not isinstance(step, Call) or self._expects(_op_of(step))):
            began = time.monotonic()
            if self._long_work.rest > 1 and self._others():
                _log.info(
                    "A long call in the world %r rests for up to %.0f s, for the sake of others.",
                    self._world.name,
                    self._long_work.rest,
                )
            end_turn = await self._long_work.take_turn(self._others)
            if self._metrics:
                self._metrics.throttled.inc(time.monotonic() - began)
        call = step if isinstance(step, Call) else await asyncio.to_thread(self._call, *step)
        call.on_answer = end_turn
        await self._world.submit(call)
        self._note_time(call)
        if self._throttle and call.seconds_on_thread:
            self._throttle.charge(None, time.monotonic() - call.seconds_on_thread)

    def _expects(self, op: str) -> bool:
        return self._long_work is not None and self._long_work.expects(op)

    def _note_time(self, call: Call) -> None:
        if self._long_work:
            # A turn has counted the time on a thread.
            on_thread = 0.0 if call.on_answer else call.seconds_on_thread
            self._long_work.note(_op_of(call), call.seconds_on_loop, on_thread, self._others)

    def _others(self) -> int:
        """How many other worlds in use, and other players in this one, its long calls slow."""
        holders = {each.holder for each in self._world.callers if isinstance(each, Session)}
        in_use = self._worlds.used_since(time.monotonic() - _IN_USE_SECONDS)
        others = len(set(in_use) - {self._world}) + len(holders - {self.holder})
        return 0 if self._worlds.is_stopping else others


def _op_of(call: Call) -> str:
    return call.request.op if isinstance(call.request, Operation) else ""
