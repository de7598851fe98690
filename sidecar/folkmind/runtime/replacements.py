"""What takes a world's place when a game loads, imports or starts afresh."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from folkmind.runtime import exports
from folkmind.runtime.quota import Quota
from folkmind.runtime.registry import KINDS
from folkmind.world.feature import Preparation, handler
from folkmind.world.records import SETUP, ChangeSet, Record
from folkmind.world.state import WorldState
from folkmind_protocol.operation import Operation
from folkmind_protocol.operations.administration import DeleteWorld
from folkmind_protocol.operations.saves import ImportWorld, LoadSlot, NewGame, WorldLoaded


class CheckedExport(str):
    """In place of an export's text, from a caller in this process that has read it already."""

    records: list[Record]


def import_of(records: list[Record]) -> ImportWorld:
    """`records` come from `exports.read`."""
    data = CheckedExport()
    data.records = records
    return ImportWorld.model_construct(data=data)


class Replacement(NamedTuple):
    """A slot's name or records, and the changes to make on top of them."""

    source: str | list[Record]
    changes: ChangeSet
    event: WorldLoaded
    deletes_world: bool = False


class NewGameHandler:
    def __init__(self, quota: Quota) -> None:
        self._quota = quota

    @handler
    def new_game(self, state: WorldState, request: NewGame) -> Replacement:
        self._quota.require_room_for_new_game(state)
        fresh = WorldState(state.records.in_partition(SETUP), state.services, state.hooks)
        for hook in filter(None, (each.on_new_game for each in state.hooks)):
            hook(fresh, state)
        return Replacement([], fresh.take_effects().changes, WorldLoaded(request.op, ""))


@handler
def load_slot(state: WorldState, request: LoadSlot) -> Replacement:
    return Replacement(request.name, {}, WorldLoaded(request.op, request.name))


@handler
def delete_world(state: WorldState, request: DeleteWorld) -> Replacement:
    setup: ChangeSet = {record[:3]: None for record in state.records.in_partition(SETUP)}
    return Replacement([], setup, WorldLoaded(request.op, ""), deletes_world=True)


@handler
def import_world(state: WorldState, request: ImportWorld, records: list[Record]) -> Replacement:
    # The running game's own set-up wins. The export's serves a world that has none.
    missing_setup = {
        record[:3]: record.value
        for record in records
        if record.partition == SETUP and state.records.get(KINDS[record.kind], record.key) is None
    }
    playthrough = [record for record in records if record.partition != SETUP]
    return Replacement(playthrough, missing_setup, WorldLoaded(request.op, ""))


def _read_export(state: WorldState, request: ImportWorld) -> Callable[[], Awaitable[list[Record]]]:
    async def read() -> list[Record]:
        if isinstance(request.data, CheckedExport):
            return request.data.records
        return await asyncio.to_thread(exports.read, request.data)

    return read


PREPARATIONS: dict[type[Operation], Preparation] = {ImportWorld: _read_export}
