import re
from textwrap import indent

from tests.docs.test_guides import examples_in, play


def test_the_scenes_of_a_mystery_play_from_gdscript(project):
    run = project.run("scenes.gd", "play")
    assert run["failures"] == []
    assert run["framing"] == [-64, 0, {}, [[None, "Bo"], ["Bo", "Gus"], ["Bo", "lie", "Gus"]]]
    assert run["exposure"] == [True, "Bo", False, 0]
    assert run["move"] == ["the inn", ["Jo lives at the inn"]]
    assert "She paid (so 0 is owed)" in run["loan"] and "A loan (no longer true)" in run["loan"]
    assert run["unmasking"] == [-40, -50, "John"]
    assert run["sighting"] == [-6, -80]
    assert run["old_news"] == 0
    reputation = {"axes": {"trust": -40, "anger": 0}, "members": 2, "with_reason": 1}
    assert run["apology"] == [0, reputation]


def test_the_examples_of_beliefs_print_what_their_comments_say(project):
    examples = examples_in("beliefs.md").replace("(86400)\n", "(86400)\nawait settle()\n")
    shown = re.findall(r"print\(.*\)  # (.*)", examples)
    run = play(project, "func play() -> void:\n" + indent(examples, "\t"))
    assert run.output.partition("\n\n")[2].splitlines() == shown != []
