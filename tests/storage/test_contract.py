"""What every store promises."""

import pytest

from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.records import Record
from tests.sidecars import refused


@pytest.fixture
def storage(tmp_path):
    return SqliteStorage(tmp_path)


@pytest.fixture
async def store(storage):
    store = storage.store("w")
    yield store
    await store.close()


async def read(store, partition=None):
    return [record async for page in store.load(partition) for record in page]


async def test_commits_put_replace_and_delete(store):
    fence = await store.open()
    value = {"text": "\"\\\n\u2028é🌉'", "numbers": [0.1, 1e300, -(2**63), 1.0], "no": False}
    await store.commit({("p", "k", ""): 0, ("p", "k", "'\"é"): 1, ("q", "k", "a"): 2}, fence)
    await store.commit({("p", "k", "'\"é"): value, ("q", "k", "a"): None}, fence)
    assert await read(store) == [("p", "k", "", 0), ("p", "k", "'\"é", value)]


async def test_a_partition_is_read_whole_and_alone_across_pages(store):
    keys = [(p, kind, f"{n}é") for p in ("a", "a:", "b") for kind in "xy" for n in range(700)]
    await store.commit(dict.fromkeys(keys, 1), await store.open())
    assert [r[:3] for r in await read(store)] == sorted(keys)
    assert [r[:3] for r in await read(store, "a:")] == sorted(k for k in keys if k[0] == "a:")


async def test_the_holders_of_a_record_are_found(store):
    fence = await store.open()
    assert await store.holders("k", "a") == []
    keys = [("a", "k", "a"), ("b", "k", "b"), ("c", "other", "a"), ("é", "k", "a")]
    await store.commit(dict.fromkeys(keys, 1), fence)
    assert await store.holders("k", "a") == ["a", "é"]


async def test_a_restore_replaces_all_but_the_kept_partitions(store):
    fence = await store.open()
    keys = [(partition, "k", "a") for partition in ("replay", "setup", "world")]
    await store.commit(dict.fromkeys(keys, "saved") | {("setup", "k", "gone"): 1}, fence)
    await store.snapshot("slot", 1.0, 2.0, fence)
    later = {("setup", "k", "gone"): None, ("agent:A", "k", "a"): "later"}
    await store.commit(dict.fromkeys(keys, "later") | later, fence)
    await store.restore("slot", {("replay", "k", "b"): "with it"}, fence)
    assert [r.value for r in await read(store)] == ["later", "with it", "later", "saved"]
    await store.restore([Record("agent:B", "k", "a", "given")], {}, fence)
    assert [r.value for r in await read(store)] == ["given", "later", "with it", "later"]


async def test_an_owner_that_was_replaced_can_change_nothing(storage, store):
    old = await store.open()
    await store.snapshot("slot", 0, 0, old)
    successor = storage.store("w")
    await successor.open()
    for change in (
        store.commit({("p", "k", "a"): 1}, old),
        store.snapshot("other", 0, 0, old),
        store.restore("slot", {("p", "k", "a"): 1}, old),
        store.delete_slot("slot", old),
    ):
        with refused("folder_in_use"):
            await change
    assert await read(successor) == []
    assert [slot["name"] for slot in await successor.list_slots()] == ["slot"]
    await successor.close()
