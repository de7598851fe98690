import socket
import sys
from pathlib import Path

import pytest

from tests.godot.engine import SIDECAR

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its launchers are scripts")

DEAF_AT_FIRST = Path(__file__).with_name("deaf_at_first.py").read_text()


def use_launcher(project, text):
    launcher = project.folder.with_name("launcher")
    launcher.write_text(text)
    launcher.chmod(0o755)
    project.environment["FOLKMIND_SIDECAR"] = str(launcher)


def check_that_a_deaf_sidecar_is_replaced(project, port_file):
    run = project.start("player.gd", "write_through_restarts", count=1)
    run.wait_for("stored 0")
    assert run["flushed 0"] == [True, {}]
    with socket.socket() as free_again:
        free_again.bind(("127.0.0.1", int(port_file.read_text())))
    run.resume()
    assert (run.finish()["memories"], run["failures"]) == (["0"], [])


def test_a_sidecar_that_runs_but_takes_no_connections_is_replaced(project, tmp_path):
    use_launcher(project, f"#!{sys.executable}\n{DEAF_AT_FIRST}")
    project.environment["DEAF_PORT_FILE"] = str(tmp_path / "port")
    check_that_a_deaf_sidecar_is_replaced(project, tmp_path / "port")


def test_sidecars_that_get_no_input_serve_the_game(project):
    use_launcher(project, f'#!/bin/sh\nexec "{SIDECAR}" "$@" <&-\n')
    run = project.start("player.gd", "write_through_restarts", count=2)
    run.wait_for("stored 0")
    run.sidecar().kill()
    run.resume()
    run.wait_for("stored 1")
    run.resume()
    assert (run.finish()["memories"], run["failures"]) == (["0", "1"], [])
