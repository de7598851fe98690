"""One world in PostgreSQL, for as long as this sidecar owns it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from functools import partial

from folkmind.storage.pages import gradually
from folkmind.storage.postgres import functions
from folkmind.storage.postgres.connection import (
    CORRUPT,
    Connection,
    DatabaseFailure,
    Parameter,
    integer,
)
from folkmind.storage.postgres.lease import Lease
from folkmind.storage.postgres.pool import ResultT
from folkmind.storage.postgres.rows import WorldRows, array, columns, damaged
from folkmind.storage.slots import with_way_out
from folkmind.world import formats
from folkmind.world.records import KEPT_PARTITIONS, ChangeSet, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.saves import Slot
from folkmind_protocol.validation import quoted

_log = logging.getLogger(__name__)

_CLAIM = "SELECT id, format, fence, owner, owner_url FROM folkmind.claim($1, $2, $3, $4)"
_REMOVE = "DELETE FROM folkmind.worlds WHERE id = $1 AND owner = $2 AND fence = $3"
# It need not wait for the disk: a crash frees every world anyway.
_RELEASE = """
UPDATE folkmind.worlds SET owner = NULL, owner_url = NULL
WHERE id = $1 AND owner = $2 AND fence = $3
RETURNING set_config('synchronous_commit', 'off', true)"""
_WRITE = "SELECT folkmind.write($1, $2, $3, $4, $5, $6, $7)"
_RESTORE = "SELECT folkmind.restore($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"
_SAVE_SLOT = "SELECT folkmind.save_slot($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)"
_DELETE_SLOT = "SELECT folkmind.delete_slot($1, $2, $3, $4)"
_RELEASE_SECONDS = 2
# A commit of more records than this counts as bulk work.
_BULK_RECORDS = 2000


class PostgresStore:
    """Does one thing at a time, so that a slow world holds one connection at most."""

    _lease: Lease
    _rows: WorldRows

    def __init__(
        self, world: str, url: str, lease: Callable[[], Lease], on_lost: Callable[[], None]
    ) -> None:
        self._world = world
        self._url = url
        self._current_lease = lease
        self._on_lost = on_lost
        self._lock = asyncio.Lock()
        self._fence = 0
        self._has_ended = False

    async def open(self) -> int:
        async with self._lock:
            if not self._fence and not self._has_ended:
                await self._take_over()
        self._require_owned()
        return self._fence

    async def load(self, partition: str | None) -> AsyncIterator[list[Record]]:
        pages = await self._read(lambda connection: self._rows.pages(connection, partition))
        async for page in gradually(pages):
            yield page

    async def holders(self, kind: str, key: str) -> list[str]:
        return await self._read(lambda connection: self._rows.holders(connection, kind, key))

    async def find(self, kind: str, key: str) -> list[Record]:
        return await self._read(lambda connection: self._rows.find(connection, kind, key))

    async def size(self) -> int:
        return await self._read(lambda connection: self._rows.size(connection))

    async def commit(self, changes: ChangeSet, fence: int) -> None:
        await self._change(
            lambda connection: self._fenced(connection, _WRITE, fence, *columns(changes)),
            is_bulk=len(changes) > _BULK_RECORDS,
        )

    async def snapshot(self, slot: str, game_time: float, real_time: float, fence: int) -> None:
        await self._change(partial(self._save_slot, slot, game_time, real_time, None, fence))

    async def restore(self, source: str | Sequence[Record], changes: ChangeSet, fence: int) -> None:
        await self._change(partial(self._restore, source, changes, fence))

    async def list_slots(self) -> list[Slot]:
        return await self._read(lambda connection: self._rows.slots(connection))

    async def read_slot(self, slot: str) -> list[Record]:
        return await self._read(lambda connection: self._rows.slot_records(connection, slot))

    async def write_slot(
        self, slot: str, game_time: float, real_time: float, records: Sequence[Record], fence: int
    ) -> None:
        await self._change(partial(self._save_slot, slot, game_time, real_time, records, fence))

    async def delete_slot(self, slot: str, fence: int) -> None:
        def delete(connection: Connection) -> None:
            try:
                self._fenced(connection, _DELETE_SLOT, fence, slot.encode())
            except DatabaseFailure as failure:
                if failure.sqlstate == functions.NO_SUCH_SLOT:
                    self._rows.find_slot(connection, slot)  # Raises, and suggests a name.
                raise

        await self._change(delete)

    async def close(self, *, remove: bool = False) -> None:
        self._has_ended = True
        fence, self._fence = self._fence, 0
        if fence:
            self._lease.dependants.discard(self._lose)
            await self._release(fence, _REMOVE if remove else _RELEASE)

    async def _take_over(self) -> None:
        lease = self._lease = self._current_lease()
        version, fence = await lease.reads.run(self._claim)
        try:
            if version < formats.FORMAT:
                await lease.bulk_work.run(partial(self._upgrade, version, fence))
            if self._has_ended or not lease.is_valid:
                raise self._lost_error()
        except Exception:
            await self._release(fence)
            raise
        self._fence = fence
        lease.dependants.add(self._lose)

    async def _release(self, fence: int, statement: str = _RELEASE) -> None:
        """If it fails, others still send clients here, and this sidecar opens the world again."""
        release = self._lease.commits.run(
            lambda connection: self._fenced(connection, statement, fence)
        )
        with suppress(FolkmindError, TimeoutError):
            await asyncio.wait_for(release, _RELEASE_SECONDS)

    async def _read(self, work: Callable[[Connection], ResultT]) -> ResultT:
        async with self._lock:
            self._require_owned()
            work = partial(self._explaining_damage, work)
            try:
                return await self._lease.reads.run(work)
            except DatabaseFailure as failure:
                if not failure.broke:
                    raise
                # A firewall may have cut an idle connection. The pool has dropped those now.
                return await self._lease.reads.run(work)
            finally:
                self._require_owned()

    async def _change(self, work: Callable[[Connection], None], *, is_bulk: bool = True) -> None:
        async with self._lock:
            self._require_owned()
            work = partial(self._explaining_damage, work)
            try:
                await (self._lease.bulk_work if is_bulk else self._lease.commits).run(work)
            except DatabaseFailure as failure:
                if failure.broke or failure.sqlstate == functions.FENCED:
                    self._lose()
                    raise self._lost_error(failure.cause) from None
                self._require_owned()
                raise
            except asyncio.CancelledError:
                self._lose()  # Its thread carries on, and nobody will learn the outcome.
                raise

    def _require_owned(self) -> None:
        if self._fence and not self._lease.is_valid:
            self._lease.end()
        if self._has_ended or not self._fence:
            raise self._lost_error()

    def _lose(self) -> None:
        if not self._has_ended:
            self._has_ended = True
            self._lease.dependants.discard(self._lose)
            self._on_lost()

    def _lost_error(self, cause: str = "") -> FolkmindError:
        return FolkmindError(
            ErrorCode.STORAGE_FAILED,
            f"This sidecar does not hold the world {quoted(self._world)}"
            f"{f' any more: {cause}' if cause else ''}. Connect again.",
            retryable=True,
        )

    # The rest runs on the pool's threads.

    def _claim(self, connection: Connection) -> tuple[int, int]:
        ((number, version, fence, owner, owner_url),) = connection.run(
            _CLAIM, self._world.encode(), self._lease.number, self._url, formats.FORMAT
        )
        subject = f"The world {quoted(self._world)}"
        formats.require_known(integer(version), subject)
        if integer(owner) != self._lease.number:
            raise _owned_elsewhere(subject, owner_url.decode(), self._url)
        self._rows = WorldRows(integer(number), self._world)
        return integer(version), integer(fence)

    def _fenced(
        self, connection: Connection, statement: str, fence: int, *parameters: Parameter
    ) -> None:
        connection.run(statement, self._rows.number, self._lease.number, fence, *parameters)

    def _explaining_damage(
        self, work: Callable[[Connection], ResultT], connection: Connection
    ) -> ResultT:
        try:
            return work(connection)
        except DatabaseFailure as failure:
            if failure.sqlstate not in (functions.DAMAGED_WORLD, CORRUPT):
                raise
            damage = damaged(self._rows.subject, failure.cause)
        except FolkmindError as error:
            if error.code != ErrorCode.DAMAGED:
                raise
            damage = error
        raise with_way_out(damage, self._rows.slots(connection))

    def _upgrade(self, version: int, fence: int, connection: Connection) -> None:
        try:
            records = self._rows.records(connection, version)
        except FolkmindError as error:
            if error.code != ErrorCode.DAMAGED:
                raise
            # It stays open, so that a slot can be loaded. Reads find that it fails its checksums.
            _log.error("%s", error)
            return
        upgraded = columns({record[:3]: record.value for record in records})
        self._fenced(connection, _RESTORE, fence, formats.FORMAT, array([]), None, *upgraded)

    def _restore(
        self, source: str | Sequence[Record], changes: ChangeSet, fence: int, connection: Connection
    ) -> None:
        slot = source if isinstance(source, str) else None
        records = () if isinstance(source, str) else source
        if slot and self._rows.find_slot(connection, slot)[1] < formats.FORMAT:
            records = self._rows.slot_records(connection, slot)
            slot = None
        given = {r[:3]: r.value for r in records if r.partition not in KEPT_PARTITIONS}
        kept = array([partition.encode() for partition in KEPT_PARTITIONS])
        header = formats.FORMAT, kept, slot and slot.encode()
        try:
            self._fenced(connection, _RESTORE, fence, *header, *columns(given | changes))
        except DatabaseFailure as failure:
            if slot and failure.sqlstate in (functions.DAMAGED_SLOT, CORRUPT):
                self._rows.slot_records(connection, slot)  # Raises, if it is the slot's fault.
            raise

    def _save_slot(
        self,
        slot: str,
        game_time: float,
        real_time: float,
        records: Sequence[Record] | None,
        fence: int,
        connection: Connection,
    ) -> None:
        given = [None] * 4 if records is None else columns({r[:3]: r.value for r in records})
        header = formats.FORMAT, slot.encode(), game_time, real_time
        self._fenced(connection, _SAVE_SLOT, fence, *header, *given)
        self._rows.verdicts[slot] = True


def _owned_elsewhere(subject: str, owner_url: str, own_url: str) -> FolkmindError:
    if not owner_url:
        cause = "is in use by a folkmind command"
    elif owner_url == own_url:
        # A redirect would lead back here.
        cause = f"is still held by an earlier sidecar at {owner_url}, or by one with the same URL"
    else:
        message = f"{subject} is open on the sidecar at {owner_url}."
        return FolkmindError(ErrorCode.REDIRECT, message, retryable=True, url=owner_url)
    return FolkmindError(ErrorCode.BUSY, f"{subject} {cause}. Try again soon.", retryable=True)
