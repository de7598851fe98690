import os
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from devtools import demo
from tests.godot.engine import ADDON, SIDECAR, Run, find_godot
from tests.llm.decisions import notes_that
from tests.llm.model_servers import Fails, ModelServer
from tests.setup.private_home import private_home

HERE = Path(__file__).parent
PLAYER_SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://village_player.gd" id="1"]
[node name="Player" type="Node"]
script = ExtResource("1")
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the demo as a fresh clone has it, prepared as by dev.py."""
    scratch = tmp_path_factory.mktemp("demo")
    project = scratch / "the 村 demo"
    untracked = shutil.ignore_patterns(".godot", "addons", "override.cfg", "*.import")
    shutil.copytree(HERE.parents[1] / "demo_project", project, ignore=untracked)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in private_home(scratch).items():
            patch.setenv(name, value)
        demo.prepare(project, ADDON, Path(SIDECAR), Path(find_godot()))
    shutil.copy(HERE / "village_player.gd", project)
    (project / "player.tscn").write_text(PLAYER_SCENE)
    return project


@pytest.fixture(autouse=True)
def scratch_data(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("FOLKMIND_")]:
        monkeypatch.delenv(name)
    for name, value in private_home(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("FOLKMIND_DATA", str(tmp_path / "data"))


def playing(project, step):
    command = [find_godot(), "--headless", "--path", project, "res://player.tscn", "--", step]
    return closing(Run(command, None, 120))


def test_the_playthrough_passes_and_tells_the_same_story_on_the_same_data(project, capfd):
    assert demo.play(project, find_godot(), headless=True) == 0
    first = capfd.readouterr()
    assert demo.play(project, find_godot(), headless=True) == 0
    second = capfd.readouterr()

    assert first.err + second.err == ""
    assert first.out == second.out
    assert re.search(r"Ivy: Oh. It's you.* told me that you stole a loaf", first.out)
    assert "Mara, who was there." in first.out
    assert "You said that Ivy stole the loaf. That was a lie." in first.out
    assert "Tom: I had it from Odile, who had it from Finn." in first.out
    assert "to Odile: Bram did not steal the bell. Finn made that up!" in first.out
    assert "'s summary of" in first.out
    assert first.out.splitlines()[-1] == "PLAYTHROUGH PASSED"


def test_the_playthrough_fails_and_says_why_when_there_is_no_sidecar(project, capfd, monkeypatch):
    monkeypatch.setenv("FOLKMIND_SIDECAR", str(project / "absent"))
    assert demo.play(project, find_godot(), headless=True) == 1
    printed = capfd.readouterr()
    assert "FOLKMIND_SIDECAR" in printed.err
    assert printed.out.splitlines() == ["PLAYTHROUGH FAILED"]


def test_keys_and_buttons_change_what_villagers_say_feel_and_remember(project):
    with playing(project, "without_a_model") as shown:
        shown.finish()

    assert "There is no saved game yet." in shown["no save"]
    ship = "My ship sank off [b]Tom's[/b] [img]res://x[/img] Rock"
    replies = shown["replies"]
    assert replies["wren"] == "Wren, is it? I will remember that."
    assert replies["What is my name?"] == "You are Wren. You told me so yourself."
    assert replies["What happened to the ship?"] == f"You said, “{ship}”"
    assert shown["rich text"] == 0
    assert replies["Who has honey?"].startswith("Ivy is our beekeeper")
    assert "pumpkin" not in replies["Did you buy a pumpkin?"] + replies["Any secrets?"]
    assert shown["secret"] == "Not a word to anybody. I never learned to swim."
    assert shown["insulted"].endswith("Then again... You were rude to me.")
    assert "You have done enough for one day. Come back tomorrow." in shown["helped twice"]

    theft = "The traveller stole a loaf from Mara's stall."
    assert f"Day 1: {theft} By nightfall the whole village knew." in shown["chronicle"]
    refusal = r"I know where that came from. \w+ told me that you stole a loaf"
    assert re.search(refusal, " ".join(shown["stolen gift"]))
    assert theft in shown["stolen gift"]
    assert shown["forgiven"] == pytest.approx(12)
    assert shown["rewound"] == [True, True]

    assert "You stole a jar of honey from Ivy's table. Nobody saw it." in shown["behind a wall"]
    assert shown["unseen"] == [True, ["Somebody stole a jar of honey from Ivy's table."]]
    assert shown["new game"] == [[], 1, 0]


def test_typed_lines_that_only_look_like_a_deed_or_a_search_do_not_mislead(project):
    with playing(project, "with_misleading_lines") as shown:
        shown.finish()

    replies = shown["replies"]
    seen = "You stole a fish from my crate. I saw it myself."
    assert shown["changes"] == [0, 0]
    for line in ("why are you angry?", "Are you upset with me", "What\u2019s wrong?"):
        assert replies[line] == f"I don't trust you. {seen}"
    assert replies["Do you enjoy quilting?"] == "I don't follow you. Ask me in another way."
    assert replies["I didn't steal the fish!"].endswith("That was a lie.")
    assert replies["who stole the fish?"] == seen
    assert "You said" not in replies["What about the fish theft?"]
    assert replies["apology"].endswith("But it takes something to own up.")


def test_topics_solve_the_mystery_across_a_save_and_a_lie_of_the_player_is_found_out(project):
    with playing(project, "with_topics") as shown:
        shown.finish()

    assert shown["honest"].startswith("I have told you the truth.")
    notebook = shown["notebook"]
    assert {"From Finn: Bram stole the bell.", "Bram is blamed by 3"} <= set(notebook)
    assert set(notebook[notebook.index("These cannot both be true") :][1:3]) == {
        "From Finn: Finn was out in the boat at dawn.",
        "From Tom: Tom saw Finn's boat lying empty at the pier at dawn.",
    }
    assert shown["corrected"] == "So it was Finn! Bram did not steal the bell. Finn made that up!"
    assert "You said that Ivy stole the bell. That was a lie." in shown["found out"]
    assert "That Finn took the bell: Mara, Tom, Odile, Bram and Ivy." in shown["closed"]


def test_a_model_speaks_for_a_villager_and_a_composed_reply_stands_in_when_it_fails(
    project, monkeypatch
):
    with ModelServer() as server:
        monkeypatch.setenv("FOLKMIND_MODEL", "m")
        monkeypatch.setenv("FOLKMIND_MODEL_URL", server.url("openai"))
        end_of_reply = server.will_hold("[b]Well met ")
        server.will(notes_that("Their name is Wren."), Fails(401, "wrong key"))
        end_of_last_reply = server.will_hold("Busy things ")
        server.will(notes_that("Keeps bees."))
        with playing(project, "with_a_model") as shown:
            shown.wait_for("streaming")
            end_of_reply.set()
            shown.wait_for("left")
            end_of_last_reply.set()
            shown.finish()
        assert not server.faults
        assert "I grow apples and cabbages" in server.sent(0)

    assert {"[b]Well met", "Their name is Wren."} <= set(shown["answered"])
    assert "Keeps bees." in shown["notes"]
    assert shown["topic"] == "Odile told me that Bram stole the bell."
    assert shown["fallback"].startswith("I planted the orchard")
    assert any(text.startswith("The model did not answer") for text in shown["refused"])
