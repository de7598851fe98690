"""What an operator sets up and watches."""

import json
import os
import socket
import subprocess
from urllib.parse import urlsplit

import pytest
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

import folkmind
from folkmind.cli.config import _option
from folkmind.own_command import own_command
from folkmind_protocol import wire
from tests.online.hosts import SECRET, Host, get
from tests.sidecars import TOKEN, refused, run_command, wait_until


def test_health_metrics_and_logs_follow_what_happens(tmp_path):
    with Host(tmp_path) as host:
        assert host.health() == (200, "ok\n")
        assert get(host.url + "/metrics")[0] != 200
        with host.player('w"\n') as world:
            world.add_memory("Mara", {"content": "private words"})
            with refused("forbidden", "'admin'"):
                world.export_world()
            assert host.metric("folkmind_connections") == 1
        assert host.metric("folkmind_request_seconds_count", op="add_memory") == 1
        assert host.metric("folkmind_request_errors_total", code="forbidden") == 1
        assert host.metric("folkmind_hellos_total", outcome="admitted") == 1
        host.stop()
    assert [line.get("world") for line in host.log_lines()] == [None, 'w"\n', None]
    assert "private words" not in host.log()


def test_a_client_that_answers_no_pings_is_dropped_and_a_live_one_is_not(tmp_path):
    with Host(tmp_path, "--heartbeat-seconds=0.1") as host, host.player("w"):
        protocol = ClientProtocol(parse_uri(host.url))
        protocol.send_request(protocol.connect())
        with socket.create_connection(("127.0.0.1", urlsplit(host.url).port)) as dead:
            dead.sendall(b"".join(protocol.data_to_send()))
            protocol.receive_data(dead.recv(4096))
            hello = {"op": "hello", "protocol": 1, "token": TOKEN, "client": "dead"}
            protocol.send_binary(wire.pack(hello))
            dead.sendall(b"".join(protocol.data_to_send()))
            wait_until(lambda: host.metric("folkmind_hellos_total", outcome="admitted") >= 2)
            wait_until(lambda: host.metric("folkmind_connections") == 1)


def test_a_models_folder_in_the_file_starts_at_the_files_folder(tmp_path):
    (tmp_path / "models" / "small").mkdir(parents=True)
    for given, meant in [("models/small", str(tmp_path / "models/small")), ("hub/name",) * 2]:
        found = _option(tmp_path / "f.toml", "embedding_model", given, ["embedding_model"])
        assert found == ("embedding_model", meant)


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path):
    (tmp_path / "secret.txt").write_text(SECRET)
    (tmp_path / "folkmind.toml").write_text(
        'data = "worlds here"\nsecret-file = "secret.txt"\nlog_format = "json"\n'
        'world_slots = 1\nworld_connections = 9\nallow_origin = "https://game.example"\n',
        encoding="utf-8-sig",
    )
    variables = {"FOLKMIND_WORLD_SLOTS": "2", "FOLKMIND_WORLD_CONNECTIONS": "9"}
    with subprocess.Popen(
        own_command("serve", f"--config={tmp_path / 'folkmind.toml'}", "--world-connections=1"),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | variables,
    ) as process:
        try:
            ready = json.loads(process.stdout.readline())
            assert ready["token"] == ""
            token = folkmind.make_token(SECRET, "default")
            with folkmind.connect(ready["url"], token) as world:
                world.save_slot("a")
                world.save_slot("b")
                with refused("busy", "limit of 1 conn"):
                    folkmind.connect(ready["url"], token, timeout=1)
            assert json.loads(process.stderr.readline())["level"] == "info"
        finally:
            process.kill()
    assert (tmp_path / "worlds here" / "worlds").is_dir()


@pytest.mark.parametrize(
    ("config", "variables", "cause"),
    [
        ('host = "0.0.0.0"', {}, "needs a secret"),
        ('host = ""', {"FOLKMIND_TOKEN": SECRET}, "needs a secret"),
        ("", {"FOLKMIND_SECRET": "short"}, "at least 32"),
        ("", {"FOLKMIND_SECRET": SECRET, "FOLKMIND_TOKEN": "guess"}, "FOLKMIND_TOKEN must"),
        ('host = "::"\ndatabase = "x"', {"FOLKMIND_SECRET": SECRET}, "--public-url"),
        ('tls_cert = "folkmind.toml"', {}, "PEM"),
        ('allow_origin = "https://game.example/"', {}, "with no path"),
        ('public_url = "wss://memory-1.example:port"', {}, "--public-url must"),
        ("world_slot = 1", {}, "did you mean 'world_slots'"),
        ("port = 1.5", {}, "--port"),
        ("port = ", {}, "not TOML"),
    ],
)
def test_an_unsafe_or_mistaken_set_up_does_not_start(tmp_path, config, variables, cause):
    (tmp_path / "folkmind.toml").write_text(config)
    arguments = (f"--config={tmp_path / 'folkmind.toml'}", f"--data={tmp_path}")
    result = run_command("serve", *arguments, env=os.environ | variables)
    assert result.returncode != 0 and not result.stdout
    assert cause in result.stderr and "Traceback" not in result.stderr
