"""The worlds that a sidecar has open. One that nobody uses leaves memory, and is given up."""

import asyncio
import logging
import time
from collections.abc import Callable

from folkmind.runtime.world import World
from folkmind.world.services import Services
from folkmind.world.store import Storage
from folkmind_protocol.errors import ErrorCode, FolkmindError

_log = logging.getLogger(__name__)


class Worlds:
    def __init__(
        self, storage: Storage, services: Services, max_bytes: int = 0, max_slots: int = 0
    ) -> None:
        self.on_lost: Callable[[], object] = lambda: None
        self._storage = storage
        self._services = services
        self._quota = max_bytes, max_slots
        self._open: dict[str, World] = {}
        # A world's opening or closing, which all who want it wait for.
        self._in_transit: dict[str, asyncio.Task[None]] = {}
        self._is_stopping = False

    def __len__(self) -> int:
        return len(self._open)

    def used_since(self, moment: float) -> list[World]:
        return [world for world in self._open.values() if world.used_at >= moment]

    @property
    def is_stopping(self) -> bool:
        return self._is_stopping

    @property
    def is_available(self) -> bool:
        """False while another sidecar may have taken these worlds over."""
        return self._storage.is_available

    async def open(self, name: str) -> World:
        while name not in self._open or name in self._in_transit:
            if self._is_stopping:
                raise FolkmindError(ErrorCode.BUSY, "The sidecar is stopping.", retryable=True)
            if name not in self._in_transit:
                self._begin_transit(name, asyncio.create_task(self._take_over(name)))
            await asyncio.shield(self._in_transit[name])
        world = self._open[name]
        world.used_at = time.monotonic()
        await world.open()
        if self._open.get(name) is not world:
            raise FolkmindError(ErrorCode.BUSY, "The world is changing hands.", retryable=True)
        return world

    async def names(self) -> list[str]:
        return await self._storage.list_worlds()

    async def evict_idle(self, idle_seconds: float, *, also_connected: bool) -> None:
        """Runs until cancelled. A world that still has clients only unloads its characters."""
        while True:
            await asyncio.sleep(idle_seconds / 4)
            for world in list(self._open.values()):
                if (
                    world.used_at > time.monotonic() - idle_seconds
                    or world.name in self._in_transit
                ):
                    continue
                if not world.callers:
                    self._retire(world)
                elif also_connected:
                    world.unload_characters()

    def note_departure(self, world: World) -> None:
        """A deleted world is removed from the storage as soon as it has no clients."""
        if world.is_deleted and not world.callers and self._open.get(world.name) is world:
            self._retire(world)

    def stop_opening(self) -> list[World]:
        """Returns those that are open."""
        self._is_stopping = True
        return list(self._open.values())

    async def give_up(self, world: World) -> None:
        if self._open.get(world.name) is world:
            self._retire(world)
            await asyncio.wait([self._in_transit[world.name]])

    async def close(self) -> None:
        while self._open or self._in_transit:
            for world in list(self._open.values()):
                if world.name not in self._in_transit:
                    self._retire(world)
            await asyncio.wait(self._in_transit.values())

    async def _take_over(self, name: str) -> None:
        store = self._storage.store(name, lambda: self._lose(world))
        world: World = World(name, store, self._services, *self._quota, list_worlds=self.names)
        self._open[name] = world
        try:
            with self._services.background_loading.paused():
                await world.open()
        except BaseException:
            self._open.pop(name, None)
            await world.close()
            raise

    def _lose(self, world: World) -> None:
        """Its clients get no answer, as a write's fate may be unknown. They replay elsewhere."""
        if self._open.get(world.name) is not world:
            return
        _log.warning("Lost the world %r", world.name, extra={"world": world.name})
        self.on_lost()
        for caller in list(world.callers):
            caller.dismiss()
        self._retire(world)

    def _retire(self, world: World) -> None:
        del self._open[world.name]
        earlier = self._in_transit.get(world.name)

        async def close() -> None:
            if earlier:
                await asyncio.wait([earlier])
            await world.close()

        self._begin_transit(world.name, asyncio.create_task(close()))

    def _begin_transit(self, name: str, task: asyncio.Task[None]) -> None:
        def end(_: object) -> None:
            if self._in_transit.get(name) is task:
                del self._in_transit[name]

        self._in_transit[name] = task
        task.add_done_callback(end)
