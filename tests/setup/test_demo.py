import os
import shutil
from pathlib import Path

import pytest

from devtools import demo
from tests.godot.engine import ADDON, SIDECAR, Run, find_godot
from tests.setup.private_home import private_home

HERE = Path(__file__).parent
CLICKS_SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://garden_clicks.gd" id="1"]
[node name="Clicks" type="Node"]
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
    return project


@pytest.fixture(autouse=True)
def scratch_data(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("FOLKMIND_")]:
        monkeypatch.delenv(name)
    for name, value in private_home(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("FOLKMIND_DATA", str(tmp_path / "data"))


def test_the_villager_remembers_the_last_run(project, capfd):
    assert demo.play(project, find_godot(), headless=True) == 0
    first = capfd.readouterr()
    assert demo.play(project, find_godot(), headless=True) == 0
    second = capfd.readouterr()

    assert first.err + second.err == ""
    assert "Hello, stranger" in first.out
    assert "Relationship: friend (60)" in first.out
    assert "I remember last time. You carried my water up from the well." in second.out
    assert "Relationship: close friend (75)" in second.out
    assert second.out.count("My grandmother planted") == 1


def test_the_story_fails_and_says_why_when_there_is_no_sidecar(project, capfd, monkeypatch):
    monkeypatch.setenv("FOLKMIND_SIDECAR", str(project / "absent"))
    assert demo.play(project, find_godot(), headless=True) == 1
    printed = capfd.readouterr()
    assert "Mara's memory is not working" in printed.err
    assert "FOLKMIND_SIDECAR" in printed.err
    assert "Mara:" not in printed.out


def test_the_buttons_change_what_she_says_feels_and_remembers(project):
    shutil.copy(HERE / "garden_clicks.gd", project)
    (project / "clicks.tscn").write_text(CLICKS_SCENE)
    shown = Run([find_godot(), "--headless", "--path", project, "res://clicks.tscn"], None, 120)
    try:
        shown.finish()
    finally:
        shown.close()

    theft, gift = "You stole apples from my grandmother's tree.", "You gave me a jar of honey."
    assert {theft, "Relationship: unfriendly (25)"} <= set(shown["Steal apples"])
    assert {theft, gift, "Relationship: neutral (40)"} <= set(shown["Give her honey"])
    greeting = f"Oh. It's you. I remember last time. {gift} And I have not forgotten this: {theft}"
    assert {greeting, "[b]A bold[/b] [img]res://x[/img] fox"} <= set(shown["Visit again"])
    assert gift in shown["search"]
    assert theft not in shown["search"]
    anew = set(shown["Start over"])
    assert {"My grandmother planted the apple tree.", "Relationship: acquaintance (50)"} <= anew
    assert not {theft, gift} & anew
