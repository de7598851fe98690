"""In real Godot, a hot read equals a fresh answer or says that it does not, whatever happens."""

import os

import pytest

import folkmind
from folkmind_protocol.operations import OPERATIONS
from tests.online.hosts import SECRET, Host
from tests.sidecars import TOKEN

# FOLKMIND_TEST_SEEDS=20 makes a longer search.
SEEDS = range(int(os.environ.get("FOLKMIND_TEST_SEEDS", "1")))
STEPS, BETWEEN_KILLS = 40, 18


def play(project, seed, kill, **given):
    run = project.start(
        "random_play.gd", "play", seed=seed, steps=STEPS, steps_between_kills=BETWEEN_KILLS, **given
    )
    for step in range(BETWEEN_KILLS - 1, STEPS, BETWEEN_KILLS):
        if run.wait_for(f"kill at {step}"):
            kill(run)
            run.resume()
    run.finish()
    assert run["mismatches"] == []
    counts = run["counts"]
    assert counts["held"] > 3 * counts["sent"] and counts["stale"] > 0
    varied = {op for op, answers in run["answers"].items() if len(answers) > 1}
    assert varied | {"get_relationship_status"} == {op for op in OPERATIONS if OPERATIONS[op].hot}


@pytest.mark.parametrize("seed", SEEDS)
def test_with_the_games_own_sidecar(project, seed):
    play(project, seed, lambda run: run.sidecar().kill())


@pytest.mark.parametrize("seed", SEEDS)
def test_with_a_hosted_token_that_lacks_secrets(project, seed):
    project.settings["folkmind/sidecar/autostart"] = False
    token = folkmind.make_token(SECRET, "default", scopes=("read", "write"))
    with Host(project.data, "--world-rate=0") as host:
        play(
            project,
            100 + seed,
            lambda _: host.restart(),
            url=host.url,
            token=TOKEN,
            player_token=token,
        )
