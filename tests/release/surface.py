"""The public surface, as a list of facts. Run with a version, it records that release's.

A fact is one line. An addition only adds lines, and anything else takes a line away.
"""

import ast
import json
import sys
import tempfile
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path

from tests.release.releases import godot_project, run_python, unpack


def python_facts(code):
    return json.loads(run_python(code, "python_surface.py", code))


def godot_facts(code, folder):
    with closing(godot_project(code, folder)) as project:
        project.settings["folkmind/sidecar/autostart"] = False
        facts = project.run("godot_surface.gd", "describe")["facts"]
    return sorted(fact.replace("\n", " ") for fact in facts)


def record_of(version):
    return Path(__file__).parent / "surfaces" / f"{version}.txt"


def recorded_facts(version):
    return record_of(version).read_text(encoding="utf-8").splitlines()


def lost(released, present):
    """The released facts that no longer hold. To require fewer fields breaks nobody."""
    required = dict(filter(None, map(_requirement, present)))

    def is_relaxed(fact):
        place, fields = _requirement(fact) or ("", set())
        return place in required and required[place] <= fields

    return [fact for fact in sorted(set(released) - set(present)) if not is_relaxed(fact)]


def _requirement(fact):
    place, found, fields = fact.partition(" requires [")
    return (place, set(ast.literal_eval(f"[{fields}"))) if found else None


def explain(lost_facts, new_facts):
    lines = [f"Facts of the release that no longer hold: {len(lost_facts)}"]
    for fact in lost_facts[:40]:
        lines += [f"- {fact}", *(f"+ {new}" for new in get_close_matches(fact, new_facts, 1, 0.8))]
    return "\n".join(lines)


def record(version):
    with tempfile.TemporaryDirectory() as scratch:
        code = unpack(version, Path(scratch, "code"))
        facts = dict.fromkeys([*python_facts(code), *godot_facts(code, Path(scratch))])
    record_of(version).write_text("\n".join(facts) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    record(sys.argv[1])
