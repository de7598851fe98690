"""In real Godot, with a real model: a player gives a name, the game restarts, and asks for it.

    python -m benchmarks.memory_decisions.name_in_godot

Set the model with the FOLKMIND_MODEL variables. It exits with 1 if the character forgot.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.godot.engine import Project

PLAYER = "Corvin"

with tempfile.TemporaryDirectory() as folder:
    project = Project(Path(folder))
    project.environment |= {k: v for k, v in os.environ.items() if k.startswith("FOLKMIND_MODEL")}
    project.run_editor()
    shutil.copy(Path(__file__).with_suffix(".gd"), project.folder)
    for step in ("give_the_name", "come_back"):
        run = project.run("name_in_godot.gd", step, seconds=1800, player=PLAYER)
        said, reply, tools = run["exchange"]
        print(f"Player: {said}\nMara: {reply}\nTools: {tools}", flush=True)
sys.exit(PLAYER not in reply)
