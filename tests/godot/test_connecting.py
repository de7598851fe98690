import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from folkmind_protocol.wire import Tag
from tests.godot.engine import SIDECAR

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


@contextmanager
def stand_in(project, answer):
    """A server for what today's sidecar never says. `answer` gives the replies to a message."""

    def converse(socket):
        with suppress(ConnectionClosed):
            for frame in socket:
                for reply in answer(msgpack.unpackb(frame)):
                    socket.send(msgpack.packb(reply))

    with serve(converse, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        project.environment["FOLKMIND_URL"] = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        yield


def redirect_to(url, request_id=0):
    error = {"code": "redirect", "message": "Elsewhere.", "retryable": True, "url": url}
    return [[Tag.ERROR, request_id, error]]


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def start_error(project):
    return project.run("calls.gd", "read_settings")["error"]


def test_without_a_sidecar_the_game_runs_on(project):
    del project.environment["FOLKMIND_SIDECAR"]
    project.environment["PATH"] = str(project.folder)
    run = project.run("faults.gd", "play_without_a_sidecar")
    memories, error = run["read"]
    assert (memories, error["code"]) == ([], "unavailable")
    assert "install-addon" in error["message"]
    assert run["score"] == run["history"] == 50
    assert run["copies"] == [{}, {}]
    assert run["saved"] == [False, "unavailable"]
    assert run["awaited"] == [[], "unavailable"]
    assert run["write"] == ["", "outcome_unknown"]
    queued, code = run["full"]
    assert queued > 10_000
    assert code == "queue_full"
    assert run["failures"][0] == "get_memories"
    assert run["failures"][-2:] == ["add_memory", "get_time"]
    assert run["connected"] is False
    assert f"{queued} writes are not stored" in run.output


def test_writes_made_before_a_sidecar_appears_reach_it(project, own_sidecar):
    own_sidecar.stop()
    run = project.start("faults.gd", "write_until_a_sidecar_appears")
    run.wait_for("absent")
    own_sidecar.start()
    run.resume()
    run.finish()
    assert (run["connected"], run["memories"]) == (True, ["written too early"])


def test_a_sidecar_that_cannot_start_is_quoted_in_the_error(project, own_sidecar):
    del project.environment["FOLKMIND_URL"]
    error = start_error(project)
    assert error["code"] == "unavailable"
    assert str(own_sidecar.process.pid) in error["message"]


def test_a_refused_hello_gives_its_cause(project, own_sidecar):
    del project.environment["FOLKMIND_URL"], project.environment["FOLKMIND_TOKEN"]
    project.settings |= {"folkmind/sidecar/url": own_sidecar.url, "folkmind/sidecar/token": "wrong"}
    assert start_error(project)["code"] == "unauthorized"


@needs_shell
def test_the_executable_is_found_by_variable_then_setting_then_bundle_then_path(project, tmp_path):
    platform = "macos" if sys.platform == "darwin" else "linux"
    places = {
        "variable": tmp_path / "variable",
        "setting": project.folder / "my tools/sidecar",
        "bundle": project.folder / f"addons/folkmind/bin/{platform}/folkmind",
        "path": tmp_path / "bin/folkmind",
    }
    for name, path in places.items():
        write_script(path, f'echo "from the {name}: $@" >&2; exit 1')
    project.environment |= {"FOLKMIND_SIDECAR": str(places["variable"]), "PATH": f"{tmp_path}/bin"}
    project.settings["folkmind/sidecar/executable"] = "res://my tools/sidecar"
    project.settings["folkmind/sidecar/embedding_model"] = "my/model"
    del project.environment["FOLKMIND_DATA"]
    for name, path in places.items():
        run = project.run("calls.gd", "read_settings")
        data = Path(run["user folder"]) / "folkmind"
        assert f"from the {name}: serve --data {data} " in run["error"]["message"]
        assert run["error"]["message"].endswith("--embedding-model my/model")
        project.environment.pop("FOLKMIND_SIDECAR", None)
        path.unlink()


@needs_shell
def test_a_sidecar_that_prints_much_before_it_is_ready_is_not_stalled(project, tmp_path):
    noise = "yes noise | head -n 50000"
    write_script(tmp_path / "noisy", f'{noise} >&2; echo hello; exec "{SIDECAR}" "$@"')
    project.environment["FOLKMIND_SIDECAR"] = str(tmp_path / "noisy")
    assert start_error(project) == {}


@pytest.mark.parametrize("at", ["hello", "request"])
def test_a_redirect_is_followed(project, own_sidecar, at):
    def answer(message):
        if at == "request" and message["op"] == "hello":
            return [[Tag.REPLY, 0, {"epoch": 0}]]
        return redirect_to(own_sidecar.url, message.get("id", 0))

    with stand_in(project, answer):
        assert project.run("calls.gd", "read_settings")["settings"]["memory_limit"] == 1000


def test_a_circle_of_redirects_ends_in_an_error(project):
    with stand_in(project, lambda _: redirect_to(project.environment["FOLKMIND_URL"])):
        assert "in a circle" in start_error(project)["message"]


def test_only_connected_signals_are_subscribed_and_unknown_messages_are_ignored(project):
    subscriptions = []

    def answer(message):
        if message["op"] in ("hello", "subscribe"):
            subscriptions.append(message.get("args", message)["events"])
            return [[Tag.REPLY, message.get("id", 0), {"epoch": 0}]]
        grown = [[Tag.EVENT, "time_changed", [1.0, "new field"]], [Tag.EVENT, "new_event", []]]
        return [*grown, [99, "new tag"], {"new": "kind"}, [Tag.REPLY, message["id"], 7.0]]

    with stand_in(project, answer):
        assert project.run("calls.gd", "listen_for_a_while")["time"] == 7
    assert subscriptions == [[], ["memory_added"], []]
