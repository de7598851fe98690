"""Brings characters into memory and indexes them, in slices that let requests in between."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable

import numpy as np

from folkmind.world.character import Character
from folkmind.world.kinds import MEMORY, TALLY
from folkmind.world.records import AGENT, Record
from folkmind.world.state import NotLoaded, WorldState
from folkmind.world.store import WorldStore

# About a millisecond of work.
_LOADED_PER_SLICE = 512
# Several milliseconds. In small slices, each memory would cost three times as much.
_INDEXED_PER_SLICE = 1024
# There, the requests of other worlds wait for each slice.
_INDEXED_PER_HOSTED_SLICE = 128
# A real pause, not only a pass of the event loop, so that the store's thread gets the interpreter.
_BACKGROUND_PAUSE = 0.001
_LONGEST_PAUSE = 0.01


class CharacterLoader:
    """Serves one `WorldState`, and is stopped with it.

    Nobody is loaded or indexed before a call needs it. In the background, it only brings the
    indexes that exist up to date.
    """

    def __init__(
        self,
        state: WorldState,
        store: WorldStore,
        on_grown: Callable[[str], None],
        until_unlocked: Callable[[], Awaitable[None]],
    ) -> None:
        self._state = state
        self._store = store
        self._on_grown = on_grown
        self._until_unlocked = until_unlocked
        self._waiting: dict[str, None] = {}
        self._loads: dict[str, asyncio.Task[None]] = {}
        self._background: asyncio.Task[None] | None = None
        self._pace = state.services.background_loading
        self._stopped = False

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def schedule(self, names: Iterable[str]) -> None:
        self._waiting.update((name, None) for name in names if self._is_behind(name))
        if self._waiting and not self._background:
            self._background = asyncio.create_task(self._run())

    async def demand(self, needed: NotLoaded) -> None:
        """Loads characters for a request, at full speed and ahead of the background."""
        with self._pace.paused():
            if needed.memory_id:
                unloads = self._state.unloads
                partitions = await self._store.holders(MEMORY.name, needed.memory_id)
                names = [partition.removeprefix(AGENT) for partition in partitions]
                await self._until_unlocked()
                if unloads == self._state.unloads:
                    self._state.note_stored_holders(needed.memory_id, names)
            if needed.record:
                unloads = self._state.unloads
                records = await self._store.find(*needed.record)
                await self._until_unlocked()
                if unloads == self._state.unloads:
                    self._state.note_stored_records(*needed.record, records)
            for at, name in enumerate(needed.names):
                load = self._start_load(name)
                for following in needed.names[at + 1 : at + 2]:
                    self._start_load(following)  # The store reads it meanwhile.
                if load:
                    await asyncio.shield(load)
                if needed.indexed:
                    await self._index(name)

    def stop(self) -> None:
        self._stopped = True
        self._waiting.clear()

    def _is_behind(self, name: str) -> bool:
        character = self._state.characters.get(name)
        return bool(character and character.backlog) and not self._stopped

    async def _index(self, name: str) -> None:
        began = time.monotonic()
        while await self._index_a_slice(name):
            # A write needs several passes of the event loop, and would meet a slice in each.
            pause = min(time.monotonic() - began, _LONGEST_PAUSE) if self._pace.is_hosted else 0
            await asyncio.sleep(pause)
            began = time.monotonic()

    async def _index_a_slice(self, name: str) -> bool:
        """Returns whether more is left."""
        await self._until_unlocked()
        if self._is_behind(name):
            rows = _INDEXED_PER_HOSTED_SLICE if self._pace.is_hosted else _INDEXED_PER_SLICE
            self._state.characters[name].catch_up(rows)
            if self._is_behind(name):
                return True
            self._on_grown(name)
        return False

    async def _run(self) -> None:
        while self._waiting:
            await self._until_unlocked()  # First, so that a busy world keeps no other waiting.
            async with self._pace.one_at_a_time:
                name = next(iter(self._waiting), "")
                if not (self._pace.must_pause or await self._index_a_slice(name)):
                    self._waiting.pop(name, None)
                await asyncio.sleep(_BACKGROUND_PAUSE)
        self._background = None

    def _start_load(self, name: str) -> asyncio.Task[None] | None:
        def end(load: asyncio.Task[None]) -> None:
            del self._loads[name]
            if not load.cancelled():
                load.exception()  # Whoever needs the character will meet it again.

        if name not in self._loads and self._state.is_unloaded(name) and not self._stopped:
            self._loads[name] = asyncio.create_task(self._load(name))
            self._loads[name].add_done_callback(end)
        return self._loads.get(name)

    async def _load(self, name: str) -> None:
        memories: list[Record] = []
        others: list[Record] = []
        async for page in self._store.load(AGENT + name):
            if self._stopped:
                return
            for record in page:
                (memories if record.kind == MEMORY.name else others).append(record)
        orders = np.array([record.value["order"] for record in memories], np.int64)
        memories = [memories[at] for at in orders.argsort(kind="stable").tolist()]
        tally = self._state.records.get(TALLY, name)
        character = Character(name, self._state.settings.language, tally["added"] if tally else 0)
        for records, load in ((memories, character.load_memories), (others, character.load_others)):
            while records:
                # Taken off the list, so that they are also freed a slice at a time.
                load(records[:_LOADED_PER_SLICE])
                del records[:_LOADED_PER_SLICE]
                await asyncio.sleep(0)
        await self._until_unlocked()
        if not self._stopped:
            character.set_language(self._state.settings.language)
            self._state.admit(character)
            self._on_grown(name)
