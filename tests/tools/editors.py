"""Ways to work the real editor from a test."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest


def add_plugin(project, name):
    """Enables the addon, and the script of this name beside the tests as a plugin."""
    folder = project.folder / "addons" / name
    folder.mkdir()
    shutil.copy(Path(__file__).with_name(f"{name}.gd"), folder)
    fields = "".join(f'{key}="x"\n' for key in ("name", "description", "author", "version"))
    (folder / "plugin.cfg").write_text(f'[plugin]\n{fields}script="{name}.gd"\n')
    enabled = [f"res://addons/{each}/plugin.cfg" for each in ("folkmind", name)]
    project.settings |= {"editor_plugins/enabled": enabled}


@contextmanager
def virtual_screen(project):
    """Gives the arguments with which the editor opens its window there."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb was not found")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            project.environment["DISPLAY"] = f":{screen.stdout.readline().strip()}"
            yield ["--display-driver", "x11"]
        finally:
            screen.terminate()
