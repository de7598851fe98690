"""Keeps a world within the storage and the slots that its host allows."""

from collections.abc import Callable, Iterable

from folkmind.features import FEATURES
from folkmind.world.kinds import TALLY
from folkmind.world.records import SETUP, ChangeSet, Record
from folkmind.world.state import WorldState
from folkmind.world.store import WorldStore
from folkmind_protocol import limits, wire
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operation import Operation

# The write that fills a world may overshoot this far. Undoing one costs a reload.
_SLACK = 1.1
# A write's room leaves out what was written since the last measuring, so that must stay small.
_UNMEASURED_SHARE = 0.1
_LEDGER_SHARE = 0.1
_LEAST_LEDGER_BYTES = 16 * 1024
_RECORD_OVERHEAD = 32
# A character takes about this much memory however little it stores.
_CHARACTER_BYTES = 16 * 1024


class Quota:
    """Adds up what is written, and asks the store now and then, since many writes overwrite."""

    def __init__(
        self, store: WorldStore, max_bytes: int, max_slots: int, characters: Callable[[], int]
    ) -> None:
        self._characters = characters
        self._store = store
        self._max_bytes = max_bytes
        self.ledger_bytes = (
            max(int(max_bytes * _LEDGER_SHARE), _LEAST_LEDGER_BYTES) if max_bytes else 0
        )
        self._max_slots = max_slots
        self._measured = 0
        self._written = 0
        self._has_freed = False

    def wants_measuring(self, write: Operation) -> bool:
        """Whether the sum and the store's own figure might judge a write differently."""
        if write.quota_exempt:
            return False
        if self._has_freed and 2 * self._settled > self._max_bytes:
            return True
        if self._written > self._max_bytes * _UNMEASURED_SHARE:
            return True
        return self._written > 0 and self._is_full

    async def measure(self) -> None:
        """Call it while no write is on its way."""
        if self._max_bytes:
            self._measured = await self._store.size()
            self._written, self._has_freed = 0, False

    def require_room(self, write: Operation) -> None:
        if self._is_full and not write.quota_exempt:
            raise self._full()

    def charge(self, write: Operation | None, changes: ChangeSet) -> None:
        """Raises if the changes are far too much, as one event with many witnesses can be.

        Without `write` they are background work, which is counted but never refused.
        """
        if not self._max_bytes:
            return
        if write and write.quota_exempt:
            self._has_freed |= bool(changes)
            return
        size, room = 0, self._max_bytes * _SLACK - self._settled
        for (_, _, key), value in changes.items():
            size += _size(key, value)
            if size > room and write:
                raise self._full()
        self._written += size

    def require_room_for_new_game(self, state: WorldState) -> None:
        """Before the work, which small definitions for many members can make long."""
        sizes = (each.new_game_bytes(state) for each in FEATURES if each.new_game_bytes)
        if self._max_bytes and sum(sizes) > self._max_bytes * _SLACK:
            raise self._too_large()

    def require_room_for(
        self, state: WorldState, records: Iterable[Record], changes: ChangeSet
    ) -> None:
        """For a whole playthrough, beside the set-up that stays."""
        if not self._max_bytes:
            return
        kept = {
            record[:3]: record.value for record in (*state.records.in_partition(SETUP), *records)
        }
        room = self._max_bytes * _SLACK
        for (_, kind, key), value in (kept | changes).items():
            room -= _size(key, value) + _CHARACTER_BYTES * (kind == TALLY.name)
            if room < 0:
                raise self._too_large()

    async def require_slot(self, name: str) -> None:
        slots = await self._store.list_slots() if self._max_slots else []
        if 0 < self._max_slots <= sum(slot["name"] != name for slot in slots):
            raise FolkmindError(
                ErrorCode.QUOTA_EXCEEDED,
                f"This world may have {self._max_slots} slots. Delete one, or save over one.",
            )

    @property
    def _settled(self) -> int:
        return self._measured + self._characters() * _CHARACTER_BYTES

    @property
    def _is_full(self) -> bool:
        return 0 < self._max_bytes <= self._settled + self._written

    def _too_large(self) -> FolkmindError:
        return FolkmindError(
            ErrorCode.QUOTA_EXCEEDED,
            f"This world may store {self._max_bytes / limits.MIB:g} MiB, and the new playthrough"
            " would take more, so nothing was changed. An admin can make room with"
            " list_definitions and withdraw_definition.",
        )

    def _full(self) -> FolkmindError:
        return FolkmindError(
            ErrorCode.QUOTA_EXCEEDED,
            f"This world may store {self._max_bytes / limits.MIB:g} MiB, so the write was not"
            " applied. Forget memories, load an earlier slot, or start a new game.",
        )


def _size(key: str, value: object) -> int:
    return len(wire.pack(value)) + len(key) + _RECORD_OVERHEAD
