"""A player's long calls run one at a time, and rest while others use the sidecar."""

import asyncio
from types import SimpleNamespace

import pytest

import folkmind
from folkmind.runtime.worlds import Worlds
from folkmind.server import long_work
from folkmind.server.throttle import WorldThrottle
from folkmind_protocol import wire
from tests.online.hosts import SECRET, Host
from tests.sidecars import RawClient


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(long_work, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


async def work_for(seconds, work, clock, others):
    end = await work.take_turn(lambda: others)
    clock.now += seconds
    end()


@pytest.mark.parametrize(
    ("seconds", "others", "rest"), [(1.05, 3, 0), (2.05, 3, 3), (2.05, 0, 0), (2.05, 400, 20)]
)
async def test_work_past_the_burst_costs_a_rest_for_each_of_the_others(
    clock, seconds, others, rest
):
    work = long_work.LongWork()
    await work_for(seconds, work, clock, others)
    assert work.rest == pytest.approx(rest, abs=1e-6)


async def test_the_saves_of_a_small_world_never_add_up(clock):
    work = long_work.LongWork()
    for _ in range(1000):
        await work_for(0.04, work, clock, 400)
    assert not work.is_in_debt


async def test_a_turn_waits_for_the_one_before_and_its_rest_unless_the_others_leave(clock):
    work, others = long_work.LongWork(), [5]
    end = await work.take_turn(lambda: others[0])
    second = asyncio.create_task(work.take_turn(lambda: others[0]))
    for step in (lambda: setattr(clock, "now", 103), end, lambda: others.insert(0, 0)):
        await asyncio.sleep(0.01)
        assert not second.done()
        step()
    await second
    assert work.rest > 0


def test_an_operation_that_stalled_the_sidecar_waits_too_but_only_during_a_rest(clock):
    work = long_work.LongWork()
    assert work.expects("load_slot") and not work.expects("search_memories")
    work.note("get_time", 0.001, 0, lambda: 5)
    work.note("search_memories", 0.5, 0, lambda: 5)
    assert work.expects("search_memories") and not work.expects("get_time")
    clock.now += work.rest + 0.001
    assert not work.expects("search_memories")


def test_an_admin_never_rests():
    world = WorldThrottle(10)
    assert world.of("admin", is_admin=True).long_work is None
    assert world.of("player", is_admin=False).long_work is not None


def test_long_calls_from_two_connections_are_all_answered_whatever_their_outcome(tmp_path):
    token = folkmind.make_token(SECRET, "busy")
    calls = [("save_slot", "a"), ("load_slot", "missing"), ("load_slot", 7), ("save_slot", "b")]
    with Host(tmp_path) as host, host.player("other") as other:
        with RawClient(host.url) as first, RawClient(host.url) as second:
            for name, client in (("first", first), ("second", second)):
                client.hello(world="busy", token=token, client=name)
                for seq, (op, slot) in enumerate(calls, 1):
                    client.request(op, {"name": slot}, seq=seq)
            for client in (first, second):
                answers = sorted((client.receive()[:2] for _ in calls), key=lambda each: each[1])
                tags = [tag for tag, _ in answers]
                assert tags == [wire.Tag.REPLY, wire.Tag.ERROR, wire.Tag.ERROR, wire.Tag.REPLY]
        other.add_memory("Mara", {"content": "served"})
        assert "Unexpected failure" not in host.log()


def test_idle_worlds_are_not_among_the_others():
    worlds = Worlds(None, None)
    worlds._open = {name: SimpleNamespace(used_at=at) for name, at in (("idle", 5), ("busy", 95))}
    assert worlds.used_since(90) == [worlds._open["busy"]]
