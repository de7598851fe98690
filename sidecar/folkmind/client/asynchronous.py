"""The asyncio client."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Generator, Iterable, Sequence
from functools import cache
from ssl import SSLContext
from typing import Any, Self

from folkmind.client.async_calls import AsyncCalls
from folkmind.client.dialer import Dialer, Token
from folkmind.client.link import Link
from folkmind_protocol.events import Event
from folkmind_protocol.operations import EVENTS, OPERATIONS
from folkmind_protocol.shapes import Shape, revive, shape_of

DEFAULT_TIMEOUT = 30.0
_BULK_TIMEOUT_FACTOR = 10
_EVENTS_KEPT = 10_000


class AsyncWorld(AsyncCalls):
    """A connection to one world. Get one from `connect_async`."""

    def __init__(self, dialer: Dialer, timeout: float) -> None:
        self._link = Link(dialer, self._on_event, self._on_end)
        self._timeout = timeout
        self._events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self._event_arrived = asyncio.Event()
        self._is_open = False

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        if not self._is_open:
            await self._link.open(self._timeout)
            self._is_open = True
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._link.close()

    async def events(self) -> AsyncIterator[Event]:
        """Yields subscribed events until the close. Of unread ones, the last 10,000 are kept."""
        while self._events or self._is_open:
            if self._events:
                yield self._events.popleft()
            else:
                self._event_arrived.clear()
                await self._event_arrived.wait()

    def take_events(self) -> list[Event]:
        """Returns the unread events without waiting. A write's own arrive before it returns."""
        return [self._events.popleft() for _ in range(len(self._events))]

    async def _call(self, op: str, args: dict[str, Any]) -> Any:
        operation = OPERATIONS[op]
        timeout = self._timeout * (_BULK_TIMEOUT_FACTOR if operation.bulk else 1)
        return revive(_result_shape(op), await self._link.call(operation, args, timeout))

    def _on_end(self) -> None:
        self._is_open = False
        self._event_arrived.set()

    def _on_event(self, name: str, fields: list[Any]) -> None:
        if name in EVENTS:
            self._events.append(EVENTS[name](*map(revive, _field_shapes(name), fields)))
            self._event_arrived.set()


def connect_async(
    url: str | Sequence[str],
    token: Token,
    world: str = "default",
    *,
    events: Iterable[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    ssl: SSLContext | None = None,
) -> AsyncWorld:
    """Connects to a world. Await the result, or use it in `async with`.

    `url` may be a list, tried in order. `token` may be a function, plain or async, that is asked
    at each connection. `events` names those to receive; None means all. A call may take `timeout`
    seconds from its turn, reconnections included, and a bulk one ten times that. `ssl` says which
    certificates to trust for wss://, in place of the system's.
    """
    greeting = {"world": world, "events": list(EVENTS if events is None else events)}
    return AsyncWorld(Dialer(url, token, greeting, ssl), timeout)


@cache
def _result_shape(op: str) -> Shape:
    return shape_of(OPERATIONS[op].returns)


@cache
def _field_shapes(name: str) -> list[Shape]:
    return [shape_of(hint) for hint in EVENTS[name].__annotations__.values()]
