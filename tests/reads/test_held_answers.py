"""What the sidecar sends to a client that holds answers, and what runs on a thread."""

import asyncio
import threading

import pytest

from folkmind.memory.curves import Curve, order_ends_at
from folkmind.runtime import watchers
from folkmind.runtime.registry import HANDLERS
from folkmind_protocol import wire
from folkmind_protocol.operations import OPERATIONS
from tests.sidecars import RawClient
from tests.world.in_process import LocalClient, new_world

CROWD = [str(number) for number in range(40)]
FIRE = {"memory": {"id": "fire", "content": "a fire"}, "witnesses": CROWD}


@pytest.fixture
async def local(tmp_path):
    world, store = new_world(tmp_path)
    await world.open()
    yield LocalClient(world), store
    await world.close()


async def watching(client, names):
    """Returns the list that later messages go to."""
    messages = []
    client.world.watchers.hold(client, messages.append, 1, [])
    await client.call("watch_agents", names=names)
    messages.clear()
    return messages


async def changes_after(client, messages, op, **args):
    await client.call(op, **args)
    client.world.watchers.send_changes()
    changes = [change[1:] for message in messages for change in message[-1]]
    messages.clear()
    return changes


def test_a_client_that_has_not_said_hold_gets_no_message_that_is_new(shared_sidecar, world_name):
    with RawClient(shared_sidecar.url) as client:
        client.hello(world=world_name)
        client.request("watch_agents", {"names": ["Mara"]})
        client.request("knows", {"agent": "Mara", "id": "a"}, hold=True)
        client.request(
            "add_memory", {"agent": "Mara", "memory": {"id": "a", "content": "x"}}, seq=1
        )
        client.request("flush", seq=2, oldest=1)
        assert [client.receive()[0] for _ in range(4)] == [wire.Tag.REPLY] * 4


async def test_a_write_makes_again_only_the_answers_that_it_touches(local, monkeypatch):
    client, _ = local
    await client.call("set_time", seconds=0)
    await client.call("define_feeling_axes", axes={"trust": {"half_life_hours": 1}})
    await client.call("adjust_feeling", agent="Mara", other="Tom", axis="trust", change=8)
    messages, runs = await watching(client, ["Mara"]), []
    for operation in (each for each in OPERATIONS.values() if each.hot):

        def counted(state, request, handle=HANDLERS[operation]):
            runs.append(request.op)
            return handle(state, request)

        monkeypatch.setitem(HANDLERS, operation, counted)
    assert await changes_after(client, messages, "advance_time", seconds=60) == []
    memory = {"id": "a", "content": "x"}
    changes = await changes_after(client, messages, "add_memory", agent="Mara", memory=memory)
    assert changes == [[("knows", "Mara"), ["a"], [True]]]
    assert runs == []


async def test_a_secret_sends_nothing_to_a_watcher_without_the_scope(local):
    backend, _ = local
    player = LocalClient(backend.world, "player")
    player.sees_secrets = False
    messages = await watching(player, ["Mara"])
    facts = [{"subject": "key", "attribute": "place", "value": "chest"}]
    secret = {"id": "a", "content": "x", "facts": facts, "secret": True}
    await changes_after(backend, messages, "add_memory", agent="Mara", memory=secret)
    assert await changes_after(backend, messages, "forget_memory", agent="Mara", id="a") == []
    await backend.call("add_memory", agent="Mara", memory=secret)
    backend.world.watchers.send_changes()
    assert messages == []
    edit = {"agent": "Mara", "id": "a", "changes": {"secret": False}}
    assert "chest" in repr(await changes_after(backend, messages, "update_memory", **edit))


async def test_the_oldest_answers_are_dropped_when_a_client_asks_for_too_many(local, monkeypatch):
    client, _ = local
    monkeypatch.setattr(watchers, "_MOST_ASKED", 2)
    messages = await watching(client, [])
    for memory_id in "abc":
        client.world.watchers.ask(client, OPERATIONS["knows"](agent="Mara", id=memory_id))
    changes = await changes_after(client, messages, "flush")
    assert [ends for _, ends, answers in changes if answers is None] == [["a"]]


def test_an_order_of_curves_lasts_until_two_cross():
    fast, slow = Curve(((-40, 0),), 10), Curve(((10, 0),), 0)
    assert 19.9 < order_ends_at([fast, slow], 0) <= 20
    assert order_ends_at([slow, fast], 30) > 1000


@pytest.fixture
def paused_event(monkeypatch):
    """Makes record_event wait, once it is on a thread, until the second event is set."""
    operation, has_begun, may_end = OPERATIONS["record_event"], threading.Event(), threading.Event()

    def paused(state, request, handle=HANDLERS[operation]):
        result = handle(state, request)
        assert threading.current_thread() is not threading.main_thread()
        has_begun.set()
        assert may_end.wait(30)
        return result

    monkeypatch.setitem(HANDLERS, operation, paused)
    return has_begun, may_end


async def test_a_long_write_holds_up_only_its_own_world(local, paused_event, tmp_path):
    (client, _), (has_begun, may_end) = local, paused_event
    write = asyncio.create_task(client.call("record_event", **FIRE))
    assert await asyncio.to_thread(has_begun.wait, 30)
    read = asyncio.create_task(LocalClient(client.world, "b").call("who_knows", id="fire"))
    elsewhere, _ = new_world(tmp_path / "elsewhere")
    assert await LocalClient(elsewhere).call("list_agents") == []
    await elsewhere.close()
    assert not read.done()
    may_end.set()
    assert (await write, await read) == ("fire", sorted(CROWD))


async def test_a_long_write_fails_with_the_commit_that_it_was_built_on(local, paused_event):
    (client, store), (has_begun, may_end) = local, paused_event
    store.latency, store.failing = 0.05, {store.steps + 1}
    first = await client.send("add_memory", {"agent": "0", "memory": {"content": "x"}}, 1)
    second = asyncio.create_task(client.send("record_event", FIRE, 2, 1))
    assert (await first).retryable and await asyncio.to_thread(has_begun.wait, 30)
    may_end.set()
    assert (await (await second)).retryable
    assert await client.call("list_agents") == []
    assert await client.call("get_memory", agent="5", id="fire") is None
