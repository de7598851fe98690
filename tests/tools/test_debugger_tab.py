"""One real editor plays a game, and a driver works the tab. Each test looks at a part of that."""

import json
import re
import shutil
import socket
from pathlib import Path

import pytest

import folkmind
from tests.godot.engine import Project
from tests.online.hosts import SECRET, Host
from tests.tools.editors import add_plugin

HERE = Path(__file__).parent


def add_driver(project):
    add_plugin(project, "tab_driver")
    shutil.copy(HERE / "watched_game.gd", project.folder)
    (project.folder / "watched.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://watched_game.gd" id="1"]\n'
        '[node name="Game" type="Node"]\nscript = ExtResource("1")\n'
    )
    project.settings |= {
        "editor/run/main_run_args": "--headless",
        "application/run/max_fps": 30,
    }
    with socket.create_server(("127.0.0.1", 0)) as free:
        project.environment["DEBUGGER_PORT"] = str(free.getsockname()[1])


@pytest.fixture(scope="module")
def hosted_address(tmp_path_factory):
    """With a token that may not see secrets."""
    with Host(tmp_path_factory.mktemp("hosted")) as host:
        with host.player("inn", ("read", "write", "secrets")) as world:
            for number in range(3):
                memories = [{"content": "Said good day"}, {"content": "A spy", "secret": True}]
                world.add_memories(f"Guest {number}", memories)
        token = folkmind.make_token(SECRET, "inn", scopes=("read",))
        yield {"url": host.url, "token": token, "world": "inn", "certificate": "", "trouble": ""}


@pytest.fixture(scope="module")
def shown(imported_project, hosted_address, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("debugger"), imported_project)
    add_driver(project)
    project.environment["HOSTED_ADDRESS"] = json.dumps(hosted_address)
    try:
        return project.run_editor("--editor")
    finally:
        project.close()


def test_characters_are_listed_with_their_memories_a_page_at_a_time_newest_first(shown):
    assert ["Mara", "126"] in shown["characters"]
    assert "9 h ago | Wren stole a loaf from the stall | 0.80 | from Tom" in shown["first page"]
    assert "I owe the miller nine coins | 0.50 | secret" in shown["first page"]
    batches = re.findall(r"\| Baked batch (\d+)", shown["first page"] + shown["second page"])
    assert list(map(int, batches)) == list(range(119, 25, -1))
    assert "Baked batch 119" in shown["first page again"]


def test_a_search_shows_steps_that_give_its_score(shown):
    text = shown["search"]
    score = float(re.search(r"([\d.]+) \| Wren returned my lantern", text)[1])
    total = sum(map(float, re.findall(r"^\+ ([\d.]+)", text, re.MULTILINE)))
    for factor in re.findall(r"^× ([\d.]+)", text, re.MULTILINE):
        total *= float(factor)
    assert total == pytest.approx(score, rel=0.01)
    assert '"lantern"' in text


def test_the_graph_has_scores_and_feelings_toward_somebody_without_memories(shown):
    assert ["Mara", "Tom", 0.64, "82"] in shown["scores drawn"]
    assert ["Odo", "Wren", -0.6, "-60"] in shown["trust drawn"]
    assert "+45 trust  Mended the oven for nothing" in shown["relationships"]


def test_blocks_and_the_prompt_are_shown_and_a_refusal_passes(shown):
    assert "persona | The village baker. Warm, and slow to forgive. | 45 / 2000" in shown["blocks"]
    assert "Wren returned my lantern" in shown["prompt"]
    assert re.search(r"[1-9]\d+ of 1000 tokens", shown["prompt"])
    assert "other_agent" not in shown["prompt"]


def test_a_memory_shows_its_chain_its_actor_who_else_knows_it_and_that_it_is_a_lie(shown):
    text = shown["lie"]
    assert "Bo took the silver cup | 0.90 | refuted, lie, from Piet" in text
    assert "Gus had the cup under his coat | 0.90 | from Ilse\n" in text
    for line in ("Refuted:", "A lie by Gus.", "Chain  Gus (lied) → Piet → Eve", "Actor  Bo"):
        assert line in text
    assert "Also known by  Bo, Ilse, Piet\n" in text
    assert "Fact  theft / culprit: Bo" in text


def test_a_rumour_is_followed_from_the_liar_to_each_hearer(shown):
    rows = [(who.replace(" ", "."), how, note) for who, how, _, _, note in shown["rumour"]]
    assert rows == [
        ("Gus", "lied", ""),
        ("..↳.Piet", "from Gus", ""),
        ("........↳.Eve", "from Piet", "refuted"),
        ("........↳.Odo", "from Piet", "forgot it"),
        ("..............↳.Bo", "from Odo", "refuted"),
        ("..↳.Ilse", "from Gus", "refuted"),
    ]


def test_beliefs_have_their_status_and_the_memories_for_and_against(shown):
    statuses = {(subject, value): status for subject, _, value, status, *_ in shown["beliefs"]}
    assert statuses["theft", "Gus"] == statuses["cup", "the cellar"] == "held"
    assert statuses["theft", "Bo"] == "refuted"
    assert statuses["theft", "not Gus"] == "doubted"
    assert statuses["cup", "the chapel"] == "outdated"
    evidence = shown["evidence"].partition("Held: Eve believes it.")[2]
    _, supporting, denying, others = re.split(
        r"For \(2\)|Against \(1\)|Other values \(1\)", evidence
    )
    assert "from Ilse, confidence 0.80" in supporting
    assert "Ilse (saw it) → Eve" in supporting
    # Under a disguise, and neither on the first page of memories nor on the last.
    assert "The Fox ran from the chapel" in supporting
    assert "Gus swears that he was at home" in denying
    assert "A lie by Gus" in others


def test_open_promises_and_what_another_is_thought_to_believe_are_shown(shown):
    assert shown["promises"] == [["Bo", "debt", "40", "held", "1.00", "in 2 d"]]
    assert "What Gus thinks that Piet believes" in shown["other mind"]
    assert "theft | culprit | Bo | held" in shown["other mind"]
    assert "Held: Gus thinks that Piet believes it." in shown["other mind"]
    assert "Gus told Piet this lie" in shown["other mind"]


def test_a_rumour_that_many_know_loads_few_and_a_quiet_world_is_only_polled(shown):
    assert "Known by 60. Shown: 20" in shown["crowd"]
    assert len(shown["crowd asked about"]) == 20
    assert "Known by 60. Shown: 40" in shown["more of the crowd"]
    assert shown["asked when quiet"] == ["get_time", "get_world_info"]


def test_a_game_that_writes_in_every_frame_is_read_with_pauses(shown):
    # A poll follows a pause. Between two polls are one reading and its follow-ups.
    readings = "".join("r" if is_reading else " " for is_reading in shown["busy"]).split()
    assert 1 <= max(map(len, readings)) <= 3


def test_a_token_without_secrets_does_not_load_everybody_at_each_refresh(shown):
    assert "Said good day" in shown["hosted"]
    assert "A spy" not in shown["hosted"]
    asked = [operation for batch in shown["hosted refresh"] for operation in batch]
    assert "get_memory_page" in asked
    assert "list_agents" not in asked
    # The chosen one is counted for the list and for its page.
    assert max(batch.count("count_memories") for batch in shown["hosted refresh"]) == 2


def test_the_game_sees_no_signal_and_keeps_its_last_error(shown):
    assert shown["disturbances"] == [[], "invalid_argument"]


def test_stored_text_is_neither_parsed_nor_translated(shown):
    assert shown["followed"].count("[b]Bold[/b] [color=red]words[/color] [img]res://none.png") == 3
    assert shown["marked-up belief"].count("[b]Bold[/b] [color=red]words[/color]") == 3
    assert shown["translating"] == []


def test_the_tab_follows_loads_breakpoints_stops_and_a_game_without_a_sidecar(shown):
    assert "1 to 50 of 126" in shown["loaded"]
    assert "Wren stole a loaf" in shown["at a breakpoint"]
    assert "Wren stole a loaf" in shown["stopped"]
    assert "/nowhere/folkmind" in shown["no sidecar"]
    assert "Wren" not in shown["no sidecar"]


def test_the_monitors_measure_the_games_calls(shown):
    monitors = shown["monitors"]
    assert monitors.pop("Folkmind/Queued Writes") == 3
    assert len(monitors) == 3
    assert all(value > 0 for value in monitors.values())


def test_without_a_debugger_nothing_is_registered(project):
    (project.folder / "plain.gd").write_text(
        'extends "scenario.gd"\nfunc play():\n'
        '\treport("monitors", Performance.get_custom_monitor_names())\n'
        '\treport("captures", EngineDebugger.has_capture("folkmind"))\n'
    )
    run = project.run("plain.gd", "play")
    assert (run["monitors"], run["captures"]) == ([], False)
