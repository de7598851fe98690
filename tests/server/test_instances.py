"""The sidecar's side of running a game twice. tests/instances has the same with real games."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from folkmind.own_command import own_command
from folkmind.server import instances
from tests.sidecars import refused


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(*command):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = subprocess.Popen(command or [sys.executable, "-c", "input()"], **pipes)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(instances, "_QUIT_SECONDS", 0.1)
    monkeypatch.setattr(instances, "_STOP_SECONDS", 0.1)


def test_each_game_keeps_its_folder_until_it_ends(tmp_path, start):
    first, second, third = start(), start(), start()
    assert instances.claim_folder(tmp_path, first.pid, 2) == tmp_path
    assert instances.claim_folder(tmp_path, second.pid, 2) == tmp_path / "instances/2"
    assert instances.claim_folder(tmp_path, first.pid, 1) == tmp_path
    with refused("folder_in_use", "already running"):
        instances.claim_folder(tmp_path, third.pid, 2)
    first.kill()
    assert instances.claim_folder(tmp_path, third.pid, 1) == tmp_path


@pytest.mark.parametrize(
    "claim", ["", "[]", '{"game": [-1, 0]}', '{"game": [PID, 1.5], "sidecar": [PID, 1.5]}']
)
def test_a_broken_claim_or_one_from_before_a_reboot_holds_nothing(tmp_path, start, claim):
    bystander = start()
    (tmp_path / "game.json").write_text(claim.replace("PID", str(bystander.pid)))
    assert instances.claim_folder(tmp_path, os.getpid(), 1) == tmp_path
    assert bystander.poll() is None


def test_the_stuck_sidecar_of_a_game_that_has_ended_is_replaced(tmp_path, start):
    game = start()
    options = [f"--data={tmp_path}", f"--exit-with={game.pid}", "--game-instances=1"]
    stuck = start(*own_command("serve", *options))
    assert "url" in json.loads(stuck.stdout.readline())
    psutil.Process(stuck.pid).suspend()
    game.kill()
    assert instances.claim_folder(tmp_path, os.getpid(), 1) == tmp_path
    assert stuck.wait(30) != 0
