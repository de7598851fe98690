"""The releases that must keep working, and their code."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.godot.engine import Project

CHECKOUT = Path(__file__).resolve().parents[2]
# Each version and its commit. docs/development.md says how to add one.
RELEASES = {"0.1.0": "2f939e7e8c48228256ee94bb66531d3420171233"}


def unpack(version, folder):
    """Writes a release's code into `folder`, from git's history."""
    commit = RELEASES[version]
    command = ["git", "archive", "--format=zip", commit, "sidecar", "protocol", "godot_addon"]
    try:
        archive = subprocess.run(command, cwd=CHECKOUT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        message = (
            f"git cannot read release {version} (commit {commit[:7]}). This test needs git and a"
            " clone with its history. In a shallow clone, run: git fetch --unshallow"
        )
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        opened.extractall(folder)
    return folder


def run_python(code, script, *arguments, python=sys.executable):
    """Runs a script of this folder with the Folkmind in `code`, and returns what it prints."""
    variables = {k: v for k, v in os.environ.items() if not k.startswith("FOLKMIND_")}
    variables["PYTHONPATH"] = os.pathsep.join([str(code / "sidecar"), str(code / "protocol")])
    result = subprocess.run(
        [python, "-X", "utf8", Path(__file__).with_name(script), *map(str, arguments)],
        env=variables,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def godot_project(code, folder):
    """An imported project with the addon in `code`. It starts today's sidecar."""
    project = Project(folder)
    addon = project.folder / "addons/folkmind"
    shutil.rmtree(addon)
    shutil.copytree(code / "godot_addon/addons/folkmind", addon)
    for script in Path(__file__).parent.glob("*.gd"):
        shutil.copy(script, project.folder)
    project.run_editor()
    return project
