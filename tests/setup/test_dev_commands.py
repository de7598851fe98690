import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from devtools import checks, commands
from devtools.environment import Environment
from devtools.messages import SetupError

CHECKOUT = Path(__file__).parents[2]


def python(*arguments):
    # -S hides every installed package, as on a fresh machine.
    command = [sys.executable, "-S", *arguments]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)


@pytest.fixture
def installs(monkeypatch):
    """The extras of each call to pip. The environments are real, but empty."""
    calls = []
    real_call = subprocess.call

    def call(command, **options):
        if "venv" in command:
            return real_call([*command, "--without-pip"], **options)
        if "--editable" in command:
            calls.append(command[-1])
            return int((options["cwd"] / "offline").exists())
        return 0

    monkeypatch.setattr(subprocess, "call", call)
    return calls


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout/pyproject.toml").write_text("# first")
    return tmp_path / "checkout"


def test_an_unknown_command_gets_the_usage_from_the_standard_library_alone():
    result = python("dev.py", "demo", "--windowed")
    assert result.returncode == 2
    assert "python dev.py demo [--headless]" in result.stderr


def test_an_old_python_is_told_which_one_is_needed():
    start = "runpy.run_path('dev.py', run_name='__main__')"
    result = python("-c", f"import runpy, sys; sys.version_info = (3, 10, 0); {start}")
    assert result.returncode == 1
    assert result.stderr.startswith("Folkmind needs Python 3.11 or newer")


def test_a_python_without_venv_is_told_what_to_install(checkout, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(SetupError, match="python3-venv"):
        Environment(checkout).install(())


def test_pip_runs_only_for_new_extras_or_a_changed_pyproject(checkout, installs):
    for extras in [(), (), ("dev",), (), ("dev",)]:
        Environment(checkout).install(extras)
    assert installs == [".", ".[dev]"]

    (checkout / "pyproject.toml").write_text("# second")
    Environment(checkout).install(("dev",))
    assert installs == [".", ".[dev]", ".[dev]"]


def test_release_runs_in_the_environment_with_its_options(checkout, monkeypatch):
    ran = []
    monkeypatch.setattr(commands, "CHECKOUT", checkout)
    monkeypatch.setattr(Environment, "install", lambda self, extras: ran.append(set(extras)))
    monkeypatch.setattr(subprocess, "call", lambda command, **_: ran.append(command) or 3)
    assert commands.main(["release", "--check"]) == 3
    python = str(Environment(checkout).script("python"))
    assert ran == [{"bundle", "dev", "semantic"}, [python, "-m", "devtools.release", "--check"]]


def test_a_failed_installation_is_tried_again(checkout, installs):
    (checkout / "offline").touch()
    with pytest.raises(SetupError, match="pip could not install"):
        Environment(checkout).install(())
    (checkout / "offline").unlink()
    Environment(checkout).install(())
    assert installs == [".", "."]


def test_the_environment_is_made_anew_if_it_broke_or_moved(checkout, installs):
    environment = Environment(checkout)
    environment.install(())
    shutil.rmtree(environment.scripts)
    environment.install(())
    assert environment.script("python").exists()

    Environment(checkout.rename(checkout.with_name("elsewhere"))).install(())
    assert installs == [".", ".", "."]


@pytest.mark.parametrize(
    ("first", "status", "verdict"),
    [
        ([sys.executable, "-c", "pass"], 0, "All checks passed"),
        ([sys.executable, "-c", "raise SystemExit(5)"], 1, "Failed: first"),
        (["no-such-linter"], 1, "Failed: first"),
    ],
)
def test_every_check_runs_and_any_failure_fails_the_run(tmp_path, capsys, first, status, verdict):
    last = [sys.executable, "-c", "open('ran', 'w').close()"]
    assert checks.run_all({"first": first, "last": last}, tmp_path, os.environ) == status
    assert (tmp_path / "ran").exists()
    assert capsys.readouterr().err.endswith(f"{verdict}\n")


def test_all_gdscript_is_linted_except_copies(tmp_path):
    own = ["demo_project/main.gd", "godot_addon/addons/folkmind/a.gd", "tests/godot/b.gd"]
    for name in [*own, "demo_project/addons/folkmind/a.gd", ".venv/folkmind_addon/a.gd"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert checks.gdscript_files(tmp_path) == [str(Path(name)) for name in own]
