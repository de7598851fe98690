import json
import math
import os

import pytest

import folkmind
from folkmind.cli.godot_project import GodotProject
from folkmind.cli.inspect import inspect
from tests.beliefs.stories import ATTRIBUTES, about, stabbed_by
from tests.sidecars import TOKEN, Sidecar, refused, run_command
from tests.tools.projects import change, snapshot

MARKUP = "[red]loud[/red] [/] :smile: \x1b]0;title\x07 \x9b2J 灯\u3000笼"
DENIAL = {"content": "Gus denies it", "source": "Gus", "confidence": 0.3}


@pytest.fixture
def shown(game, world_name, shared_sidecar, capsys, monkeypatch):
    game.add_memories("Mara", [{"content": f"Baked batch {number}"} for number in range(30)])
    game.record_event({"content": "Wren stole my lantern"}, ["Mara"], "Wren", {"trust": -40})
    game.update_relationship("Mara", "Tom", 3)
    game.set_block("Mara", "persona", "The baker")
    game.advance_time(7200)
    monkeypatch.setenv("COLUMNS", "200")

    def show(*arguments, **options):
        inspect(shared_sidecar.url, *arguments, world=world_name, token=TOKEN, **options)
        text = capsys.readouterr().out
        return json.loads(text) if options.get("as_json") else text

    return show


def words(text):
    return " ".join(text.split())


def test_it_lists_characters_and_shows_one_a_page_at_a_time(shown):
    assert "Mara 31 31" in words(shown())
    assert "Mara Tom 53" in words(shown())
    text = words(shown("Mara"))
    assert "2 h ago Wren stole my lantern" in text
    assert "Wren 50 trust -40 -40 trust Wren stole my lantern" in text
    assert "persona The baker 9/2000" in text
    first = shown("Mara", as_json=True)
    second = shown("Mara", cursor=first["cursor"], as_json=True)
    assert f"--cursor {first['cursor']}" in text
    contents = [memory["content"] for memory in first["memories"] + second["memories"]]
    assert contents[1:] == [f"Baked batch {number}" for number in reversed(range(30))]


def test_it_explains_a_search_and_counts_a_prompt(shown, game):
    (result,) = shown("Mara", search="lantern", as_json=True)["results"]
    product = math.prod(result["factors"].values())
    assert result["score"] == pytest.approx(sum(result["parts"].values()) * product)
    assert f"× {result['factors']['recency']:.3f} recency" in shown("Mara", search="lantern")
    built = game.build_prompt("Mara", {"other_agent": "Wren"}, 300)
    text = shown("Mara", talking_to="Wren", budget=300)
    assert words(built["text"]) in words(text)
    assert f"{built['tokens']} of 300 tokens, estimated" in text


def test_stored_text_is_neither_markup_nor_an_escape_code(shown, game):
    name = "[b]Odo\x9b"
    game.add_memory(name, {"content": MARKUP, "source": "[i]Tom"})
    game.set_block(name, "human", MARKUP)
    game.adjust_feeling(name, "[u]Wren", "fear", 9, MARKUP)
    texts = [shown(name), shown(name, search="loud"), shown(name, prompt=True)]
    assert texts[0].count("[red]loud[/red] [/] :smile: \\x1b]0;title\\x07 \\x9b2J 灯\u3000笼") == 3
    assert "[red]loud" in texts[1]
    assert all(":smile:" in text for text in texts)  # A prompt has no BBCode in the first place.
    assert "[b]Odo\\x9b" in shown()
    assert not {"\x1b", "\x07", "\x9b"} & set("".join([*texts, shown()]))
    assert shown(name, as_json=True)["memories"][0]["content"] == MARKUP


def test_a_slip_in_a_name_is_an_error_and_not_an_empty_mind(shown):
    with refused("not_found", "Is it", "Mara"):
        shown("mara")
    with refused("invalid_argument", "Name a character"):
        shown(search="lantern")


def test_a_project_is_read_through_its_running_games_sidecar(installed):
    data = GodotProject(installed).data
    change(installed, {"folkmind/world/name": "inn"})
    with refused("not_found", "Run the game once"):
        inspect(str(installed))
    with folkmind.launch(data, "inn") as game:
        game.add_memory("Mara", {"content": "Wren returned my lantern"})
        done = run_command("inspect", cwd=installed)
        assert "Mara 1 1" in words(done.stdout), done.stderr
        assert os.name == "nt" or (data / "address.json").stat().st_mode & 0o077 == 0
        with refused("not_found", "--world", "inn"):
            inspect(str(installed), world="in")
        assert game.list_worlds() == ["inn"]
    assert not (data / "address.json").exists()


def test_the_folder_of_a_killed_sidecar_is_read_with_its_journal_and_not_changed(tmp_path, capsys):
    with Sidecar(tmp_path) as sidecar, sidecar.connect() as world:
        world.add_memory("Mara", {"content": "Wren returned my lantern"})
        with refused("folder_in_use", "--token"):
            inspect(str(tmp_path))
        inspect(str(tmp_path), token=TOKEN)
        assert "Mara 1 1" in words(capsys.readouterr().out)
    before = snapshot(tmp_path)
    assert any(path.name == "world.db-wal" and content for path, content in before.items())
    inspect(str(tmp_path), "Mara", as_json=True)
    assert json.loads(capsys.readouterr().out)["memories"][0]["content"].endswith("lantern")
    assert snapshot(tmp_path) == before


@pytest.fixture
def mystery(game, shown):
    """Gus frames Bo. Two witnesses tell Eve the truth, one of them through Tom."""
    game.define_attributes(ATTRIBUTES)
    lie = game.tell_lie("Gus", "Eve", stabbed_by("Bo"), "Bo")
    for witness, words_used in (("Ann", "Gus had the knife"), ("Cy", "Gus ran off")):
        seen = about("stabbing", "culprit", "Gus", content=words_used, id=witness)
        game.record_event(seen, [witness], "Gus")
    game.tell("Ann", "Eve", "Ann")
    game.tell("Cy", "Tom", "Cy")
    game.tell("Tom", "Eve", "Cy")
    game.refute("Eve", lie)
    game.add_memory("Eve", about("stabbing", "culprit", "Gus", negated=True, **DENIAL))
    game.add_memory("Eve", about("Bo", "debt", 40, due=game.get_time() + 7300))
    return shown


def sides(report):
    return {
        (each["subject"], each["value"], each["negated"]): [
            (piece["side"], piece["memory"] and piece["memory"]["content"])
            for piece in each["evidence"]
        ]
        for each in report["beliefs"]
    }


def test_a_belief_has_the_memories_for_and_against_it_with_their_chains(mystery, game):
    game.add_memories("Eve", [{"content": f"Chore {number}"} for number in range(600)])
    game.add_memory("Eve", about("stabbing", "culprit", "Gus", content="Late", confidence=0.1))
    assert sides(mystery("Eve", about="stabbing", as_json=True))["stabbing", "Gus", False] == [
        ("for", "Gus had the knife"),
        ("for", "Gus ran off"),
        ("for", "Late"),
        ("against", "Gus denies it"),
        ("other value", "Bo stabbed Hal"),
    ]
    text = words(mystery("Eve", beliefs=True))
    assert "Gus ran off from Tom, confidence 0.64, just now Cy (saw it) > Tom > Eve" in text
    assert "culprit: Bo refuted, confidence 0.80 for Bo stabbed Hal refuted, from Gus" in text
    assert "Gus (lied) > Eve" in text
    assert "debt" not in mystery("Eve", about="stabbing")


def test_a_character_is_shown_with_beliefs_open_promises_and_refuted_memories(mystery, game):
    text = words(mystery("Eve"))
    assert "Bo stabbed Hal 0.50 refuted, actor Bo, from Gus" in text
    assert "stabbing / culprit: Gus held 0.93 Ann" in text
    assert "Bo / debt: 40 in 2 h" in text.partition("Open promises")[2]
    assert "(refuted)" in mystery("Eve", search="stabbed Hal")
    game.add_memory("Eve", about("Bo", "debt", 0))
    assert "Open promises" not in mystery("Eve")


def test_it_shows_what_a_liar_thinks_that_its_listener_believes(mystery):
    text = words(mystery("Gus", in_mind_of="Eve"))
    assert "What Gus thinks that Eve believes stabbing / culprit: Bo held" in text
    assert "for What Gus said Gus (lied)" in text
    assert sides(mystery("Eve", in_mind_of="Tom", as_json=True)) == {
        ("stabbing", "Gus", False): [("for", "Gus ran off")]
    }
    with refused("not_found", "Is it", "Eve"):
        mystery("eve", beliefs=True)
    with refused("invalid_argument", "--search"):
        mystery("Eve", beliefs=True, search="knife")


def test_evidence_sees_through_a_disguise_and_keeps_apart_what_is_held_together(mystery, game):
    facts = [("Fox", "is", "Wren"), ("Fox", "owns", "a mask"), ("Wren", "owns", "a lute")]
    facts += [("theft", "culprit", "Fox"), ("theft", "culprit", "Wren")]
    game.add_memories("Ilse", [about(*each, content=" ".join(each)) for each in facts])
    found = sides(mystery("Ilse", beliefs=True, as_json=True))
    assert found["Wren", "a mask", False] == [("for", "Fox owns a mask")]
    (theft,) = (evidence for key, evidence in found.items() if key[0] == "theft")
    assert theft == [("for", "theft culprit Fox"), ("for", "theft culprit Wren")]


def test_the_text_of_a_belief_is_neither_markup_nor_an_escape_code(shown, game):
    game.tell_lie("[i]Tom\x9b", "Eve", about("[b]key", "[/]", MARKUP, content=MARKUP, due=9e9))
    for text, times in ((shown("Eve"), 3), (shown("Eve", beliefs=True), 3)):
        assert text.count("[red]loud[/red] [/] :smile: \\x1b]0;title\\x07") == times
        assert "[i]Tom\\x9b" in text
        assert not {"\x1b", "\x07", "\x9b"} & set(text)
