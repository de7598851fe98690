"""The command line of dev.py."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from devtools import checks, demo, postgres, release
from devtools.environment import Environment
from devtools.godot import find_godot
from devtools.messages import SetupError, announce

CHECKOUT = Path(__file__).resolve().parents[1]
TEST_EXTRAS = ("bundle", "dev", "llm", "postgres", "semantic")

USAGE = """\
usage:
  python dev.py demo [--headless]   play the demo, or print its playthrough as a story
  python dev.py test [ARGS...]      run every check, then pytest with ARGS
  python dev.py run COMMAND...      run a command in the tests' environment
  python dev.py release [--check]   build the release zips, and try them in Godot

Each command first installs Folkmind into .venv, and finds or fetches Godot if it needs it."""


def main(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments)
    except (SetupError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _dispatch(arguments: list[str]) -> int:
    match arguments:
        case ["demo"] | ["demo", "--headless"]:
            environment, godot = _set_up(("llm",) if os.environ.get("FOLKMIND_MODEL") else ())
            project = CHECKOUT / "demo_project"
            announce("Preparing the demo")
            addon = CHECKOUT / "godot_addon" / "addons" / "folkmind"
            demo.prepare(project, addon, environment.script("folkmind"), godot)
            headless = "--headless" in arguments or not demo.has_display()
            return demo.play(project, godot, headless=headless)
        case ["test", *pytest_arguments]:
            variables = _test_variables()
            return checks.run_all(checks.listed(CHECKOUT, pytest_arguments), CHECKOUT, variables)
        case ["run", program, *rest]:
            variables = _test_variables()
            # Windows would search this process's PATH, not the one passed to the child.
            found = shutil.which(program, path=variables["PATH"])
            if found is None:
                raise SetupError(f"There is no command {program}. For a script, put python first.")
            return subprocess.call([found, *rest], env=variables)
        case ["release", *options]:
            environment = Environment(CHECKOUT)
            environment.install(release.EXTRAS)
            command = [str(environment.script("python")), "-m", release.__name__, *options]
            return subprocess.call(command, env=os.environ | {"PYTHONPATH": str(CHECKOUT)})
        case ["-h" | "--help"]:
            print(USAGE)
            return 0
        case _:
            print(USAGE, file=sys.stderr)
            return 2


def _set_up(extras: tuple[str, ...]) -> tuple[Environment, Path]:
    environment = Environment(CHECKOUT)
    environment.install(extras)
    return environment, find_godot()


def _test_variables() -> dict[str, str]:
    environment, godot = _set_up(TEST_EXTRAS)
    path = os.pathsep.join([str(environment.scripts), os.environ.get("PATH", os.defpath)])
    variables = {**os.environ, "GODOT": str(godot), "PATH": path}
    variables |= postgres.test_variables()
    # Tests start hundreds of sidecars, each of which would compile its source afresh.
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    return variables
