"""The addon in a Godot for Windows, with Windows' Python, under Wine.

pytest does not collect this file by itself. docs/development.md says how to run it.
"""

import io
import os
import shlex
import shutil
import zipfile
from pathlib import Path

import pip._vendor.distlib
import pytest

from devtools import wine
from tests.instances.test_restarting import DEAF_AT_FIRST, check_that_a_deaf_sidecar_is_replaced
from tests.instances.test_running_twice import play


def write_launcher(folder, source):
    """The executable that pip makes for a command: a launcher, a path, and a script in a zip."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", source)
    launcher = Path(pip._vendor.distlib.__file__).with_name("t64.exe").read_bytes()
    python = wine.windows_python()[0][1]
    (folder / "folkmind.exe").write_bytes(launcher + f'#!"{python}"\n'.encode() + script.getvalue())


@pytest.fixture
def game(project, tmp_path):
    (command, _), variables = wine.windows_python()
    engine = tmp_path / "godot"
    template = shlex.join([command, os.environ["GODOT_WINDOWS_TEMPLATE"]])
    engine.write_text(f'#!/bin/sh\nexec {template} "$@"\n')
    engine.chmod(0o755)
    project._godot = str(engine)
    write_launcher(tmp_path, "from folkmind.cli import main; main()")
    shutil.copy(Path(__file__).parents[1] / "instances/player.gd", project.folder)
    project.environment |= {
        "PYTHONPATH": variables["PYTHONPATH"],
        "FOLKMIND_SIDECAR": wine.windows_path(tmp_path / "folkmind.exe"),
        "FOLKMIND_DATA": wine.windows_path(tmp_path / "存档 data"),
    }
    return project


def finish(run):
    """Wine's own programs inherit a game's output, and keep it open as long as any game runs."""
    run.resume()
    run.wait_for("finished")
    assert run.process.wait(60) == 0
    return run


def test_a_second_instance_is_refused_and_a_later_one_carries_on(game):
    first, second = play(game, "Ann"), play(game, "Bob")
    assert second["slots"][1]["code"] == "folder_in_use"
    assert "存档 data" in second["slots"][1]["message"]
    finish(first)
    assert finish(second)["flushed"] is False
    memories = finish(play(game, "Cy"))["memories"]
    assert memories == ["Ann began", "Ann went on", "Cy began", "Cy went on"]


def test_instances_can_have_separate_data(game):
    game.settings["folkmind/sidecar/second_instance"] = "separate"
    first, second = play(game, "Ann"), play(game, "Bob")
    assert finish(first)["memories"] == ["Ann began", "Ann went on"]
    assert finish(second)["memories"] == ["Bob began", "Bob went on"]


def test_a_deaf_sidecar_is_ended_with_its_launcher_and_replaced(game, tmp_path):
    write_launcher(tmp_path, DEAF_AT_FIRST)
    game.environment["DEAF_PORT_FILE"] = wine.windows_path(tmp_path / "port")
    check_that_a_deaf_sidecar_is_replaced(game, tmp_path / "port")


def test_an_error_in_the_systems_code_page_is_readable(game, tmp_path):
    write_launcher(tmp_path, 'import os; os.write(2, "Zoë’s file".encode("mbcs")); os._exit(1)')
    assert finish(play(game, "Ann"))["slots"][1]["message"].endswith("Zoë’s file")
