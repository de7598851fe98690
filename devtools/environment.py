"""The checkout's virtual environment."""

import hashlib
import importlib.util
import json
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from devtools.messages import SetupError, announce


class Environment:
    """`.venv`, with the checkout installed in it editable."""

    def __init__(self, checkout: Path) -> None:
        self._checkout = checkout
        self._folder = checkout / ".venv"
        # Written last, so an interrupted installation is never taken for a finished one.
        self._receipt = self._folder / "folkmind-receipt.json"
        self.scripts = self._folder / ("Scripts" if sys.platform == "win32" else "bin")

    def script(self, name: str) -> Path:
        return self.scripts / (f"{name}.exe" if sys.platform == "win32" else name)

    def install(self, extras: Collection[str]) -> None:
        """Makes the environment and installs into it, as far as that has not been done."""
        receipt = self._read_receipt()
        # An environment's scripts hold absolute paths, so it does not survive a move.
        moved = receipt.get("checkout", str(self._checkout)) != str(self._checkout)
        if moved or not self._can_run("import sys; sys.exit(sys.version_info < (3, 11))"):
            self._create()
            receipt = {}
        digest = hashlib.sha256((self._checkout / "pyproject.toml").read_bytes()).hexdigest()
        installed = set(receipt["extras"]) if receipt.get("pyproject") == digest else None
        if installed is not None and installed.issuperset(extras):
            return
        wanted = sorted({*extras, *(installed or ())})
        self._pip_install(wanted)
        receipt = {"checkout": str(self._checkout), "pyproject": digest, "extras": wanted}
        self._receipt.write_text(json.dumps(receipt), encoding="utf-8")

    def _read_receipt(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._receipt.read_text(encoding="utf-8")))
        except (OSError, ValueError):
            return {}

    def _can_run(self, code: str) -> bool:
        try:
            result = subprocess.run([self.script("python"), "-c", code], capture_output=True)
        except OSError:
            return False
        return result.returncode == 0

    def _create(self) -> None:
        if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
            raise SetupError(
                "This Python cannot make virtual environments: it lacks venv or ensurepip. "
                "On Debian and Ubuntu, run: sudo apt install python3-venv"
            )
        announce("Making .venv")
        if subprocess.call([sys.executable, "-m", "venv", "--clear", self._folder]) != 0:
            raise SetupError(f"Could not make {self._folder}. The reason is above.")

    def _pip_install(self, extras: list[str]) -> None:
        target = f".[{','.join(extras)}]" if extras else "."
        announce(f"Installing {target} into .venv, which can take a few minutes")
        python = self.script("python")
        if not self._can_run("import pip"):
            subprocess.call([python, "-m", "ensurepip"], stdout=subprocess.DEVNULL)
        pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*pip, "--editable", target], cwd=self._checkout) != 0:
            raise SetupError(
                "pip could not install Folkmind. The reason is above. The first run needs "
                "the internet; running this command again is safe."
            )
