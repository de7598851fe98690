"""The addon, in the real engine, against hosted sidecars."""

import json
import shutil
import time
from pathlib import Path

import psutil
import pytest

import folkmind
from folkmind_protocol import limits
from tests.online.clusters import OUTAGES, player_token
from tests.online.stand_ins import SlowSidecar, redirecting, serving
from tests.sidecars import TOKEN, contents, everything, wait_until

SCRIPT = "online_scenario.gd"
# What the engine itself prints when a TLS connection breaks or a certificate is refused.
ENGINE_ERRORS = ["TLS handshake error", "mbedtls error"]


@pytest.fixture
def game(project):
    project.settings["folkmind/sidecar/autostart"] = False
    return project


def log_in(game, step, urls, world, **given):
    given = {"urls": urls, "world": world, "token": player_token(world)} | given
    return game.start(SCRIPT, step, **given)


def trust(game, host):
    shutil.copy(host.authority, game.folder / "authority.crt")
    game.settings["folkmind/sidecar/trusted_certificate"] = "res://authority.crt"


def assert_all_stored_once(run):
    assert run["stored"] == [[str(n) for n in range(run["written"])], run["written"]]
    assert run["failures"] == []


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_mid_burst_loses_and_doubles_nothing(game, cluster, world_name, outage):
    cluster.owner(world_name)
    # The second is not the owner, so this begins with a redirect.
    run = log_in(game, "write_through_an_outage", cluster.urls[::-1], world_name)
    run.wait_for("connected")
    with cluster.connect(world_name) as world:
        run.resume()
        run.wait_for("mid-burst")
        wait_until(lambda: world.count_memories("Mara") > 0)
    with cluster.outage(outage, world_name):
        run.resume()
        run.finish()
    assert run["written"] == 200
    assert_all_stored_once(run)
    assert "WARNING" not in run.output


def test_a_first_connection_waits_out_a_take_over(game, cluster, world_name):
    (other,) = set(cluster.urls) - {cluster.owner(world_name).url}
    run = log_in(game, "write_before_logging_in", other, world_name)
    run.wait_for("not logged in")
    with cluster.outage("freeze", world_name):
        run.resume()
        assert_all_stored_once(run.finish())


def test_a_turn_that_is_open_during_a_take_over_ends_in_one_signal(
    game, cluster, cluster_model, world_name
):
    cluster_model.will_hold("Good day to")
    token = player_token(world_name, scopes=["read", "write", "model"])
    run = log_in(game, "talk_through_an_outage", cluster.urls, world_name, token=token)
    run.wait_for("streaming")
    with cluster.outage("kill", world_name):
        run.resume()
        assert run.finish()["endings"] == ["turn_interrupted"]


def test_an_awaited_reply_may_take_longer_than_any_deadline(
    game, cluster, cluster_model, world_name
):
    game.settings |= {"folkmind/deadlines/bulk_ms": 3000, "folkmind/deadlines/read_ms": 2000}
    hold, asked = cluster_model.will_hold("Wren."), len(cluster_model.requests)
    token = player_token(world_name, scopes=["read", "write", "model"])
    run = log_in(game, "await_a_reply", cluster.urls, world_name, token=token)
    wait_until(lambda: len(cluster_model.requests) > asked, 60)
    time.sleep(5)
    hold.set()
    assert run.finish()["reply"].get("text") == "Wren.", run.output


def test_a_game_is_quiet_until_it_logs_in_and_its_early_writes_follow(game, cluster, world_name):
    run = log_in(game, "write_before_logging_in", ", ".join(cluster.urls), world_name)
    run.wait_for("not logged in")
    assert psutil.Process(run.process.pid).children() == []
    run.resume()
    run.finish()
    assert (run["queued"], run["info"]["name"]) == (6, world_name)
    assert_all_stored_once(run)
    assert "WARNING" not in run.output


@pytest.mark.parametrize("is_phone", [False, True])
def test_a_read_before_logging_in_says_what_to_call(game, is_phone):
    if is_phone:
        game.settings |= {"folkmind/sidecar/autostart": True}
        (game.folder / "override.cfg").write_text('_custom_features="mobile"\n')
    game.settings["folkmind/world/memory_limit"] = 500
    run = game.run(SCRIPT, "never_log_in")
    agents, error = run["read"]
    assert (agents, error["code"]) == ([], "unavailable")
    assert "use_server" in error["message"]
    assert "WARNING" not in run.output


@pytest.mark.parametrize("is_admin", [False, True])
def test_only_an_admin_sends_settings_and_nobody_uploads_old_files(
    game, cluster, world_name, is_admin
):
    game.settings |= {"folkmind/world/memory_limit": 500, "folkmind/world/recency_weight": 0.3}
    old = Path(game.run(SCRIPT, "name_user_folder")["folder"]) / "memories"
    old.mkdir()
    (old / "Tom_memories.json").write_text(json.dumps([{"id": "1", "content": "private"}]))
    game.settings["folkmind/world/name"] = world_name
    token = TOKEN if is_admin else player_token(world_name)
    game.environment |= {"FOLKMIND_URL": ",".join(cluster.urls), "FOLKMIND_TOKEN": token}
    run = game.run(SCRIPT, "look_at_the_world")
    assert run["world"] == [500 if is_admin else 1000, [], []]
    assert run.output.count("WARNING") == (0 if is_admin else 1)
    assert is_admin or "memory_limit is 1000, not 500" in run.output


def test_going_online_leaves_earlier_writes_in_the_local_world(project, cluster):
    run = log_in(project, "go_online_after_playing_alone", cluster.urls, "default").finish()
    assert_all_stored_once(run)
    with folkmind.launch(project.data) as world:
        assert contents(everything(world, "Mara")) == ["alone"]


def test_over_wss_an_expired_token_is_asked_for_and_nothing_is_lost(game, secure_host, world_name):
    trust(game, secure_host)
    run = log_in(
        game, "outlive_a_token", secure_host.url, world_name, expected_errors=ENGINE_ERRORS
    )
    for moment, seconds in [("started", 3), ("expired", 600)]:
        run.wait_for(moment)
        (game.folder / "token.txt").write_text(player_token(world_name, expires_in=seconds))
        run.resume()
    run.finish()
    assert 20 <= run["queued"] < 2 * run["written"]
    assert run["blocked"] == "unauthorized"
    assert run["asked"] == [world_name] * 2
    assert run["failures"].pop()["operation"] == "save_slot"
    assert_all_stored_once(run)
    assert "WARNING" not in run.output


def test_a_game_that_was_dropped_while_away_carries_on(game, secure_host, world_name):
    trust(game, secure_host)
    run = log_in(game, "go_away", secure_host.url, world_name, expected_errors=ENGINE_ERRORS)
    run.wait_for("away")
    wait_until(lambda: secure_host.metric("folkmind_connections") == 0)
    run.resume()
    assert_all_stored_once(run.finish())
    assert "WARNING" not in run.output


@pytest.mark.parametrize(
    ("certificate", "cause"), [("", "not trusted"), ("res://missing.crt", "no PEM certificate")]
)
def test_an_untrusted_certificate_is_refused(game, secure_host, certificate, cause):
    game.settings["folkmind/sidecar/trusted_certificate"] = certificate
    game.environment |= {"FOLKMIND_URL": secure_host.url, "FOLKMIND_TOKEN": TOKEN}
    error = game.run(SCRIPT, "ask_the_time", expected_errors=ENGINE_ERRORS)["error"]
    assert error["code"] == "unavailable"
    assert cause in error["message"]
    assert "trusted_certificate" in error["message"]


def test_a_token_never_follows_a_redirect_out_of_tls(game, secure_host):
    trust(game, secure_host)
    plain = SlowSidecar(heartbeat=0)
    with serving(plain) as plain_url, serving(redirecting(plain_url), secure_host.pems) as url:
        game.environment["FOLKMIND_URL"] = url
        assert "not encrypted" in game.run(SCRIPT, "ask_the_time")["error"]["message"]
    assert plain.connections == 0


def test_a_call_too_large_for_a_player_fails_alone(game, cluster, world_name):
    size = limits.MAX_PLAYER_BYTES + limits.MIB
    run = log_in(game, "send_too_much", cluster.urls, world_name, size=size).finish()
    assert run["code"] == "too_large"
    assert run["stored"] == [["0"], 1]


def test_a_slow_answer_is_awaited_while_pings_are_answered(game):
    sidecar = SlowSidecar(heartbeat=0.3, delay=1.3)
    with serving(sidecar) as game.environment["FOLKMIND_URL"]:
        assert game.run(SCRIPT, "ask_the_time")["time"] == 7
    assert sidecar.connections == 1
    assert sidecar.pings > 0


def test_an_upload_that_is_still_draining_is_not_taken_for_silence(game):
    sidecar = SlowSidecar(heartbeat=0.5, seconds_per_part=0.025)
    with serving(sidecar) as game.environment["FOLKMIND_URL"]:
        game.run(SCRIPT, "upload", size=48 * limits.MIB)
    assert sidecar.connections == 1
