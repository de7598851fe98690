"""One world cannot take more than its share, and an idle one takes nothing."""

import pytest

import folkmind
from folkmind.server import throttle
from tests.online.hosts import SECRET, Host
from tests.sidecars import RawClient, contents, refused, wait_until

PAGE = "word " * 4000
LIMITS = ("--world-megabytes=0.15", "--world-slots=2", "--world-connections=2", "--world-rate=40")


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("host"), *LIMITS, "--idle-seconds=0.4") as host:
        yield host
        assert "Unexpected failure" not in host.log()


def test_a_full_world_refuses_writes_until_room_is_made(host):
    with host.player("full") as world, host.player("other") as other:
        ids = []
        with refused("quota_exceeded", "0.15 MiB"):
            for number in range(12):
                ids.append(world.add_memory("Mara", {"content": f"{number} {PAGE}"}))
        assert 2 <= len(ids) == world.count_memories("Mara")
        other.add_memory("Mara", {"content": PAGE})
        world.save_slot("still allowed")
        for memory_id in ids[:2]:
            world.forget_memory("Mara", memory_id)
        world.add_memory("Mara", {"content": PAGE})


def test_overwriting_does_not_fill_a_world(host):
    with host.player("busy") as world:
        memory_id = world.add_memory("Mara", {"content": "first"})
        for number in range(12):
            world.update_memory("Mara", memory_id, {"content": f"{number} {PAGE}"})
        assert world.get_memory("Mara", memory_id).content.startswith("11 ")


def test_a_small_request_that_would_store_too_much_changes_nothing(host):
    with host.player("crowd") as world:
        world.add_memory("v0", {"content": "before"})
        with refused("quota_exceeded"):
            world.record_event({"content": PAGE}, [f"v{number}" for number in range(50)])
        world.add_memory("v0", {"content": "after"})
        assert world.list_agents() == ["v0"]
        assert sorted(contents(world.get_memories("v0"))) == ["after", "before"]


def test_two_large_writes_cannot_each_take_all_the_room(host):
    with host.player("twice") as world:
        world.add_memories("Mara", [{"content": f"a{number} {PAGE}"} for number in range(6)])
        with refused("quota_exceeded"):
            world.add_memories("Mara", [{"content": f"b{number} {PAGE}"} for number in range(6)])


def test_characters_count_for_the_memory_that_they_take(host):
    with host.player("mob") as world, refused("quota_exceeded"):
        world.record_event({"content": "A bell rang"}, [f"v{number}" for number in range(20)])


def test_slots_are_limited_but_may_be_saved_over(host):
    with host.player("slots") as world:
        for name in "aba":
            world.save_slot(name)
        with refused("quota_exceeded", "2 slots"):
            world.save_slot("c")
        assert sorted(slot["name"] for slot in world.list_slots()) == ["a", "b"]


def test_a_world_takes_only_so_many_connections(host):
    with (
        host.player("party", subject="a"),
        host.player("party", subject="b"),
        RawClient(host.url) as third,
    ):
        token = folkmind.make_token(SECRET, "party", subject="third")
        assert "limit of 2 connections" in third.hello(world="party", token=token)[2]["message"]


def test_a_flood_is_slowed_and_holds_up_no_other_world(host):
    with RawClient(host.url) as flood, host.player("calm") as calm:
        flood.hello(world="flood")
        answered = host.metric("folkmind_request_seconds_count", op="get_time")
        for _ in range(5000):
            flood.request("get_time")
        wait_until(lambda: host.metric("folkmind_throttled_seconds_total") > 0.5)
        calm.add_memory("Mara", {"content": "served"})
        assert host.metric("folkmind_request_seconds_count", op="get_time") - answered < 5000
        assert flood.receive()[:2] == [0, 1]
        flood.socket.close_socket()


def test_a_client_whose_pong_waits_behind_its_slowed_requests_is_kept(tmp_path):
    with Host(tmp_path, "--heartbeat-seconds=0.05", "--world-rate=20") as host:
        with RawClient(host.url) as client:
            client.hello()
            sent = {client.request("get_time") for _ in range(160)}
            while sent:
                sent.discard(client.receive()[1])
        assert host.metric("folkmind_throttled_seconds_total") > 1


def test_a_world_pays_for_its_requests_and_for_the_time_they_take(monkeypatch):
    monkeypatch.setattr(throttle.time, "monotonic", lambda: 100.0)
    paced = throttle.Throttle(10)
    waits = [paced.charge({"op": "get_time"}, began=100.0) for _ in range(52)]
    assert waits == pytest.approx([0] * 50 + [0.1, 0.2])
    assert paced.charge({"op": "search_memories"}, began=99.5) == pytest.approx(2.2)
    assert paced.charge({"op": "save_slot"}, began=100.0) == pytest.approx(3.3)


def test_an_idle_world_leaves_memory_and_comes_back_whole(tmp_path):
    with Host(tmp_path, "--idle-seconds=0.1") as host:
        with host.player("w") as world:
            world.add_memory("Mara", {"content": "kept"})
            assert host.metric("folkmind_worlds") == 1
        wait_until(lambda: host.metric("folkmind_worlds") == 0)
        with host.player("w") as world:
            assert contents(world.search_memories("Mara", "kept")) == ["kept"]
