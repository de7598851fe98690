"""Runs GDScript in the real engine, in a scratch project that has the addon."""

import json
import os
import queue
import re
import shutil
import subprocess
import sysconfig
import threading
import time
from pathlib import Path

import psutil
import pytest

ADDON = Path(__file__).resolve().parents[2] / "godot_addon/addons/folkmind"
SCRIPTS = Path(__file__).parent / "scripts"
SIDECAR = shutil.which("folkmind", path=sysconfig.get_path("scripts"))
AUTOLOAD = {"autoload/MemoryManager": "*res://addons/folkmind/memory_manager.gd"}
# A busy test machine must not pass for a slow sidecar. Tests of deadlines set their own.
PATIENT = {
    "folkmind/deadlines/read_ms": 30_000,
    "folkmind/deadlines/write_ms": 30_000,
    "folkmind/deadlines/start_ms": 60_000,
}
# Godot exits with 0, or hangs, after a script error, so its output is the only witness.
_FAULT = re.compile(r"SCRIPT ERROR|^ERROR:|^Unicode parsing error|leaked at exit|still in use")
_REPORT = "REPORT "


def find_godot():
    godot = os.environ.get("GODOT") or shutil.which("godot")
    if godot:
        return godot
    message = "Godot was not found: set GODOT, or put godot on PATH"
    return pytest.fail(message) if os.environ.get("CI") else pytest.skip(message)


class Run:
    """One running engine. Its script reports values, and may pause for the test to act."""

    def __init__(self, command, environment, seconds, expected_errors=()):
        self.reports = {}
        self.output = ""
        self._expected_errors = expected_errors
        self._deadline = time.monotonic() + seconds
        self._lines = queue.SimpleQueue()
        self.process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        threading.Thread(target=self._read, daemon=True).start()

    def wait_for(self, key):
        """Returns what the script reports under `key`, or waits for its `pause(key)`."""
        while key not in self.reports:
            assert self._take_line(), f"Godot ended without reporting {key!r}:\n{self.output}"
        return self.reports[key]

    def resume(self):
        self.process.stdin.write("\n")
        self.process.stdin.flush()

    def finish(self):
        while self._take_line():
            pass
        assert self.process.wait(30) == 0, self.output
        return self

    def __getitem__(self, key):
        assert key in self.reports, f"{key!r} was not reported:\n{self.output}"
        return self.reports[key]

    def sidecar(self):
        (child,) = psutil.Process(self.process.pid).children()
        return child

    def close(self):
        if self.process.poll() is None:
            children = psutil.Process(self.process.pid).children(recursive=True)
            self.process.kill()
            for child in children:
                if child.is_running():
                    child.kill()
        self.process.wait()
        self.process.stdin.close()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def _take_line(self):
        try:
            line = self._lines.get(timeout=max(0, self._deadline - time.monotonic()))
        except queue.Empty:
            self.close()
            pytest.fail(f"Godot ran out of time:\n{self.output}")
        if line is None:
            return False
        if line.startswith(_REPORT):
            key, value = json.loads(line.removeprefix(_REPORT))
            self.reports[key] = value
            return True
        self.output += line
        if _FAULT.search(line) and not any(text in line for text in self._expected_errors):
            time.sleep(0.3)  # For the lines that say where.
            self.close()
            while rest := self._lines.get():
                self.output += rest
            pytest.fail(f"Godot reported a fault:\n{self.output}")
        return True


class Project:
    """A Godot project under `folder`, with a `user://` of its own."""

    def __init__(self, folder, template=None):
        """Copying a `template` that is already imported saves the editor's start-up."""
        self.folder = folder / "project"
        self.settings = AUTOLOAD | PATIENT
        self._godot = find_godot()
        self._runs = []
        home = str(folder / "home")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("FOLKMIND_")}
        self.environment |= dict.fromkeys(
            ("HOME", "APPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), home
        )
        self.data = folder / "data"
        self.environment |= {"FOLKMIND_SIDECAR": SIDECAR, "FOLKMIND_DATA": str(self.data)}
        if template:
            shutil.copytree(template.folder, self.folder)
        else:
            shutil.copytree(ADDON, self.folder / "addons/folkmind")
            shutil.copytree(SCRIPTS, self.folder, dirs_exist_ok=True)

    def run_editor(self, *arguments, expected_errors=()):
        return self._launch(arguments or ["--import"], 200, expected_errors).finish()

    def start(self, script, step, *, seconds=120, expected_errors=(), **given):
        """Calls the function `step` of a script that extends scenario.gd, from its `_ready`."""
        (self.folder / "given.json").write_text(json.dumps(given))
        (self.folder / "main.tscn").write_text(
            f'[gd_scene format=3]\n[ext_resource type="Script" path="res://{script}" id="1"]\n'
            '[node name="Main" type="Node"]\nscript = ExtResource("1")\n'
        )
        return self._launch(["res://main.tscn", "--", step], seconds, expected_errors)

    def run(self, script, step, **options):
        run = self.start(script, step, **options).finish()
        assert run["finished"]
        return run

    def close(self):
        for run in self._runs:
            run.close()

    def _launch(self, arguments, seconds, expected_errors):
        lines = ["config_version=5"]
        for path, value in ({"application/config/name": "Test"} | self.settings).items():
            section, _, key = path.partition("/")
            lines += [f"[{section}]", f"{key}={json.dumps(value)}"]
        (self.folder / "project.godot").write_text("\n".join(lines) + "\n")
        command = [self._godot, "--headless", "--path", str(self.folder), *arguments]
        self._runs.append(Run(command, self.environment, seconds, expected_errors))
        return self._runs[-1]
