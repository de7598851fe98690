"""Characters are loaded when they are needed, and leave when the budget is full."""

import asyncio
import gc
import random
import tracemalloc
import weakref

import pytest

from folkmind.runtime.world import World
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.services import Services
from folkmind_protocol import limits
from tests.sidecars import contents
from tests.world.in_process import LocalClient, UnreliableStore, new_world

NAMES = list("abcdef")


def memories(number):
    chance = random.Random(0)
    texts = (" ".join(f"w{chance.randrange(500)}x" for _ in range(20)) for _ in range(number))
    return [{"id": f"m{n}", "content": f"apple {text}"} for n, text in enumerate(texts)]


@pytest.fixture
async def village(tmp_path):
    """Freshly opened, with room for two of its characters."""
    world, _ = new_world(tmp_path)
    client = LocalClient(world, "founder")
    await client.burst([("add_memories", {"agent": n, "memories": memories(100)}) for n in NAMES])
    megabytes = 2.5 * loaded(world)["a"].estimate_bytes() / limits.MIB
    await client.call("configure_world", settings={"ram_megabytes": megabytes})
    await world.close()
    world, store = new_world(tmp_path)
    await world.open()
    yield LocalClient(world), store
    await world.close()


def loaded(world):
    return world._live.state.characters


async def visit(client, names):
    for name in names:
        assert (await client.call("get_memory", agent=name, id="m0")).id == "m0"


async def test_nobody_is_loaded_before_a_call_needs_it(village):
    client, store = village
    assert await client.call("count_memories", agent="f") == 100
    assert await client.call("list_agents") == NAMES
    assert await client.call("knows", agent="a", id="m0")
    assert (await client.call("get_world_info"))["pending_jobs"] == 0
    await asyncio.sleep(0.05)
    assert store.loaded == ["replay", "setup", "world"]


async def test_only_a_search_makes_an_index(village):
    client, _ = village
    await client.call("add_memory", agent="a", memory={"content": "a pear"})
    await client.call("adjust_feeling", agent="a", other="b", axis="trust", change=5)
    await client.call("get_feelings", agent="a", other="b")
    assert loaded(client.world)["a"]._index is None
    assert contents(await client.call("search_memories", agent="a", query="pear")) == ["a pear"]


async def test_a_preload_is_answered_when_its_characters_are_ready_and_holds_up_no_call(village):
    client, store = village
    await client.call("configure_world", settings={"ram_megabytes": 100})
    preloaded = await client.send("preload_agents", {"names": ["e", "nobody", "c"]})
    assert (await client.send("get_world_info", {})).result()["cold_agents"] == 3
    assert await preloaded is None
    assert store.loaded[3:] == ["agent:e", "agent:c"]
    for name in "ec":
        assert (await client.send("search_memories", {"agent": name, "query": "apple"})).done()
    assert store.loaded[5:] == []


async def test_a_preload_stops_when_it_has_filled_the_budget(village):
    client, store = village
    await client.call("preload_agents", names=NAMES)
    assert store.loaded[3:] == ["agent:a", "agent:b"]


async def test_the_longest_unused_character_leaves_and_is_freed_without_the_collector(village):
    client, _ = village
    await visit(client, "ab")
    await client.call("search_memories", agent="b", query="apple")
    gc.disable()
    try:
        table = weakref.ref(loaded(client.world)["b"].table)
        await visit(client, "ac")
        assert set(loaded(client.world)) == {"a", "c"}
        await asyncio.sleep(0.05)
        assert table() is None
    finally:
        gc.enable()


async def test_a_watched_character_stays_until_its_last_watcher_goes(village):
    client, _ = village
    other = LocalClient(client.world, "other")
    for each in (client, client, other):
        await each.call("watch_agents", names=["a"])
    await client.call("unwatch_agents", names=["a", "never watched"])
    await visit(client, "bcdef")
    assert "a" in loaded(client.world)
    client.world.leave(other)
    await visit(client, "bc")
    assert "a" not in loaded(client.world)


async def test_a_write_to_more_characters_than_fit_reaches_all_and_then_they_leave(village):
    client, store = village
    assert await client.call("who_knows", id="fire") == []
    store.latency = 0.02
    event = {"memory": {"id": "fire", "content": "a fire"}, "witnesses": NAMES}
    stored = await client.send("record_event", event, seq=1)
    await visit(client, "a")
    assert len(loaded(client.world)) == len(NAMES) and not stored.done()
    await stored
    assert len(loaded(client.world)) == 2
    assert await client.call("who_knows", id="fire") == NAMES


async def test_the_estimate_is_near_what_a_character_takes(tmp_path):
    world, _ = new_world(tmp_path)
    client = LocalClient(world)
    for name in "ab":
        await client.call("add_memories", agent=name, memories=memories(1000))
    world.unload_characters()
    await client.call("search_memories", agent="b", query="apple")
    tracemalloc.start()
    try:
        for op, arguments in (("get_memory", {"id": "m0"}), ("search_memories", {"query": "7"})):
            await client.call(op, agent="a", **arguments)
            taken, _ = tracemalloc.get_traced_memory()
            assert 0.7 < loaded(world)["a"].estimate_bytes() / taken < 1.4, op
    finally:
        tracemalloc.stop()
    await world.close()


async def test_one_world_at_a_time_indexes_in_the_background(tmp_path):
    storage, services = SqliteStorage(tmp_path), Services()
    worlds = [World(name, UnreliableStore(storage.store(name)), services) for name in "ab"]
    clients = list(map(LocalClient, worlds))
    async with services.background_loading.one_at_a_time:
        for client in clients:
            await client.call("add_memory", agent="Mara", memory={"content": "a pear"})
            await client.call("search_memories", agent="Mara", query="pear")
            await client.call("add_memories", agent="Mara", memories=memories(100))
        assert [loaded(world)["Mara"].backlog for world in worlds] == [100, 100]
    for client in clients:
        while (await client.call("get_world_info"))["cold_agents"]:
            await asyncio.sleep(0.01)
        assert loaded(client.world)["Mara"].backlog == 0
        await client.world.close()


async def test_the_log_says_once_that_the_budget_is_too_small(village, caplog):
    client, _ = village
    await visit(client, NAMES * 2 + ["a", "b"] * 100)
    assert "ram_megabytes" not in caplog.text
    await visit(client, NAMES * 40)
    assert caplog.text.count("Raise the world setting ram_megabytes") == 1
