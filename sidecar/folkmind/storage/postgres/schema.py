"""The tables, and how they and the functions get into a database."""

from folkmind.storage.postgres import functions
from folkmind.storage.postgres.connection import Connection, integer
from folkmind_protocol.errors import ErrorCode, FolkmindError

# Of the tables and functions. The records in them have a format of their own. It rises only with a
# change that running sidecars cannot bear, since they refuse a later version.
VERSION = 1
_OLDEST_SERVER = 14

# Names and values are UTF-8 in bytea, so that no encoding or collation changes or reorders them.
_TABLES = f"""
CREATE TABLE folkmind.schema_version AS SELECT {VERSION} AS version;
CREATE TABLE folkmind.worlds (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name bytea NOT NULL UNIQUE,
    format integer NOT NULL,
    fence bigint NOT NULL DEFAULT 0,
    owner bigint,
    owner_url text
);
CREATE TABLE folkmind.records (
    world bigint, partition bytea, kind bytea, key bytea, value bytea NOT NULL,
    PRIMARY KEY (world, partition, kind, key)
) WITH (fillfactor = 85, autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX records_by_key ON folkmind.records (world, key, kind);
CREATE TABLE folkmind.slots (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    world bigint NOT NULL REFERENCES folkmind.worlds ON DELETE CASCADE,
    name bytea NOT NULL,
    format integer NOT NULL,
    game_time float8 NOT NULL,
    real_time float8 NOT NULL,
    size bigint NOT NULL DEFAULT 0,
    UNIQUE (world, name)
);
-- About a megabyte of records to a row, which PostgreSQL compresses.
CREATE TABLE folkmind.slot_parts (
    slot bigint REFERENCES folkmind.slots ON DELETE CASCADE,
    part bigint,
    partitions bytea[] NOT NULL, kinds bytea[] NOT NULL, keys bytea[] NOT NULL,
    contents bytea[] NOT NULL,
    PRIMARY KEY (slot, part)
);
-- In place of a foreign key, which would be checked for every record written.
CREATE FUNCTION folkmind.delete_records() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM folkmind.records WHERE world = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER delete_records AFTER DELETE ON folkmind.worlds
FOR EACH ROW EXECUTE FUNCTION folkmind.delete_records();
"""

# Running sidecars of the first release notice none of this.
_ADDITIONS = f"""
ALTER TABLE folkmind.slots ADD rank float8;
ALTER TABLE folkmind.slot_parts ADD balance bigint;
{functions.DEFINITIONS}
"""

_FIND_VERSION_TABLE = (
    "SELECT FROM pg_tables WHERE schemaname = 'folkmind' AND tablename = 'schema_version'"
)
_FIND_ADDITIONS = """
SELECT FROM pg_proc JOIN pg_namespace ON pg_namespace.oid = pronamespace
WHERE nspname = 'folkmind' AND proname = 'is_sound_slot'"""
# Locks with two keys never meet the sidecars' locks, which have one.
_CREATE_IF_MISSING = f"""
SELECT pg_advisory_xact_lock({int.from_bytes(b"Folk")}, 0);
DO $create$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'folkmind') THEN
        CREATE SCHEMA folkmind;
    END IF;
    IF NOT EXISTS ({_FIND_VERSION_TABLE}) THEN
        {_TABLES}
    END IF;
    IF NOT EXISTS ({_FIND_ADDITIONS})
        AND (SELECT max(version) FROM folkmind.schema_version) <= {VERSION}
    THEN
        {_ADDITIONS}
    END IF;
END $create$"""


def require_supported(connection: Connection) -> None:
    major = connection.server_version // 10_000
    if major < _OLDEST_SERVER:
        raise FolkmindError(
            ErrorCode.STORAGE_FAILED,
            f"The database runs PostgreSQL {major}. Folkmind needs {_OLDEST_SERVER} or later.",
        )


def install(connection: Connection) -> None:
    """Safe when many sidecars start at once."""
    connection.run_script(_CREATE_IF_MISSING)
    _require_known_version(connection)


def is_installed(connection: Connection) -> bool:
    found = bool(connection.run(_FIND_VERSION_TABLE))
    if found:
        _require_known_version(connection)
    return found


def _require_known_version(connection: Connection) -> None:
    ((found,),) = connection.run("SELECT max(version) FROM folkmind.schema_version")
    if integer(found) > VERSION:
        raise FolkmindError(
            ErrorCode.NEWER_FORMAT,
            f"The database's schema has version {integer(found)}, and this Folkmind knows up to"
            f" version {VERSION}. It was left as it is. Use a later version of Folkmind.",
        )
