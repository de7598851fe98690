"""The worlds that a sidecar has open."""

import asyncio

from folkmind.world.services import Services
from folkmind.world.store import Storage
from folkmind.world.world import World


class Worlds:
    def __init__(self, storage: Storage, services: Services) -> None:
        self._storage = storage
        self._services = services
        self._open: dict[str, World] = {}

    async def open(self, name: str) -> World:
        if name not in self._open:
            self._open[name] = World(name, self._storage.store(name), self._services)
        await self._open[name].open()
        return self._open[name]

    async def names(self) -> list[str]:
        return await self._storage.list_worlds()

    async def close(self) -> None:
        await asyncio.gather(*(world.close() for world in self._open.values()))
