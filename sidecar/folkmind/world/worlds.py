"""The worlds that a sidecar has open."""

import asyncio
import time
from collections.abc import Callable, Sequence

from folkmind.world.chores import Chore
from folkmind.world.store import Storage
from folkmind.world.world import World


class Worlds:
    def __init__(
        self,
        storage: Storage,
        chores: Sequence[Chore] = (),
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._storage = storage
        self._chores = chores
        self._wall_clock = wall_clock
        self._open: dict[str, World] = {}

    async def open(self, name: str) -> World:
        if name not in self._open:
            store = self._storage.store(name)
            self._open[name] = World(name, store, self._chores, self._wall_clock)
        await self._open[name].open()
        return self._open[name]

    async def names(self) -> list[str]:
        return await self._storage.list_worlds()

    async def close(self) -> None:
        await asyncio.gather(*(world.close() for world in self._open.values()))
