"""Changes a stored world without a sidecar, through the same world that a sidecar would run."""

import asyncio
from collections.abc import AsyncIterator, Container, Iterable
from contextlib import asynccontextmanager
from itertools import count
from typing import Any
from uuid import uuid4

from folkmind.cli.places import Place
from folkmind.runtime.calls import Call
from folkmind.runtime.ledger import Stamp
from folkmind.runtime.world import World
from folkmind.storage.world_zip import ListedSlot
from folkmind.world.records import REPLAY, ChangeSet, Record
from folkmind.world.services import Services
from folkmind.world.store import Storage, WorldStore
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.events import Event
from folkmind_protocol.limits import MAX_NAME_LENGTH
from folkmind_protocol.operation import Operation
from folkmind_protocol.operations.saves import ImportWorld, ListSlots, SaveSlot
from folkmind_protocol.validation import quoted, validate
from folkmind_protocol.values import Message, Name


def require_world_name(name: str) -> None:
    validate(_WorldOption, {"world": name}, "--world")


@asynccontextmanager
async def started(place: Place, name: str) -> AsyncIterator[Storage]:
    with place.writing() as storage:
        await storage.start("")
        try:
            yield storage
        except FolkmindError as error:
            if error.code != ErrorCode.REDIRECT:
                raise
            raise FolkmindError(
                ErrorCode.BUSY,
                f"The world {quoted(name)} is open on the sidecar at {error.url}. Try again once"
                " its clients have left and the sidecar has closed it, or call import_world there.",
            ) from None
        finally:
            await storage.close()


async def run_operation(storage: Storage, name: str, request: Operation) -> tuple[Any, str]:
    """Returns the request's result, and the slot that keeps a world that it replaced, if any."""
    replaces = isinstance(request, ImportWorld) and name in await storage.list_worlds()
    world = World(name, storage.store(name), Services())
    try:
        await world.open()
        caller = _LocalCaller(world)
        slot = await _keep(caller) if replaces else ""
        return await caller.call(request), slot
    finally:
        await world.close()


async def add_slots(
    storage: Storage, name: str, slots: Iterable[tuple[ListedSlot, list[Record]]]
) -> list[str]:
    """Overwrites none. Returns a sentence for each name that was taken."""
    store = storage.store(name)
    try:
        fence = await store.open()
        return [note for slot in slots if (note := await _add_slot(store, fence, *slot))]
    finally:
        await store.close()


async def _add_slot(store: WorldStore, fence: int, slot: ListedSlot, records: list[Record]) -> str:
    name, times, note = slot["name"], (slot["game_time"], slot["real_time"]), ""
    present = {
        each["name"]: (each["game_time"], each["real_time"]) for each in await store.list_slots()
    }
    if name in present:
        try:
            old = [record for record in await store.read_slot(name) if record.partition != REPLAY]
        except FolkmindError as error:
            if error.retryable:
                raise
            name = _free_name(present, "import", f": {name}")
            note = (
                f"The slot {slot['name']!r} that is there is unreadable. The new one is {name!r}."
            )
        else:
            if present[name] == times and _by_key(old) == _by_key(records):
                return ""  # An earlier import brought it.
            aside = _free_name(present, "before import", f": {name}")
            await store.write_slot(aside, *present[name], old, fence)
            note = f"The slot {name!r} that was there is now {aside!r}."
    await store.write_slot(name, *times, records, fence)
    return note


def _by_key(records: list[Record]) -> ChangeSet:
    return {record[:3]: record.value for record in records}


async def _keep(caller: "_LocalCaller") -> str:
    name = _free_name({slot["name"] for slot in await caller.call(ListSlots())}, "before import")
    try:
        await caller.call(SaveSlot(name=name))
    except FolkmindError as error:
        if error.code == ErrorCode.DAMAGED:
            return ""  # The import sets the damaged file aside.
        raise
    return name


def _free_name(taken: Container[str], prefix: str, suffix: str = "") -> str:
    names = (f"{prefix} {number}{suffix}"[:MAX_NAME_LENGTH] for number in count(1))
    return next(name for name in names if name not in taken)


class _WorldOption(Message):
    world: Name


class _LocalCaller:
    def __init__(self, world: World) -> None:
        self.halted_by: FolkmindError | None = None
        self.sees_secrets = self.sees_other_worlds = True
        self._world = world
        self._client = uuid4().hex
        self._seq = 0
        self._outcomes: asyncio.Queue[Any] = asyncio.Queue()

    async def call(self, request: Operation) -> Any:
        self._seq += 1
        stamp = Stamp(self._client, self._seq, self._seq, self._world.epoch)
        await self._world.submit(Call(self, self._seq, request, stamp if request.writes else None))
        outcome = await self._outcomes.get()
        if isinstance(outcome, FolkmindError):
            raise outcome
        return outcome

    def answer(self, request_id: int, outcome: Any) -> None:
        self._outcomes.put_nowait(outcome)

    def push(self, event: Event) -> None:
        """A command has no use for events."""

    def announce_epoch(self, epoch: int) -> None:
        """Each call reads the epoch afresh."""
