import time

import pytest

import folkmind
from tests.godot.engine import Run
from tests.sidecars import contents, everything, has_ended, wait_until


def start(project, name):
    project.environment["PLAYER"] = name
    return project.start("player.gd", "play")


def play(project, name):
    run = start(project, name)
    run.wait_for("playing")
    return run


def finish(run):
    run.resume()
    return run.finish()


def stored(data):
    with folkmind.launch(data) as world:
        return contents(everything(world, "Mara"))


@pytest.fixture
def released(project):
    """What an exported game does, since a headless one shows no alert."""
    project.settings["folkmind/sidecar/second_instance"] = "alert"
    return project


def test_instances_that_start_together_in_the_editor_each_have_their_own_data(project):
    project.settings["folkmind/world/memory_limit"] = 500
    first = start(project, "each")
    # Not through the project, which would rewrite the files that the first is reading.
    runs = [first, *(Run(first.process.args, project.environment, 120) for _ in range(2))]
    try:
        for run in runs:
            run.wait_for("playing")
        for run in map(finish, runs):
            assert (run["slots"], run["saved"], run["failures"]) == ([0, {}], [True, ""], [])
            assert run["memories"] == ["each began", "each went on"]
            assert "WARNING" not in run.output
    finally:
        for run in runs:
            run.close()
    assert sorted("runs more than once" in run.output for run in runs) == [False, True, True]
    assert sorted(each.name for each in (project.data / "instances").iterdir()) == ["2", "3"]


def test_a_second_instance_returns_to_its_own_data_after_the_first_has_quit(project):
    first = play(project, "Ann")
    second = play(project, "Bob")
    finish(first)
    second.sidecar().kill()
    assert finish(second)["memories"] == ["Bob began", "Bob went on"]
    assert stored(project.data) == ["Ann began", "Ann went on"]


@pytest.mark.parametrize("first_sidecar", ["running", "crashed"])
def test_a_released_game_that_is_started_twice_is_told_so_and_stores_nothing(
    released, first_sidecar
):
    first = play(released, "Ann")
    if first_sidecar == "crashed":
        first.sidecar().kill()
    second = play(released, "Bob")
    count, error = second["slots"]
    assert (count, error["code"]) == (0, "folder_in_use")
    assert "already running" in error["message"]
    assert second["saved"] == [False, "folder_in_use"]
    assert finish(first)["failures"] == []
    finish(second)
    assert (second["queued"], second["flushed"]) == (["", "folder_in_use"], False)
    lost = [each for each in second["failures"] if each["operation"] == "add_memory"]
    assert [(each["code"], "queued" in each) for each in lost] == [("folder_in_use", False)] * 2
    assert stored(released.data) == ["Ann began", "Ann went on"]
    assert not (released.data / "instances").exists()


def test_a_game_that_found_another_program_in_its_folder_never_writes_there(project):
    with folkmind.launch(project.data) as world:
        world.add_memory("Mara", {"content": "from a script"})
        game = play(project, "Ann")
    assert finish(game)["queued"] == ["", "unavailable"]
    assert stored(project.data) == ["from a script"]


def test_a_quick_restart_waits_for_the_last_sidecar_and_gets_the_same_data(project):
    first = play(project, "Ann")
    slow = first.sidecar()
    slow.suspend()
    try:
        first.process.kill()
        claim = (project.data / "game.json").read_text()
        second = start(project, "Bob")
        wait_until(lambda: (project.data / "game.json").read_text() != claim)
        time.sleep(3.5)  # Longer than a sidecar waits for the folder's lock.
    finally:
        slow.resume()
    second.wait_for("playing")
    assert has_ended(slow)
    assert finish(second)["memories"] == ["Ann began", "Bob began", "Bob went on"]
    assert (second["slots"], second["failures"]) == ([1, {}], [])
