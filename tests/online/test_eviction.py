"""A world that has left takes no memory, though full collections are rare in a sidecar."""

import gc
import weakref

from folkmind.runtime.worlds import Worlds
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.services import Services
from tests.sidecars import contents
from tests.world.in_process import LocalClient, new_world


async def test_a_closed_worlds_records_are_freed_without_the_collector(tmp_path):
    worlds = Worlds(SqliteStorage(tmp_path), Services())
    gc.disable()
    try:
        world = await worlds.open("w")
        held = [weakref.ref(world._live.state), weakref.ref(world._live.queue.ledger)]
        await worlds.close()
        assert [each() for each in held] == [None, None]
    finally:
        gc.enable()


async def test_a_resting_world_sheds_its_characters_and_loses_no_write(tmp_path):
    world, store = new_world(tmp_path, latency=0.01)
    client = LocalClient(world)
    stored = await client.send("add_memory", {"agent": "Mara", "memory": {"content": "kept"}}, 1)
    world.unload_characters()
    assert list(world._live.state.characters) == ["Mara"] and not stored.done()
    await stored
    world.unload_characters()
    assert not world._live.state.characters
    assert contents(await client.call("search_memories", agent="Mara", query="kept")) == ["kept"]
    assert "agent:Mara" in store.loaded
    await world.close()
