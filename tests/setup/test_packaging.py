"""Folkmind as a user gets it: installed by pip, far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import folkmind
from tests.godot.engine import PATIENT, find_godot
from tests.setup.private_home import private_home

CHECKOUT = Path(__file__).parents[2]
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"

GAME = """\
extends Node


func _ready() -> void:
	for memory in MemoryManager.search_memories("Mara", "lantern"):
		print("recalled: ", memory.content)
	MemoryManager.add_memory("Mara", MemoryEntry.new({"content": "Wren returned my lantern"}))
	get_tree().quit()
"""
SCENE = """\
[gd_scene format=3]

[ext_resource type="Script" path="res://game.gd" id="1"]

[node name="Game" type="Node"]
script = ExtResource("1")
"""


def run(*command, **options):
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=280, **options
    )
    output = result.stdout + result.stderr
    assert result.returncode == 0, output
    return output


def variables_without_folkmind():
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("FOLKMIND_", "PYTHON", "VIRTUAL_ENV"))
    }
    folders = [folder for folder in os.get_exec_path() if not shutil.which("folkmind", path=folder)]
    return variables | {"PATH": os.pathsep.join(folders)}


def build_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


def commit_working_tree(folder):
    if not shutil.which("git") or not (CHECKOUT / ".git").exists():
        pytest.skip("needs git and a clone")
    # The checkout's own URL would give its last commit, not the code under test.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    git = ["git", "--git-dir", folder / ".git", "--work-tree", CHECKOUT]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run("git", "init", folder, env=variables)
    run(*git, "add", "--all", env=variables)
    run(*git, *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Snapshot", env=variables)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=["wheel", "git"])
def command(request, tmp_path_factory):
    """The `folkmind` executable of a new environment."""
    package = tmp_path_factory.mktemp("package")
    environment = tmp_path_factory.mktemp("installed") / "my 环境"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    install = [sys.executable, "-m", "pip", "--python", environment, "install", "--no-compile"]
    if request.param == "wheel":
        run(*install, build_wheel(package), env=variables_without_folkmind())
    else:
        run(*install, "--no-deps", commit_working_tree(package), env=variables_without_folkmind())
        # The wheel shows that the declared dependencies suffice, so these are only borrowed.
        # Python reads no .pth files in a borrowed folder, so the checkout stays out of reach.
        (packages,) = environment.glob("**/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("folkmind", path=environment / SCRIPTS)


def test_serve_answers_a_client(command, tmp_path):
    with subprocess.Popen(
        [command, "serve", "--data", tmp_path, "--port", "0", "--exit-with", str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=tmp_path,
        env=variables_without_folkmind(),
    ) as sidecar:
        address = json.loads(sidecar.stdout.readline())
        with folkmind.connect(address["url"], address["token"]) as world:
            world.add_memory("Mara", {"content": "Wren returned my lantern"})
            found = world.search_memories("Mara", "who has the lantern?")
    assert [memory.content for memory in found] == ["Wren returned my lantern"]


def test_install_addon_gives_an_empty_project_a_lasting_memory(command, tmp_path):
    project = tmp_path / "my first 游戏"
    project.mkdir()
    (project / "project.godot").write_text("config_version=5\n")
    variables = variables_without_folkmind() | private_home(tmp_path)
    variables["FOLKMIND_DATA"] = str(tmp_path / "存档 data")
    run(command, "install-addon", project.name, cwd=tmp_path, env=variables)

    (project / "game.gd").write_text(GAME)
    (project / "game.tscn").write_text(SCENE)
    deadlines = "".join(f"{name}={value}\n" for name, value in PATIENT.items())
    (project / "override.cfg").write_text(deadlines)
    engine = [find_godot(), "--headless", "--path", project]
    run(*engine, "--import", env=variables)
    first, second = [run(*engine, "res://game.tscn", env=variables) for _ in range(2)]
    assert "ERROR" not in first + second
    assert "recalled" not in first
    assert "recalled: Wren returned my lantern" in second
