from folkmind.runtime.world import World
from folkmind.world.services import Services
from tests.sidecars import DAY, contents
from tests.world.in_process import LocalClient


async def test_the_latest_save_and_memory_stay_the_newest(any_storage):
    await any_storage.start("")
    for name, now in [("first", 100 * DAY), ("second", 99 * DAY), ("third", 102 * DAY)]:
        world = World("w", any_storage.store("w"), Services(wall_clock=lambda now=now: now))
        await world.open()
        client = LocalClient(world, name)
        await client.call("add_memory", agent="Mara", memory={"content": name})
        await client.call("save_slot", name=name)
        (newest,) = await client.call("get_recent_memories", agent="Mara", count=1)
        assert (newest.content, newest.timestamp) == (name, max(now, 100 * DAY))
        assert name in contents(await client.call("get_memories_since", agent="Mara", hours_ago=1))
        slot, *_ = await client.call("list_slots")
        assert (slot["name"], slot["real_time"]) == (name, now)
        await world.close()
    await any_storage.close()
