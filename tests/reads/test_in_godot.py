"""What hot reads cost, and what they say when the sidecar is busy or away."""

import pytest

from tests.sidecars import TOKEN


@pytest.fixture
def game(project, shared_sidecar, world_name):
    project.environment |= {"FOLKMIND_URL": shared_sidecar.url, "FOLKMIND_TOKEN": TOKEN}
    project.settings["folkmind/world/name"] = world_name
    return project


def test_a_repeated_read_makes_no_call_and_a_frame_that_writes_makes_one(game):
    run = game.run("reads.gd", "repeat_reads")
    assert run["calls"] == [150, 0, 1]
    assert run["answers"] == [True, -20]
    assert run["codes"] == ["invalid_argument", ""]


def test_held_answers_follow_the_wall_clock(game):
    run = game.run("reads.gd", "fade_on_the_wall_clock")
    assert (run["at first"], run["fresh"], run["calls"]) == (True, False, 0)
    for held, fresh, later in zip(*run["falling"], strict=True):
        assert held > fresh > later


def test_while_the_sidecar_is_away_a_held_answer_is_stale_and_others_fail(project, sidecar):
    project.environment |= {"FOLKMIND_URL": sidecar.url, "FOLKMIND_TOKEN": TOKEN}
    project.settings["folkmind/deadlines/read_ms"] = 2000
    run = project.start("reads.gd", "read_across_a_restart")
    run.wait_for("ready")
    sidecar.kill()
    run.resume()
    run.wait_for("gone")
    sidecar.start()
    run.resume()
    run.finish()
    assert run["held"] == [True, "stale"]
    assert run["never asked"] == [{"anger": 5}, "unavailable"]
    assert run["back"] == [True, ""]


def test_a_read_outwaits_its_deadline_while_the_sidecar_works(game):
    game.settings["folkmind/deadlines/read_ms"] = 600
    run = game.run("reads.gd", "read_behind_a_long_write", members=400)
    assert run["read"] == [True, ""]


def test_watching_goes_with_the_game_to_another_world(project):
    assert project.run("reads.gd", "watch_across_worlds")["seen"] == [False, 0, True, 0]


def test_a_loop_without_frames_sees_another_clients_write(game, world):
    run = game.start("reads.gd", "wait_for_another_client_without_frames")
    run.wait_for("asked")
    world.add_memory("Mara", {"id": "theft", "content": "Wren took it"})
    assert run.finish()["finished"]
