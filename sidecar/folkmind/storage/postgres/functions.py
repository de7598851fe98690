"""The functions through which every change goes, each in a single round trip.

Sidecars of the first release call them too, for their worlds of format 1, which have no checksums.
So the names and parameters stay as they are.

A partition's checksum is a record in the partition '', whose key is the partition's name. It is
chosen so that the hashes of the partition's records and its own cancel out.
"""

from folkmind.storage.pages import FIRST_FORMAT_WITH_CHECKSUMS
from folkmind.storage.slots import RANK_STEP

FENCED = "FM001"
NO_SUCH_SLOT = "FM002"
DAMAGED_WORLD = "FM003"
DAMAGED_SLOT = "FM004"

_OWNERSHIP = f"""
-- Returns the world's row, whose owner is the caller unless another lives or the format is newer.
CREATE OR REPLACE FUNCTION folkmind.claim(_name bytea, _owner bigint, _url text, _format integer)
RETURNS folkmind.worlds LANGUAGE plpgsql AS $$
DECLARE
    seen folkmind.worlds;
    newer folkmind.worlds;
BEGIN
    LOOP
        SELECT * INTO seen FROM folkmind.worlds WHERE name = _name;
        IF NOT FOUND THEN
            INSERT INTO folkmind.worlds (name, format) VALUES (_name, _format)
            ON CONFLICT DO NOTHING;
            CONTINUE;
        END IF;
        IF seen.format > _format THEN
            -- During an upgrade, the caller sends its client on to a sidecar that knows the format.
            SELECT * INTO newer FROM folkmind.worlds
            WHERE format >= seen.format AND owner <> _owner AND owner_url <> ''
                AND NOT pg_try_advisory_xact_lock_shared(owner)
            ORDER BY id <> seen.id LIMIT 1;
            IF FOUND THEN
                newer.format := _format;
                RETURN newer;
            END IF;
            RETURN seen;
        END IF;
        IF seen.owner <> _owner THEN
            -- Shared, so that those who ask at once do not take each other for the owner.
            IF NOT pg_try_advisory_xact_lock_shared(seen.owner) THEN
                RETURN seen;
            END IF;
            -- What the late owner left running may hold the row, and nobody awaits its answer.
            PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE application_name = 'folkmind ' || seen.owner AND state <> 'idle'
                AND usename = session_user AND datname = current_database();
        END IF;
        UPDATE folkmind.worlds SET owner = _owner, owner_url = _url, fence = fence + 1
        WHERE id = seen.id AND fence = seen.fence RETURNING * INTO seen;
        IF FOUND THEN
            RETURN seen;
        END IF;
    END LOOP;
END $$;

-- The owner counts too: a standby that is promoted while behind may give a fence out again.
CREATE OR REPLACE FUNCTION folkmind.hold(_world bigint, _owner bigint, _fence bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM folkmind.worlds WHERE id = _world AND owner = _owner AND fence = _fence
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE 'the world has another owner' USING ERRCODE = '{FENCED}';
    END IF;
END $$;
"""

_HELD = "_world bigint, _owner bigint, _fence bigint"
_RECORDS = "_partitions bytea[], _kinds bytea[], _keys bytea[], _contents bytea[]"
_GIVEN = "unnest(_partitions, _kinds, _keys, _contents) AS given (partition, kind, key, value)"
SAVED = "unnest(partitions, kinds, keys, contents) AS saved (partition, kind, key, value)"
HASH = "folkmind.hash(partition, kind, key, value)"
# Is 0 for sound records together with their checksums.
BALANCE = f"coalesce(bit_xor({HASH}), 0)"
_PARTITION = "CASE partition WHEN '' THEN key ELSE partition END"
_IS_CHECKED = f"_format >= {FIRST_FORMAT_WITH_CHECKSUMS}"

# It is the hash by which PostgreSQL partitions tables, so it cannot change between versions. MD5,
# the quickest of the others, would slow a save by far more.
_CHECKSUMS = f"""
CREATE OR REPLACE FUNCTION folkmind.hash(partition bytea, kind bytea, key bytea, value bytea)
RETURNS bigint LANGUAGE sql STABLE AS $$
SELECT CASE
    WHEN value ISNULL THEN 0
    WHEN partition <> '' THEN hash_array_extended(ARRAY[partition, kind, key, value], 0)
    WHEN length(value) = 16 AND ltrim(value, '0123456789abcdef') = ''
    THEN hash_array_extended(ARRAY[kind, key], 0) # ('x' || encode(value, 'escape'))::bit(64)::int8
    ELSE 1
END $$;

-- The value of the checksum that cancels out this balance of a partition's records.
CREATE OR REPLACE FUNCTION folkmind.checksum(name bytea, balance bigint)
RETURNS bytea LANGUAGE sql STABLE AS $$
SELECT decode(encode(
    int8send(nullif(balance, 0) # hash_array_extended(ARRAY['', name], 0)), 'hex'
), 'escape') $$;

CREATE OR REPLACE FUNCTION folkmind.is_sound(_world bigint, _partition bytea)
RETURNS boolean LANGUAGE sql STABLE AS $$
SELECT {BALANCE} = 0 FROM (
    SELECT * FROM folkmind.records WHERE world = _world AND partition = _partition
    UNION ALL SELECT * FROM folkmind.records
    WHERE world = _world AND partition = '' AND kind = '' AND key = _partition
) AS own $$;

-- A slot has a size above 0 if it ever had parts.
CREATE OR REPLACE FUNCTION folkmind.is_sound_slot(_slot bigint)
RETURNS boolean LANGUAGE sql STABLE AS $$
SELECT {BALANCE} = 0 AND (count(*) > 0) = (SELECT size > 0 FROM folkmind.slots WHERE id = _slot)
FROM folkmind.slot_parts, {SAVED} WHERE slot = _slot $$;
"""

_CHANGES = f"""
-- A null value deletes.
CREATE OR REPLACE FUNCTION folkmind.write({_HELD}, {_RECORDS}) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    gone record;
    _format integer;
BEGIN
    SELECT format INTO _format FROM folkmind.worlds
    WHERE id = _world AND owner = _owner AND fence = _fence FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        PERFORM folkmind.hold(_world, _owner, _fence);
    END IF;
    -- Rows are looked up and deleted one by one, since a join's plan may read the whole world.
    FOR gone IN
        WITH balances AS (
            SELECT partition AS name, bit_xor({HASH} # coalesce((
                SELECT {HASH} FROM folkmind.records WHERE world = _world
                    AND partition = given.partition AND kind = given.kind AND key = given.key
            ), 0)) AS change
            FROM {_GIVEN} WHERE {_IS_CHECKED} GROUP BY partition
        ), changes AS (
            SELECT * FROM {_GIVEN}
            UNION ALL SELECT '', '', name, folkmind.checksum(name, change # coalesce((
                SELECT {HASH} FROM folkmind.records
                WHERE world = _world AND partition = '' AND kind = '' AND key = name
            ), 0)) FROM balances
        ), written AS (
            INSERT INTO folkmind.records SELECT _world, * FROM changes WHERE value NOTNULL
            ON CONFLICT (world, partition, kind, key) DO UPDATE SET value = excluded.value
        )
        SELECT * FROM changes WHERE value ISNULL
    LOOP
        DELETE FROM folkmind.records
        WHERE world = _world AND partition = gone.partition AND kind = gone.kind AND key = gone.key;
    END LOOP;
END $$;

-- Empties all but the kept partitions, fills them from the slot if one is named, then writes.
-- A damaged partition is not kept.
CREATE OR REPLACE FUNCTION folkmind.restore(
    {_HELD}, _format integer, _kept bytea[], _slot bytea, {_RECORDS}
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    source bigint;
BEGIN
    PERFORM folkmind.hold(_world, _owner, _fence);
    IF {_IS_CHECKED} THEN
        _kept := ARRAY(SELECT one FROM unnest(_kept) AS one WHERE folkmind.is_sound(_world, one));
    END IF;
    DELETE FROM folkmind.records WHERE world = _world AND {_PARTITION} <> ALL (_kept);
    IF _slot NOTNULL THEN
        SELECT id INTO source FROM folkmind.slots WHERE world = _world AND name = _slot;
        IF NOT FOUND THEN
            RAISE 'there is no such slot' USING ERRCODE = '{NO_SUCH_SLOT}';
        END IF;
        IF {_IS_CHECKED} AND NOT folkmind.is_sound_slot(source) THEN
            RAISE 'its checksum does not match' USING ERRCODE = '{DAMAGED_SLOT}';
        END IF;
        INSERT INTO folkmind.records SELECT _world, saved.* FROM folkmind.slot_parts, {SAVED}
        WHERE slot = source AND {_PARTITION} <> ALL (_kept || 'replay'::bytea);
    END IF;
    UPDATE folkmind.worlds SET format = _format WHERE id = _world AND format <> _format;
    PERFORM folkmind.write(_world, _owner, _fence, _partitions, _kinds, _keys, _contents);
END $$;

-- Saves the given records, or with null the world's own.
CREATE OR REPLACE FUNCTION folkmind.save_slot(
    {_HELD}, _format integer, _slot bytea, _game_time float8, _real_time float8, {_RECORDS}
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    target bigint;
    total bigint;
BEGIN
    PERFORM folkmind.hold(_world, _owner, _fence);
    DELETE FROM folkmind.slots WHERE world = _world AND name = _slot;
    INSERT INTO folkmind.slots (world, name, format, game_time, real_time, rank)
    SELECT _world, _slot, _format, _game_time, _real_time,
        greatest(_real_time, max(coalesce(rank, real_time)) + {RANK_STEP})
    FROM folkmind.slots WHERE world = _world AND _keys ISNULL RETURNING id INTO target;
    WITH written AS (
        INSERT INTO folkmind.slot_parts
        SELECT target, part, array_agg(partition), array_agg(kind), array_agg(key),
            array_agg(value), {BALANCE}
        FROM (
            SELECT *, sum(length(value)) OVER (ROWS UNBOUNDED PRECEDING) >> 20 AS part
            FROM (
                SELECT partition, kind, key, value FROM folkmind.records
                WHERE world = _world AND _keys ISNULL
                UNION ALL SELECT * FROM {_GIVEN}
                UNION ALL SELECT '', '', partition, folkmind.checksum(partition, {BALANCE})
                FROM {_GIVEN} WHERE {_IS_CHECKED} GROUP BY partition
            ) AS saved
        ) AS numbered GROUP BY part RETURNING balance
    )
    SELECT bit_xor(balance) INTO total FROM written;
    IF {_IS_CHECKED} AND total <> 0 THEN
        RAISE 'its records do not match their checksum' USING ERRCODE = '{DAMAGED_WORLD}';
    END IF;
    UPDATE folkmind.slots SET size = (
        SELECT coalesce(sum(pg_column_size(partitions) + pg_column_size(kinds)
            + pg_column_size(keys) + pg_column_size(contents)), 0)
        FROM folkmind.slot_parts WHERE slot = target
    ) WHERE id = target;
END $$;

CREATE OR REPLACE FUNCTION folkmind.delete_slot({_HELD}, _slot bytea)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM folkmind.hold(_world, _owner, _fence);
    DELETE FROM folkmind.slots WHERE world = _world AND name = _slot;
    IF NOT FOUND THEN
        RAISE 'there is no such slot' USING ERRCODE = '{NO_SUCH_SLOT}';
    END IF;
END $$;
"""

DEFINITIONS = _OWNERSHIP + _CHECKSUMS + _CHANGES
