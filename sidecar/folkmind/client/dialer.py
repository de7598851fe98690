"""Finds the sidecar that serves a world, and opens a connection to it."""

import asyncio
import inspect
import random
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import cache
from ssl import SSLCertVerificationError, SSLContext, create_default_context
from typing import Any
from uuid import uuid4

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
from websockets.uri import parse_uri

from folkmind.client.arguments import packed_arguments
from folkmind.client.channel import Channel
from folkmind_protocol import PROTOCOL_VERSION, limits, wire
from folkmind_protocol.errors import ErrorCode, FolkmindError

Token = str | Callable[[], str | Awaitable[str]]

_MAX_REDIRECTS = 5
_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0
_LONGEST_HELLO_SECONDS = 60
_HEARTBEATS_TO_CONNECT = 3


class Dialer:
    def __init__(
        self,
        url: str | Sequence[str],
        token: Token,
        greeting: dict[str, Any],
        ssl: SSLContext | None,
    ) -> None:
        # Why the last round over the URLs failed, if it did.
        self.failure: FolkmindError | None = None
        self._urls = [each.strip() for each in (url.split(",") if isinstance(url, str) else url)]
        self._token = token
        self._hello = {"op": "hello", "protocol": PROTOCOL_VERSION, "client": uuid4().hex}
        self._hello |= greeting
        self._ssl = ssl
        self._connect_seconds: float = limits.HANDSHAKE_SECONDS
        self._hello_seconds = limits.HANDSHAKE_SECONDS
        self._is_worth_waiting = False

    async def dial(self) -> Channel:
        """Waits out a take-over, but fails at once if nothing is there."""
        if not self._urls:
            raise FolkmindError(ErrorCode.INVALID_ARGUMENT, "url is an empty list")
        for url in self._urls:
            if not _is_valid(url):
                message = f"url should look like ws://127.0.0.1:PORT, got {url!r}"
                raise FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
        pauses = _pauses()
        self._is_worth_waiting = False
        while True:
            try:
                return await self._try_each(await self._ask_for_token())
            except FolkmindError as error:
                self.failure = error
                if not (error.retryable and self._is_worth_waiting):
                    raise
            await asyncio.sleep(next(pauses))

    async def redial(self, lost: Channel) -> Channel:
        """Keeps trying until a sidecar takes the client, or refuses it for good."""
        self._try_last(lost.url)
        pauses = _pauses()
        while True:
            await asyncio.sleep(next(pauses))
            try:
                token = await self._ask_for_token()
            except Exception as error:  # A backend that is away for a moment must lose no write.
                self.failure = _unavailable(f"The token function failed: {error!r}.")
                continue
            try:
                return await self._try_each(token)
            except FolkmindError as error:
                self.failure = error
                is_renewable = error.code == ErrorCode.UNAUTHORIZED and callable(self._token)
                if not (error.retryable or is_renewable):
                    raise

    async def _ask_for_token(self) -> str:
        token = self._token() if callable(self._token) else self._token
        return await token if inspect.isawaitable(token) else token

    async def _try_each(self, token: str) -> Channel:
        hello = packed_arguments("connect", self._hello | {"token": token}, limits.MAX_FRAME_BYTES)
        failures: dict[str, FolkmindError] = {}
        for url in list(self._urls):
            if channel := await self._follow(url, hello, failures):
                self.failure = None
                return channel
        causes = [each for each in failures.values() if each.code != ErrorCode.REDIRECT]
        for cause in causes:
            if cause.code != ErrorCode.UNAVAILABLE:
                raise cause
        text = " ".join(cause.message for cause in causes)
        raise _unavailable(text or "Sidecars redirect this world in a circle.")

    async def _follow(
        self, url: str, hello: bytes, failures: dict[str, FolkmindError]
    ) -> Channel | None:
        for _ in range(_MAX_REDIRECTS):
            if url in failures:
                break
            try:
                return await self._open_channel(url, hello)
            except FolkmindError as error:
                if not error.retryable and error.code != ErrorCode.REDIRECT:
                    raise
                failures[url] = failure = error
            if failure.code != ErrorCode.REDIRECT:
                self._is_worth_waiting |= failure.code != ErrorCode.UNAVAILABLE
                self._try_last(url)
                break
            if not _is_valid(failure.url) or _is_secure(url) > _is_secure(failure.url):
                failures[url] = _unavailable(
                    f"{url} redirects to {failure.url!r}, which is not a URL as secure as its own."
                    " Correct that sidecar's --public-url."
                )
                break
            self._is_worth_waiting = True
            url = failure.url
        return None

    def _try_last(self, url: str) -> None:
        self._urls.sort(key=lambda each: each == url)

    async def _open_channel(self, url: str, hello: bytes) -> Channel:
        try:
            socket = await connect(
                url,
                ssl=(self._ssl or _system_trust()) if _is_secure(url) else None,
                compression=None,
                max_size=limits.MAX_FRAME_BYTES,
                open_timeout=self._connect_seconds,
                ping_interval=None,
                proxy=None,  # A system proxy would swallow connections to this machine.
            )
            try:
                return await self._say_hello(socket, url, hello)
            except BaseException:
                socket.transport.abort()
                raise
        except SSLCertVerificationError as error:
            raise _unavailable(
                f"The certificate of {url} is not trusted ({error.verify_message}). For one of"
                " your own, pass ssl=ssl.create_default_context(cafile=...)."
            ) from None
        except TimeoutError:
            self._is_worth_waiting = True
            raise _unavailable(f"The sidecar at {url} does not answer.") from None
        except (OSError, WebSocketException) as error:
            if isinstance(error, InvalidStatus) and error.response.status_code >= 500:
                self._is_worth_waiting = True  # A load balancer between two sidecars.
            message = f"No sidecar answers at {url} ({error}). Start one with `folkmind serve`."
            raise _unavailable(message) from None

    async def _say_hello(self, socket: ClientConnection, url: str, hello: bytes) -> Channel:
        try:
            async with asyncio.timeout(self._hello_seconds):
                await socket.send(hello)
                reply = wire.unpack(await socket.recv(decode=False))
        except TimeoutError:
            # It took the connection, so it may be alive and opening a large world.
            self._hello_seconds = min(2 * self._hello_seconds, _LONGEST_HELLO_SECONDS)
            raise
        match reply:
            case [wire.Tag.REPLY, _, {"epoch": int()} as welcome, *_]:
                channel = Channel(socket, url, dict(welcome))
                self._hello_seconds = limits.HANDSHAKE_SECONDS
                if channel.heartbeat:
                    silence = max(1, _HEARTBEATS_TO_CONNECT * channel.heartbeat)
                    self._connect_seconds = min(silence, limits.HANDSHAKE_SECONDS)
                return channel
            case [wire.Tag.ERROR, _, dict(error), *_]:
                raise FolkmindError.from_wire(error)
        raise FolkmindError(ErrorCode.MALFORMED, f"{url} is not a Folkmind sidecar.")


def _pauses() -> Iterator[float]:
    """Uneven, so that the clients of a dead sidecar do not all arrive at once."""
    pause = _FIRST_PAUSE
    while True:
        yield random.uniform(pause / 2, pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


def _is_valid(url: str) -> bool:
    try:
        parse_uri(url)
    except (InvalidURI, ValueError):
        return False
    return True


def _is_secure(url: str) -> bool:
    return parse_uri(url).secure


@cache
def _system_trust() -> SSLContext:
    """Shared, since reading the system's certificates costs far more than a connection."""
    return create_default_context()


def _unavailable(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.UNAVAILABLE, message, retryable=True)
