import json
import subprocess
import sys
from pathlib import Path

import pytest

from folkmind.own_command import HIDDEN_WINDOW


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has such a console")
def test_the_log_shows_any_path_on_a_console(tmp_path):
    command = [sys.executable, Path(__file__).with_name("console.py"), tmp_path / "Zoë-Игра"]
    shown = subprocess.check_output(command, stdin=subprocess.DEVNULL, creationflags=HIDDEN_WINDOW)
    assert "Zoë-Игра" in json.loads(shown)
