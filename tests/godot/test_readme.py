import re
from pathlib import Path
from textwrap import indent

README = Path(__file__).parents[2] / "README.md"


def test_the_readmes_example_prints_what_it_says(project):
    (example,) = re.findall(r"```gdscript\n(.*?)```", README.read_text(encoding="utf-8"), re.DOTALL)
    script = 'extends "scenario.gd"\nfunc play() -> void:\n' + indent(example, "\t")
    (project.folder / "readme.gd").write_text(script, encoding="utf-8")
    assert (
        "Wren returned my lantern\nWren stole a loaf\n" in project.run("readme.gd", "play").output
    )
