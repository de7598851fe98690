"""Checks what a client sends."""

from hmac import compare_digest
from typing import Any

from folkmind.server.options import Options
from folkmind.tokens import Grant, read_token
from folkmind_protocol import PROTOCOL_VERSION, VERSION, limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.operations import EVENTS, OPERATIONS
from folkmind_protocol.validation import quoted, suggestion, validate
from folkmind_protocol.wire import Hello, Request, too_large


def require_binary(frame: str | bytes) -> bytes:
    if isinstance(frame, str):
        raise FolkmindError(ErrorCode.MALFORMED, "Send msgpack in binary messages, not text.")
    return frame


def read_hello(message: Any, options: Options) -> tuple[Hello, Grant]:
    if not isinstance(message, dict) or message.get("op") != "hello":
        raise FolkmindError(
            ErrorCode.MALFORMED, 'The first message must be a map whose "op" is "hello".'
        )
    # Before the rest, which another version may lay out differently.
    if message.get("protocol") != PROTOCOL_VERSION:
        raise FolkmindError(
            ErrorCode.UNSUPPORTED_PROTOCOL,
            f"The client speaks protocol {quoted(message.get('protocol'))}, and this sidecar"
            f" ({VERSION}) speaks {PROTOCOL_VERSION}. Use the addon and sidecar of one release.",
        )
    grant = _grant(message.get("token"), options)
    hello = validate(Hello, message, "hello")
    if grant.world not in (None, hello.world):
        raise FolkmindError(
            ErrorCode.UNAUTHORIZED,
            f"The token is for the world {quoted(grant.world)}, not {quoted(hello.world)}.",
        )
    return hello, grant


def _grant(token: object, options: Options) -> Grant:
    if isinstance(token, str) and token:
        if compare_digest(token.encode(), options.token.encode()):
            return Grant()
        if options.secrets:
            return read_token(token, options.secrets)
    cure = "the one that the sidecar printed, or its FOLKMIND_TOKEN"
    if options.secrets:
        cure = "one from `folkmind token`, or from the game's backend"
    raise FolkmindError(ErrorCode.UNAUTHORIZED, f"The token is wrong. Use {cure}.")


def known_events(names: list[str]) -> frozenset[str]:
    for name in names:
        if name not in EVENTS:
            raise FolkmindError(
                ErrorCode.INVALID_ARGUMENT,
                f"events has the unknown event {quoted(name)}{suggestion(name, EVENTS)}",
            )
    return frozenset(names)


def require_scope(op: str, scope: Scope, grant: Grant) -> None:
    if scope not in grant.scopes:
        raise FolkmindError(
            ErrorCode.FORBIDDEN, f"{op} needs the scope {scope.value!r}, which this token lacks."
        )


def read_operation(request: Request, size: int, grant: Grant) -> Operation:
    operation = OPERATIONS.get(request.op)
    if operation is None:
        raise FolkmindError(
            ErrorCode.UNKNOWN_OPERATION,
            f"There is no operation {quoted(request.op)}{suggestion(request.op, OPERATIONS)}"
            f" in Folkmind {VERSION}.",
        )
    if not operation.is_allowed(grant.scopes):
        require_scope(request.op, operation.scope, grant)
    if size > limits.MAX_REQUEST_BYTES and not operation.bulk:
        raise too_large(request.op, size, limits.MAX_REQUEST_BYTES)
    if operation.writes and operation.needs_state and not request.seq:
        raise FolkmindError(
            ErrorCode.MALFORMED, f"{request.op} is a write, and needs a seq of 1 or more."
        )
    given = validate(operation, request.args, request.op)
    if given.changes_definitions():
        require_scope(request.op, operation.scope, grant)
    return given
