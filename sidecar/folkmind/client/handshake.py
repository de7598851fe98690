"""Opens a connection to a sidecar."""

from collections.abc import Sequence
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidURI, WebSocketException

from folkmind_protocol import limits, wire
from folkmind_protocol.errors import ErrorCode, FolkmindError

_MAX_REDIRECTS = 5


async def shake_hands(urls: Sequence[str], hello: bytes) -> tuple[ClientConnection, int]:
    """Tries each URL in turn, and returns the connection and the world's epoch."""
    failure = FolkmindError(ErrorCode.INVALID_ARGUMENT, "url is an empty list")
    for url in urls:
        for _ in range(_MAX_REDIRECTS):
            try:
                return await _greet(url, hello)
            except FolkmindError as error:
                failure = error
            if failure.code != ErrorCode.REDIRECT:
                break
            url = failure.url
        if not failure.retryable:
            break
    raise failure


async def _greet(url: str, hello: bytes) -> tuple[ClientConnection, int]:
    try:
        socket = await connect(
            url,
            compression=None,
            max_size=limits.MAX_FRAME_BYTES,
            ping_interval=None,
            close_timeout=1,
            proxy=None,  # A system proxy would swallow connections to this machine.
        )
        try:
            await socket.send(hello)
            reply: Any = wire.unpack(await socket.recv(decode=False))
            match reply:
                case [wire.Tag.REPLY, _, {"epoch": int(epoch)}, *_]:
                    return socket, epoch
                case [wire.Tag.ERROR, _, dict(error), *_]:
                    raise FolkmindError.from_wire(error)
            raise FolkmindError(ErrorCode.MALFORMED, f"{url} is not a Folkmind sidecar.")
        except BaseException:
            socket.transport.abort()
            raise
    except InvalidURI:
        message = f"url should look like ws://127.0.0.1:PORT, got {url!r}"
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, message) from None
    except (OSError, WebSocketException) as error:
        message = f"No sidecar answers at {url} ({error}). Start one with `folkmind serve`."
        raise FolkmindError(ErrorCode.UNAVAILABLE, message, retryable=True) from None
