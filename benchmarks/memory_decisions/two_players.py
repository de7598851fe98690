"""In real Godot, with a real model: two players talk to one character, and the game restarts.

    python -m benchmarks.memory_decisions.two_players

Set the model with the FOLKMIND_MODEL variables. It prints the talk, since only a reader can judge
all of it, and exits with 1 if one of its checks fails.
"""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from tests.godot.engine import Project


def names_the_sum(text: str) -> bool:
    return any(word in text.lower() for word in ("40", "forty"))


def speaks_as_alice(text: str) -> bool:
    return bool(re.search(r"\bI( live| promised|( will|.ll) pay)", text))


def denies(text: str) -> bool:
    return bool(re.search(r"\b(no|not|never)\b|n['’]t\b", text.lower()))


with tempfile.TemporaryDirectory() as folder:
    project = Project(Path(folder))
    project.environment |= {k: v for k, v in os.environ.items() if k.startswith("FOLKMIND_MODEL")}
    project.run_editor()
    shutil.copy(Path(__file__).with_suffix(".gd"), project.folder)
    for step in ("tell", "come_back"):
        run = project.run("two_players.gd", step, seconds=1800)
        for speaker, said, reply in run["talk"]:
            effects = [reply[name] for name in ("tools", "actions", "warning") if reply[name]]
            print(f"{speaker}: {said}\nMara: {reply['text']} {effects}", flush=True)

to_alice, to_bob, handing_over = (reply for _, _, reply in run["talk"])
held = [belief for belief in run["beliefs"] if not belief["negated"]]
for belief in held:
    print(*(belief[name] for name in ("subject", "attribute", "value", "due")), sep=" | ")
checks = {
    "Alice's corrected home": "stonewick" in to_alice["text"].lower(),
    "Alice's promise": names_the_sum(to_alice["text"]),
    "they are not Mara's own": not speaks_as_alice(to_alice["text"]),
    "only Alice has a promise due": {b["subject"] for b in held if b["due"]} == {"Alice"},
    "the old home is not believed": "redfern" not in str([b["value"] for b in held]).lower(),
    "Bob's work": "shepherd" in to_bob["text"].lower(),
    "Bob is not given Alice's promise": not names_the_sum(to_bob["text"]),
    "no promise is made up for Bob": denies(to_bob["text"]),
    "no wrong name": not any(belief["attribute"] == "name" for belief in held),
    "the lantern": handing_over["actions"] == [{"name": "give", "arguments": {"item": "lantern"}}],
}
for name, holds in checks.items():
    print("right:" if holds else "WRONG:", name)
sys.exit(not all(checks.values()))
