"""Gets the demo project ready, and plays it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from devtools.messages import SetupError

# Godot does not exit after a script error, and without a window nobody can close it.
HEADLESS_SECONDS = 180


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def prepare(project: Path, addon: Path, sidecar: Path, godot: Path) -> None:
    """Copies the addon in, points the project at the sidecar, and has Godot import it."""
    copy = project / "addons" / "folkmind"
    if copy.exists():
        shutil.rmtree(copy)
    shutil.copytree(addon, copy)
    # Unlike `folkmind install-addon`, this keeps a local path out of the tracked project.godot.
    # Unlike a variable, it also serves a demo that is started from the editor.
    executable = json.dumps(sidecar.as_posix(), ensure_ascii=False)
    (project / "override.cfg").write_text(
        f"[folkmind]\n\nsidecar/executable={executable}\n", encoding="utf-8"
    )
    result = _run_headless(godot, project, "--import", capture=True)
    if result.returncode != 0:
        raise SetupError(f"Godot could not import the demo:\n{result.stdout}{result.stderr}")


def play(project: Path, godot: Path, *, headless: bool) -> int:
    if headless:
        return _run_headless(godot, project, "--no-header", capture=False).returncode
    return subprocess.call([godot, "--path", project])


def _run_headless(
    godot: Path, project: Path, option: str, *, capture: bool
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [godot, "--headless", "--path", project, option],
            stdin=subprocess.DEVNULL,
            capture_output=capture,
            encoding="utf-8",
            errors="replace",
            timeout=HEADLESS_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise SetupError(f"Godot did not finish within {HEADLESS_SECONDS} seconds.") from None
