"""Opens a connection with the settings that the store relies on, whatever the server's are."""

import math

from folkmind.storage.postgres import schema
from folkmind.storage.postgres.connection import Connection

_SETTINGS = """
SET default_transaction_isolation = 'read committed';
SET statement_timeout = 0;
SET lock_timeout = '5s';
SET idle_session_timeout = {idle_milliseconds};
SET idle_in_transaction_session_timeout = '{seconds}s';
SET tcp_keepalives_idle = {seconds};
SET tcp_keepalives_interval = 2;
SET tcp_keepalives_count = 3;
-- Ends a session whose frozen sidecar has stopped reading a large result.
SET tcp_user_timeout = '{twice_seconds}s';
-- Plans are kept, and one made while the tables were small must suit them when they are large.
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET enable_sort = off;
SET jit = off;
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') = 'off';
SELECT set_config(name, 'lz4', false) FROM pg_settings
WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)"""


def set_up(connection: Connection, lease_seconds: float, idle_seconds: float = 0) -> None:
    """With `idle_seconds`, PostgreSQL ends the session once it has been silent for that long."""
    seconds = math.ceil(lease_seconds)
    settings = _SETTINGS.format(
        idle_milliseconds=math.ceil(idle_seconds * 1000), seconds=seconds, twice_seconds=2 * seconds
    )
    schema.require_supported(connection)
    if connection.server_version >= 170_000:
        # First, since it also limits this very script.
        settings = f"SET transaction_timeout = 0; {settings}"
    connection.run_script(settings)
