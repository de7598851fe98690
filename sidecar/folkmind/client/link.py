"""Carries calls to a sidecar in order, and writes exactly once across reconnections."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from math import inf
from typing import Any

from websockets.exceptions import ConnectionClosed

from folkmind.client.arguments import packed_arguments
from folkmind.client.channel import Channel
from folkmind.client.dialer import Dialer
from folkmind_protocol import limits, wire
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operation import Operation
from folkmind_protocol.operations.worlds import UnwatchAgents, WatchAgents

_FIRST_PAUSE = 0.05
_MOST_LENIENCY = 16
_ATTEMPTS_PER_WRITE = 4


@dataclass(eq=False)
class _Call:
    op: str
    args: bytes
    number: int
    seq: int
    epoch: int
    answer: asyncio.Future[Any]
    deadline: asyncio.TimerHandle | None = None
    request_id: int = 0
    refusals: int = 0
    # It was on its way when a connection broke, so a sidecar may have applied it.
    in_doubt: bool = False


class Link:
    def __init__(
        self,
        dialer: Dialer,
        on_event: Callable[[str, list[Any]], None],
        on_end: Callable[[], None],
    ) -> None:
        self._dialer = dialer
        self._on_event = on_event
        self._on_end = on_end
        self._epoch = 0
        self._numbers, self._seqs, self._request_ids = count(1), count(1), count(1)
        self._unsent: deque[_Call] = deque()
        self._sent: dict[int, _Call] = {}
        self._writes: dict[int, _Call] = {}
        self._writes_sent = 0
        self._wake = asyncio.Event()
        self._pause = 0.0
        self._task: asyncio.Task[None] | None = None
        self._outage: FolkmindError | None = _closed()
        self._leniency = 1
        # The number of the call that was answered last, and when.
        self._last_reply = (0, -inf)
        # A sidecar forgets them with the connection.
        self._watched: set[str] = set()

    async def open(self, timeout: float) -> None:
        try:
            async with asyncio.timeout(timeout):
                channel = await self._dialer.dial()
        except TimeoutError:
            message = f"The sidecar did not answer within {timeout} seconds."
            late = FolkmindError(ErrorCode.UNAVAILABLE, message, retryable=True)
            raise self._dialer.failure or late from None
        self._epoch, self._outage = channel.epoch, None
        self._task = asyncio.create_task(self._run(channel))
        await asyncio.sleep(0)  # The task must have begun for a close to reach its socket.

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._give_up(_closed())

    async def call(self, operation: type[Operation], args: dict[str, Any], timeout: float) -> Any:
        if self._outage and not self._outage.retryable:
            raise self._outage
        limit = limits.MAX_BULK_BYTES if operation.bulk else limits.MAX_REQUEST_BYTES
        packed = packed_arguments(operation.op, args, limit)
        seq = next(self._seqs) if operation.writes else 0
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        call = _Call(operation.op, packed, next(self._numbers), seq, self._epoch, answer)
        if seq:
            self._writes[seq] = call
        self._unsent.append(call)
        self._wake.set()
        call.deadline = loop.call_later(timeout, self._expire, call, timeout)
        try:
            result = await answer
            if operation in (WatchAgents, UnwatchAgents):
                names = set(wire.unpack(packed)["names"])
                is_watched = operation is WatchAgents
                self._watched = self._watched | names if is_watched else self._watched - names
            return result
        finally:
            call.deadline.cancel()
            self._forget(call)

    def _expire(self, call: _Call, timeout: float) -> None:
        loop, (answered, when) = asyncio.get_running_loop(), self._last_reply
        # A shared sidecar paces long calls, and a call cannot be late before its turn.
        if answered < call.number and when + timeout > loop.time():
            call.deadline = loop.call_at(when + timeout, self._expire, call, timeout)
            return
        late = FolkmindError(ErrorCode.TIMEOUT, f"{call.op} took over {timeout} seconds.")
        self._settle(
            call, _noting_if_unconfirmed(call, self._dialer.failure or self._outage or late)
        )

    async def _run(self, channel: Channel) -> None:
        while True:
            await self._use(channel)
            cause = "fell silent" if channel.fell_silent else "closed the connection"
            self._outage = FolkmindError(
                ErrorCode.UNAVAILABLE, f"The sidecar at {channel.url} {cause}.", retryable=True
            )
            for call in self._sent.values():
                call.in_doubt = True
            self._requeue(list(self._sent.values()))
            try:
                channel = await self._dialer.redial(channel)
            except FolkmindError as error:
                self._give_up(error)
                return
            self._epoch, self._outage = channel.epoch, None

    async def _use(self, channel: Channel) -> None:
        sender = asyncio.create_task(self._send(channel))
        watcher = asyncio.create_task(channel.watch(lambda: bool(self._sent), self._leniency))
        try:
            with suppress(ConnectionClosed, FolkmindError):
                await self._receive(channel)
        finally:
            sender.cancel()
            watcher.cancel()
            await channel.close()
        if channel.frames_heard:
            self._leniency = 1
        elif channel.fell_silent:
            # On a slow enough line, a replay would otherwise be cut off every time.
            self._leniency = min(2 * self._leniency, _MOST_LENIENCY)

    async def _send(self, channel: Channel) -> None:
        with suppress(ConnectionClosed):
            if self._watched:
                args = {"names": sorted(self._watched)}
                await channel.send(wire.pack({"id": 0, "op": WatchAgents.op, "args": args}))
            while True:
                if self._pause:
                    pause, self._pause = self._pause, 0.0
                    await asyncio.sleep(pause)
                elif not self._unsent or self._writes_sent >= limits.MAX_UNANSWERED_WRITES:
                    self._wake.clear()
                    await self._wake.wait()
                elif not (call := self._unsent.popleft()).answer.done():
                    await self._deliver(call, channel)

    async def _deliver(self, call: _Call, channel: Channel) -> None:
        packed = self._mark_sent(call)
        if len(packed) <= limits.MAX_PLAYER_BYTES or channel.is_admin:
            await channel.send(packed)
        else:
            # The sidecar would close the connection over it, and again at each replay.
            subject = f"Without the scope admin, {call.op}"
            self._settle(call, wire.too_large(subject, len(packed), limits.MAX_PLAYER_BYTES))

    def _mark_sent(self, call: _Call) -> bytes:
        call.request_id = next(self._request_ids)
        self._sent[call.request_id] = call
        envelope: dict[str, Any] = {"id": call.request_id, "op": call.op}
        if call.seq:
            self._writes_sent += 1
            envelope |= {"seq": call.seq, "oldest": next(iter(self._writes)), "epoch": call.epoch}
        # The arguments were packed at the call. They take the place of the final nil.
        return wire.pack(envelope | {"args": None})[:-1] + call.args

    async def _receive(self, channel: Channel) -> None:
        while True:
            match await channel.receive():
                case [wire.Tag.REPLY, request_id, result, *_] if request_id in self._sent:
                    call = self._sent[request_id]
                    self._last_reply = call.number, asyncio.get_running_loop().time()
                    self._settle(call, result)
                case [wire.Tag.ERROR, request_id, fields, *_] if request_id in self._sent:
                    self._refused(self._sent[request_id], FolkmindError.from_wire(fields))
                case [wire.Tag.EVENT, name, fields, *_]:
                    self._on_event(name, fields)
                case [wire.Tag.EPOCH, epoch, *_]:
                    self._epoch = epoch

    def _refused(self, call: _Call, error: FolkmindError) -> None:
        if not (call.seq and error.retryable):
            self._settle(call, error)
            return
        # The sidecar refuses all that follow too, until the oldest is sent again.
        writes = [each for each in self._sent.values() if each.seq]
        self._requeue(writes)
        for write in writes:
            write.refusals += write.seq >= call.seq
            if write.refusals >= _ATTEMPTS_PER_WRITE:
                self._settle(write, _noting_if_unconfirmed(write, error))
        self._pause = _FIRST_PAUSE * 2**call.refusals if self._writes else 0.0

    def _requeue(self, calls: list[_Call]) -> None:
        for call in calls:
            self._unsend(call)
        self._unsent = deque(sorted([*calls, *self._unsent], key=lambda call: call.number))
        self._wake.set()

    def _settle(self, call: _Call, outcome: Any) -> None:
        self._forget(call)
        if call.answer.done():
            return
        if isinstance(outcome, FolkmindError):
            call.answer.set_exception(outcome)
        else:
            call.answer.set_result(outcome)

    def _forget(self, call: _Call) -> None:
        self._unsend(call)
        self._writes.pop(call.seq, None)

    def _unsend(self, call: _Call) -> None:
        if self._sent.pop(call.request_id, None) and call.seq:
            self._writes_sent -= 1
        call.request_id = 0
        if self._unsent:
            self._wake.set()

    def _give_up(self, error: FolkmindError) -> None:
        self._outage = error
        for call in [*self._sent.values(), *self._unsent]:
            self._settle(call, _noting_if_unconfirmed(call, error))
        self._unsent.clear()
        self._on_end()


def _noting_if_unconfirmed(call: _Call, error: FolkmindError) -> FolkmindError:
    if call.seq and (call.request_id or call.in_doubt):
        message = f"{call.op} was sent but not confirmed, and may still apply. {error.message}"
        return FolkmindError(ErrorCode.OUTCOME_UNKNOWN, message)
    return error


def _closed() -> FolkmindError:
    return FolkmindError(ErrorCode.UNAVAILABLE, "This connection is not open. Connect again.")
