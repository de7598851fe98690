"""Worlds that open together load their characters one at a time."""

import asyncio

from folkmind.runtime.world import World
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.records import AGENT
from folkmind.world.services import Services
from tests.world.in_process import LocalClient, UnreliableStore


class WatchedStore(UnreliableStore):
    def __init__(self, store, loading, crowds):
        super().__init__(store, latency=0.01)
        self._loading, self._crowds = loading, crowds

    async def load(self, partition):
        if partition.startswith(AGENT):
            self._loading.add(self)
            self._crowds.append(len(self._loading))
        async for page in super().load(partition):
            yield page
        self._loading.discard(self)


async def test_one_world_at_a_time_loads_characters_in_the_background(tmp_path):
    storage, services, names = SqliteStorage(tmp_path), Services(), "abcd"
    for name in names:
        world = World(name, storage.store(name), services)
        await LocalClient(world).call("add_memory", agent="Mara", memory={"content": "x"})
        await world.close()
    loading, crowds = set(), []
    worlds = [World(n, WatchedStore(storage.store(n), loading, crowds), services) for n in names]
    await asyncio.gather(*(world.open() for world in worlds))
    for world in worlds:
        while (await LocalClient(world).call("get_world_info"))["cold_agents"]:
            await asyncio.sleep(0.01)
        await world.close()
    assert crowds == [1] * len(names)
