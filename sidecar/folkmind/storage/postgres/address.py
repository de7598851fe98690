"""Reads a database's URL. No message repeats any of it, since it may hold a password."""

import math
import re

from folkmind.extras import how_to_get
from folkmind_protocol.errors import ErrorCode, FolkmindError

_CONNECT_SECONDS = 5


def connection_string(database_url: str, lease_seconds: float) -> str:
    """The URL's settings, over defaults with which a dead network is noticed."""
    try:
        from psycopg import Error
        from psycopg.conninfo import conninfo_to_dict, make_conninfo
    except ImportError:
        message = f"--database needs psycopg. {how_to_get('postgres', is_bundle=False)}"
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, message) from None
    if not database_url.startswith(("postgresql://", "postgres://")):
        raise _bad_url()
    try:
        given = conninfo_to_dict(database_url)
    except (Error, ValueError):
        raise _bad_url() from None
    # A bare @ or / in a password puts the rest of it in one of these, which libpq's errors quote.
    host, port, name = (str(given.get(field, "")) for field in ("host", "port", "dbname"))
    if "@" in host + name or not re.fullmatch("[0-9,]*", port):
        raise _bad_url()
    defaults: dict[str, str | int | None] = {
        "connect_timeout": _CONNECT_SECONDS,
        # A standby would grant a sidecar's lock too, unseen by the others.
        "target_session_attrs": "read-write",
        "keepalives_idle": math.ceil(lease_seconds),
        "keepalives_interval": 2,
        "keepalives_count": 3,
        "tcp_user_timeout": math.ceil(lease_seconds * 2000),
    }
    return make_conninfo("", **(defaults | given))


def _bad_url() -> FolkmindError:
    return FolkmindError(
        ErrorCode.INVALID_ARGUMENT,
        "--database must be a URL like postgresql://USER:PASSWORD@HOST:PORT/NAME. In a password,"
        " write @ as %40, / as %2F and % as %25.",
    )
