"""The listening socket: WebSocket with or without TLS, and the health endpoint."""

import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import TYPE_CHECKING

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response
from websockets.typing import Origin

from folkmind.runtime.worlds import Worlds
from folkmind.server.connections import Connections
from folkmind.server.options import Options, url_of
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError

if TYPE_CHECKING:
    from folkmind.server.metrics import Metrics

_CLOSE_SECONDS = 0.5
# After a take-over, all of another sidecar's players arrive at once.
_BACKLOG = 2048


@asynccontextmanager
async def listening(
    worlds: Worlds, options: Options, metrics: "Metrics | None"
) -> AsyncIterator[str]:
    """Serves the worlds, and yields the URL."""
    connections = Connections(worlds, options, metrics)

    def answer_health(socket: ServerConnection, request: Request) -> Response | None:
        if request.path.partition("?")[0] != "/health":
            return None
        if connections.is_stopping:
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "stopping\n")
        if not worlds.is_available:
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "no database\n")
        return socket.respond(HTTPStatus.OK, "ok\n")

    tls = _tls_context(options)
    # One address, or each of a name's would get a free port of its own.
    host = "127.0.0.1" if options.host == "localhost" else options.host
    try:
        server = await serve(
            connections.handle,
            host,
            options.port,
            ssl=tls,
            backlog=_BACKLOG,
            process_request=answer_health,
            # Any web page may open a socket here. Browsers, unlike games, send an Origin.
            origins=[None, *map(Origin, options.origins)],
            compression=None,
            max_size=limits.MAX_FRAME_BYTES,
            open_timeout=limits.HANDSHAKE_SECONDS,
            close_timeout=_CLOSE_SECONDS,
            ping_interval=None,
            server_header=None,
        )
    except OSError as error:
        cure = " Try --port 0." if options.port else " Check --host."
        message = f"Cannot listen on {host}:{options.port}: {error.strerror}.{cure}"
        raise FolkmindError(ErrorCode.UNAVAILABLE, message) from None
    async with server:
        try:
            yield url_of("wss" if tls else "ws", host, next(iter(server.sockets)).getsockname()[1])
        finally:
            await connections.stop()


def _tls_context(options: Options) -> ssl.SSLContext | None:
    if options.tls_cert is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        # With a password given, an encrypted key fails instead of asking for one.
        context.load_cert_chain(options.tls_cert, options.tls_key, password="")
    except OSError as error:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"Cannot use --tls-cert {options.tls_cert} and its key: {error.strerror}. They must be"
            " PEM files that belong together, and the key must have no password.",
        ) from None
    return context
