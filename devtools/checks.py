"""Everything that must pass before a change lands."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from devtools.messages import announce

# One more than the cores, as tests often wait. By file, so that costly fixtures are made once.
_IN_PARALLEL = (f"--numprocesses={min((os.cpu_count() or 1) + 1, 4)}", "--dist=loadfile")


def listed(checkout: Path, pytest_arguments: list[str]) -> dict[str, list[str]]:
    """Returns each check's name and command, in the order they run."""
    checks = {
        "ruff check": ["ruff", "check", "."],
        "ruff format": ["ruff", "format", "--check", "."],
        "mypy": ["mypy"],
        "import layers": ["lint-imports"],
        "gdlint": ["gdlint", *gdscript_files(checkout)],
        "generated files": ["python", "-m", "folkmind_protocol.generate", "--check"],
        "pytest": ["python", "-m", "pytest", *_IN_PARALLEL, *pytest_arguments],
    }
    # Arguments choose among the tests, and Windows has just run them all itself.
    if not pytest_arguments and sys.platform != "win32":
        checks["pytest under Wine"] = ["python", "-m", "devtools.wine"]
    return checks


def run_all(checks: Mapping[str, list[str]], folder: Path, variables: Mapping[str, str]) -> int:
    """Runs every check, also after a failure, and returns 1 if any failed."""
    failed = []
    for name, (program, *arguments) in checks.items():
        announce(name)
        found = shutil.which(program, path=variables["PATH"])
        if found is None:
            announce(f"{program} is not installed. Delete .venv and run this command again.")
        if found is None or subprocess.call([found, *arguments], cwd=folder, env=variables) != 0:
            failed.append(name)
    announce(f"Failed: {', '.join(failed)}" if failed else "All checks passed")
    return 1 if failed else 0


def gdscript_files(checkout: Path) -> list[str]:
    copies = {checkout / "build", checkout / "dist", checkout / "demo_project" / "addons"}
    found: list[str] = []
    for parent, folders, files in os.walk(checkout):
        here = Path(parent)
        folders[:] = [name for name in folders if name[0] != "." and here / name not in copies]
        found += [str(here.relative_to(checkout) / name) for name in files if name.endswith(".gd")]
    return sorted(found)
