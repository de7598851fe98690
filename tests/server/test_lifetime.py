import json
import os
import socket
import subprocess
import sys

import psutil
import pytest

import folkmind
from folkmind.own_command import own_command
from tests.sidecars import WEEK, has_ended, refused, run_command, wait_until


def serve(data, *options, **streams):
    command = own_command("serve", f"--data={data}", *options)
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **streams)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_by_hand_it_prints_one_line_and_lives_until_signalled(tmp_path):
    with serve(tmp_path, stdin=subprocess.DEVNULL) as process:
        try:
            ready = json.loads(process.stdout.readline())
            assert ready["url"].startswith("ws://127.0.0.1:")
            with folkmind.connect(ready["url"], ready["token"]) as world:
                world.add_memory("Mara", {"content": "x"})
        finally:
            process.terminate()
        assert (process.stdout.read(), process.wait()) == (b"", 0)
    assert ready["token"] not in (tmp_path / "sidecar.log").read_text()


def test_it_ends_with_its_game_even_if_its_input_stays_open(tmp_path):
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as game,
        serve(tmp_path, f"--exit-with={game.pid}", stdin=subprocess.PIPE) as process,
    ):
        process.stdout.readline()
        game.kill()
        assert process.wait(60) == 0


def test_a_killed_sidecar_leaves_no_worker_behind(sidecar):
    with sidecar.connect() as world:
        world.set_time(WEEK)
        world.add_memories("Mara", [{"content": str(n), "timestamp": 0} for n in range(9)])
        world.consolidate_old_memories("Mara")
    process = psutil.Process(sidecar.process.pid)
    wait_until(process.children)
    workers = process.children(recursive=True)
    sidecar.kill()
    wait_until(lambda: all(map(has_ended, workers)))


def test_a_second_sidecar_on_a_folder_is_refused_naming_the_first(sidecar):
    with refused("folder_in_use", sidecar.url, "process"):
        folkmind.launch(sidecar.data)
    with sidecar.connect() as world:
        assert world.list_agents() == []


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_command("serve", "--data", tmp_path, "--port", port)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"Cannot listen on 127.0.0.1:{port}" in result.stderr


def test_heavy_libraries_stay_out_of_start_up():
    script = "import sys, folkmind.cli.commands, folkmind.server.sidecar; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True, env=os.environ)
    assert "folkmind.server.sidecar" in modules.split()
    assert not {"sklearn", "scipy", "onnxruntime", "rich", "tokenizers"} & set(modules.split())


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a shell")
def test_without_an_input_or_an_error_stream_it_lives_until_its_game_ends(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as game:
        command = own_command("serve", f"--data={tmp_path}", f"--exit-with={game.pid}")
        shell = ["sh", "-c", 'exec "$@" <&- 2>&-', "sh"]
        with subprocess.Popen([*shell, *command], stdout=subprocess.PIPE) as process:
            try:
                ready = json.loads(process.stdout.readline())
                with folkmind.connect(ready["url"], ready["token"]) as world:
                    world.add_memory("Mara", {"content": "x"})
                with refused("folder_in_use"):
                    folkmind.launch(tmp_path)
            finally:
                game.kill()
            assert process.wait(60) == 0
    assert (tmp_path / "sidecar.log").read_text().count("Stopped") == 1
    assert not any(b"Stopped" in file.read_bytes() for file in tmp_path.glob("*.lock"))
