"""One player cannot spoil a world that many share."""

import sqlite3
from contextlib import ExitStack, closing

import pytest

import folkmind
from folkmind.runtime.ledger import Ledger, Stamp
from folkmind.server import throttle
from folkmind_protocol.operations import OPERATIONS
from tests.online.hosts import SECRET, Host
from tests.sidecars import RawClient, Sidecar, refused, wait_until

PLAY, ADMIN = ("read", "play"), ("read", "write", "secrets", "admin")
LIMITS = ("--world-megabytes=1", "--world-connections=4", "--world-rate=5000")
PAGE = "word " * 400


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("host"), *LIMITS) as host:
        yield host
        assert "Unexpected failure" not in host.log()


def token(world, subject, scopes=PLAY):
    return folkmind.make_token(SECRET, world, scopes=scopes, subject=subject)


def test_play_allows_what_happens_in_a_game_and_nothing_else(host):
    with RawClient(host.url) as client:
        client.hello(world="scopes", token=token("scopes", "Wren"))
        writes = [op for op, each in OPERATIONS.items() if each.writes]
        answers = {op: client.call(op, seq=seq) for seq, op in enumerate(writes, 1)}
    assert {
        op for op, answer in answers.items() if not answer or answer["code"] != "forbidden"
    } == {
        *("add_memory", "add_memories", "update_memory", "forget_memory", "flush"),
        *("consolidate_old_memories", "update_relationship", "record_relationship_event"),
        *("adjust_feeling", "record_event", "tell", "tell_lie", "gossip", "gossip_many"),
        *("refute", "forgive", "join_group", "leave_group"),
        *("set_block", "delete_block", "undo_block_edit", "call_tool", "record_dialogue"),
    }
    with host.player("scopes", PLAY) as world:
        world.set_block("Mara", "mood", "calm")
        with refused("forbidden", "'write'"):
            world.delete_block("Mara", "mood", True)
        world.delete_block("Mara", "mood")


def test_an_admin_undoes_the_definitions_that_spoil_a_world(host):
    with host.player("spoilt") as player, host.player("spoilt", ADMIN) as admin:
        admin.configure_world({"memory_limit": 2})
        player.define_feeling_axes({"lol": {}})
        for name in "abc":
            player.define_memories("Mara", [{"id": name, "content": name, "pinned": True}])
            player.forget_memory("Mara", name)
        player.define_group("thieves", [{"content": "We steal"}], ["Wren"])
        with refused("too_many_pinned"):
            admin.new_game()
        listed = admin.list_definitions()
        assert [(each["kind"], each["name"]) for each in listed] == [
            ("feeling_axes", ""),
            ("group", "thieves"),
            ("memories", "Mara"),
        ]
        assert list(admin.get_settings()["feeling_axes"]) == ["lol"]
        for each in listed:
            admin.withdraw_definition(each["kind"], each["name"])
        with refused("not_found", "did you mean 'group'"):
            admin.withdraw_definition("groups", "thieves")
        admin.new_game()
        admin.record_event({"content": "A theft"}, ["Tom"], "Wren", {"trust": -5})
        assert (admin.list_definitions(), admin.list_agents()) == ([], ["Tom"])


def test_every_setting_can_be_read_back_and_given_again(world):
    world.configure_gossip({"blame": 7})
    world.define_attributes({"place": {"kind": "many"}})
    settings = world.get_settings()
    assert (settings["gossip"]["blame"], settings["gossip"]["hop_confidence"]) == (7, 0.8)
    configured = {op.removeprefix("configure_") for op in OPERATIONS if op.startswith("configure_")}
    assert set(settings) == configured | {"feeling_axes", "attributes"}
    for name, values in settings.items():
        getattr(world, f"{'configure' if name in configured else 'define'}_{name}")(values)
    assert world.get_settings() == settings


def test_definitions_cannot_make_a_new_game_that_is_over_the_quota(host):
    with host.player("bomb") as player, host.player("bomb", ADMIN) as admin:
        player.save_slot("empty")
        members = [f"v{number}" for number in range(10)]
        for group in "abcd":
            player.define_group(
                group, [{"content": f"{group}{n} {PAGE}"} for n in range(20)], members
            )
            player.load_slot("empty")
        with refused("quota_exceeded", "1 MiB", "withdraw_definition"):
            player.new_game()
        assert player.list_agents() == []
        for group in "bcd":
            admin.withdraw_definition("group", group)
        admin.new_game()
        assert admin.count_memories("v0") == 20


def test_an_import_keeps_to_the_quota(host, world):
    world.add_memories("Mara", [{"content": f"{number} {PAGE}"} for number in range(700)])
    with host.player("import", ADMIN) as admin, refused("quota_exceeded"):
        admin.import_world(world.export_world())


def test_refused_writes_do_not_fill_a_world(tmp_path):
    with Host(tmp_path, "--world-megabytes=0.2", "--world-rate=0") as host:
        for scopes in (["read"], PLAY):
            for number in range(10):
                with RawClient(host.url) as client:
                    hello = {"client": f"{scopes} {number}", "token": token("w", "Wren", scopes)}
                    client.hello(world="w", **hello)
                    for seq in range(1, 200):
                        client.request("save_slot", {"name": "x"}, seq=seq, oldest=1)
                    assert client.call("new_game", seq=200, oldest=1)["code"] == "forbidden"
        with host.player("w") as world:
            world.add_memory("Mara", {"content": PAGE})
    (path,) = tmp_path.glob("worlds/*/world.db")
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT key, value FROM records WHERE kind = 'client'").fetchall()
    assert sum(len(value) for _, value in rows) < 0.021 * 2**20
    assert not [key for key, _ in rows if key.startswith("['read']")]


def test_a_full_ledger_drops_the_answers_of_the_client_with_most_and_says_so():
    ledger = Ledger((), 2000)
    modest, greedy = Stamp("modest", 1, 1, 0), [Stamp("greedy", n, 1, 0) for n in range(1, 100)]
    for stamp in (modest, *greedy):
        ledger.accept(stamp)
        ledger.record([(stamp, "x" * 100)])
    assert ledger.outcome(modest) == ledger.outcome(greedy[-1]) == "x" * 100
    assert ledger.is_replay(greedy[0]) and ledger.outcome(greedy[0]).code == "outcome_unknown"


def test_a_players_requests_are_charged_to_that_player(monkeypatch):
    monkeypatch.setattr(throttle.time, "monotonic", lambda: 100.0)
    world, save = throttle.WorldThrottle(10), {"op": "save_slot"}
    for number in range(40):
        assert world.of(f"reader {number}", is_admin=False).charge(save, 100, ["read"]) == 0
    assert world.of("server", is_admin=False).charge({"op": "tell"}, 100) == 0
    flooder = world.of("flooder", is_admin=False)
    assert [flooder.charge(save, 100) for _ in range(2)][-1] > 40, "It has one share of 42."
    assert world.of("reader 1", is_admin=False).wait == 0
    assert [world.of("admin", is_admin=True).charge(None, 100) for _ in range(49)][-1] == 0


def test_one_token_cannot_take_all_connections_and_an_admin_always_gets_in(host):
    with ExitStack() as stack:

        def join(subject, scopes=PLAY):
            client = stack.enter_context(RawClient(host.url))
            return client.hello(world="full", token=token("full", subject, scopes))[2].get("code")

        assert [join("greedy") for _ in range(5)] == [None] * 4 + ["busy"]
        assert [join(name) for name in ("Ann", "Bo", "Cy", "Eve")] == [None] * 3 + ["busy"]
        assert join("operator", ADMIN) is None


def test_an_admin_gets_into_a_full_sidecar(tmp_path):
    with Host(tmp_path, "--max-connections=1") as host, host.player("w"):
        with RawClient(host.url) as player:
            assert player.hello(world="w", token=token("w", "late"))[2]["code"] == "busy"
        with host.player("w", ADMIN) as admin:
            assert admin.list_agents() == []


def test_a_revoked_subject_is_cut_off_until_it_has_a_new_token(tmp_path):
    with Host(tmp_path) as host:
        old = token("w", "cheat")
        with RawClient(host.url) as cheat, host.player("w", ADMIN) as admin:
            cheat.hello(world="w", token=old)
            admin.save_slot("before")
            admin.revoke_tokens("cheat")
            admin.load_slot("before")
            wait_until(lambda: host.metric("folkmind_connections") == 1)
        host.restart()
        with refused("unauthorized", "revoked"):
            folkmind.connect(host.url, old, "w")
        for subject in ("cheat", "other"):
            with host.player("w", PLAY, subject) as world:
                assert world.list_agents() == []


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_deleted_world_leaves_nothing(tmp_path, request, store):
    options = [f"--database={request.getfixturevalue('database')}"] if store == "postgres" else []
    with Sidecar(tmp_path, *options) as sidecar, sidecar.connect("other") as other:
        for name in ("gone", "used again"):
            with sidecar.connect(name) as world:
                world.configure_gossip({"blame": 1})
                world.define_memories("Mara", [{"content": "A private word"}])
                world.save_slot("day 1")
                world.delete_world()
                assert world.list_slots() == world.list_agents() == world.list_definitions() == []
                assert world.get_settings()["gossip"]["blame"] == 30
                if name == "used again":
                    world.add_memory("Tom", {"content": "New here"})
        wait_until(lambda: other.list_worlds() == ["other", "used again"])
        with sidecar.connect("used again") as world:
            assert world.list_agents() == ["Tom"]
    assert not list(tmp_path.glob("worlds/gone*"))
