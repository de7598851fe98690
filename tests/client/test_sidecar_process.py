import sys
from contextlib import ExitStack

import psutil

from folkmind.client.sidecar_process import start_sidecar
from folkmind.own_command import own_command
from tests.sidecars import refused


def python(script):
    return [sys.executable, "-c", script]


def test_lines_before_the_ready_line_are_skipped(tmp_path):
    script = """print('A warning\\n[1]\\n{"url": "ws://here", "token": "t"}')"""
    with ExitStack() as stack:
        assert start_sidecar(stack, python(script), tmp_path) == ("ws://here", "t")


def test_the_error_of_the_sidecar_keeps_its_code(tmp_path):
    with ExitStack() as stack, refused("invalid_argument", "must be text or json"):
        start_sidecar(stack, own_command(), tmp_path, ["--log-format=xml"])


def test_a_crash_is_quoted(tmp_path):
    with ExitStack() as stack, refused("unavailable", "code 1. no numpy"):
        start_sidecar(stack, python("raise SystemExit('no numpy')"), tmp_path)


def test_a_sidecar_that_is_never_ready_is_ended(tmp_path):
    others = set(psutil.Process().children())
    with refused("unavailable", "not ready after 0.2 seconds"), ExitStack() as stack:
        start_sidecar(stack, python("import time; time.sleep(600)"), tmp_path, seconds=0.2)
    assert set(psutil.Process().children()) <= others
