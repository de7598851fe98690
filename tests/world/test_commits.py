import asyncio
from itertools import count

import pytest

from folkmind import FolkmindError
from folkmind.runtime.registry import HANDLERS
from folkmind_protocol.operations import OPERATIONS
from tests.sidecars import RawClient, contents
from tests.world.in_process import LocalClient, new_world


def add(text, agent="Mara"):
    return "add_memory", {"agent": agent, "memory": {"id": text, "content": text}}


@pytest.fixture
async def local(tmp_path):
    world, store = new_world(tmp_path, latency=0.02)
    await world.open()
    yield LocalClient(world), store
    await world.close()


async def test_a_read_sees_a_write_at_once_but_its_answer_and_event_wait_for_the_commit(local):
    client, _ = local
    answer = await client.send(*add("a"), seq=1)
    count_now = await client.send("count_memories", {"agent": "Mara"})
    assert (count_now.result(), answer.done(), client.events) == (1, False, [])
    assert await answer == "a"
    assert [event.event for event in client.events] == ["memory_added"]


async def test_a_burst_shares_a_commit_and_an_invalid_write_in_it_fails_alone(local):
    client, _ = local
    calls = [add(str(n)) for n in range(100)]
    calls[50] = "forget_memory", {"agent": "Mara", "id": "nope"}
    outcomes = await client.burst(calls)
    assert outcomes.pop(50).code == "not_found"
    assert outcomes == [str(n) for n in range(100) if n != 50]
    assert (await client.call("get_world_info"))["commits"] == 1


async def test_a_failed_commit_fails_what_was_built_on_it_and_nothing_overtakes_it(local):
    client, store = local
    await client.burst([add("kept"), add("kept", "Tom")])
    client.events.clear()
    store.failing = {store.steps + 1}
    first = await client.send(*add("first"), seq=3, oldest=3)
    await asyncio.sleep(0)
    second = await client.send(*add("second"), seq=4, oldest=3)
    assert (await first).retryable and (await second).retryable
    assert (await (await client.send(*add("third"), seq=5, oldest=3))).retryable
    assert client.events == []
    assert contents(await client.call("get_recent_memories", agent="Mara")) == ["kept"]
    assert await client.call("count_memories", agent="Tom", filter={"tags": []}) == 1
    assert [name for name in store.loaded if name.startswith("agent")] == ["agent:Mara"]

    await client.burst([add("first"), add("second"), add("third")])
    recent = await client.call("get_recent_memories", agent="Mara")
    assert contents(recent) == ["third", "second", "first", "kept"]


async def test_a_fault_in_a_handler_undoes_its_changes_and_no_others(local, monkeypatch):
    client, _ = local
    operation = OPERATIONS["forget_memory"]
    forget = HANDLERS[operation]

    def forget_then_fail(state, request):
        forget(state, request)
        raise ZeroDivisionError

    monkeypatch.setitem(HANDLERS, operation, forget_then_fail)
    calls = [add("a"), ("forget_memory", {"agent": "Mara", "id": "a"}), add("b")]
    assert (await client.burst(calls))[1].code == "internal"
    assert contents(await client.call("get_recent_memories", agent="Mara")) == ["b", "a"]


async def test_failing_each_step_of_the_store_in_turn_loses_and_doubles_nothing(tmp_path):
    bump = "update_relationship", {"agent1": "Mara", "agent2": "Tom", "change": 6}
    script = [
        [("set_time", {"seconds": 0}), add("a"), bump],
        [("save_slot", {"name": "s"})],
        [add("lost"), bump],
        [("load_slot", {"name": "s"})],
        [add("b"), bump, add("c")],
        [("export_world", {})],
    ]
    exports = set()
    for step in count(1):
        world, store = new_world(tmp_path / str(step))
        store.failing = {step}
        client = LocalClient(world)
        for calls in script:
            # A save or a load that fails says so, and the player tries again.
            while isinstance(outcome := (await client.burst(calls))[-1], FolkmindError):
                assert len(calls) == 1
        exports.add(outcome)
        await world.close()
        if store.steps < step:
            break
    assert step > 10
    assert len(exports) == 1


def test_a_replayed_write_gets_its_first_outcome_even_after_a_load_and_a_kill(sidecar):
    writes = [
        ("update_relationship", {"agent1": "Mara", "agent2": "Tom", "change": 10}),
        ("forget_memory", {"agent": "Mara", "id": "late"}),
        ("load_slot", {"name": "nowhere"}),
        ("add_memory", {"agent": "Mara", "memory": {"content": "x"}}),
    ]

    def send_all():
        with RawClient(sidecar.url) as client:
            client.hello(client="same")
            return [client.call(*write, seq=seq, oldest=1) for seq, write in enumerate(writes, 1)]

    with sidecar.connect() as world:
        world.save_slot("before")
        first = send_all()
        assert [first[1]["code"], first[2]["code"], first[3]] == ["not_found"] * 2 + ["fm-2"]
        assert send_all() == first
        assert world.get_relationship_score("Mara", "Tom") == 60
        world.load_slot("before")
        sidecar.restart()
        assert send_all() == first
        assert (world.get_relationship_score("Mara", "Tom"), world.list_agents()) == (50, [])
