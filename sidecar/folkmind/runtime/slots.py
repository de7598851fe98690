"""The operations that work on what is committed. Each waits in line among the commits."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from folkmind.runtime import exports
from folkmind.runtime.commits import Action
from folkmind.runtime.live_state import LiveState
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.events import Event
from folkmind_protocol.operations.saves import (
    DeleteSlot,
    ExportWorld,
    ListSlots,
    SaveSlot,
    Slot,
    SlotDeleted,
    SlotSaved,
)


class SlotHandlers:
    def __init__(self, live: LiveState) -> None:
        self._live = live
        self._store, self._queue, self._quota = live.store, live.queue, live.quota

    @handler
    def save_slot(self, state: WorldState, request: SaveSlot) -> Action:
        # Read now: later writes may move the clock before the action runs.
        game_time, real_time = state.now, state.services.wall_clock()

        async def save() -> tuple[None, list[Event]]:
            await self._quota.require_slot(request.name)
            await self._store.snapshot(request.name, game_time, real_time, self._queue.fence)
            return None, [SlotSaved(request.name)]

        return save

    @handler
    def delete_slot(self, state: WorldState, request: DeleteSlot) -> Action:
        # Read now: a later write that is refused also makes the state stale, for a moment.
        has_ledger = not self._live.is_stale

        async def delete() -> tuple[None, list[Event]]:
            # A kill can come between the deletion and its entry. The replay then finds this note.
            name, ledger = request.name, self._queue.ledger
            with suppress(FolkmindError):  # A full disk needs the deletion all the more.
                slots = await self._store.list_slots() if has_ledger else []
                if any(slot["name"] == name for slot in slots):
                    ledger.set_deleting(name, is_deleting=True)
                    await self._store.commit(ledger.record(()), self._queue.fence)
            try:
                await self._store.delete_slot(name, self._queue.fence)
            except FolkmindError as error:
                if not (error.code == ErrorCode.NOT_FOUND and ledger.is_deleting(name)):
                    raise
            finally:
                ledger.set_deleting(name, is_deleting=False)
            return None, [SlotDeleted(name)]

        return delete

    @handler
    def list_slots(self, state: WorldState, request: ListSlots) -> Action:
        async def list_all() -> tuple[list[Slot], list[Event]]:
            return await self._store.list_slots(), []

        return list_all

    @handler
    def export_world(self, state: WorldState, request: ExportWorld) -> Action:
        state.require_secrets(request.op)

        async def export() -> tuple[str, list[Event]]:
            with ThreadPoolExecutor(1, "folkmind-export") as thread:
                packer = exports.Packer(thread)
                async for page in self._store.load(None):
                    packer.add(page)
                return await asyncio.to_thread(packer.finish), []

        return export
