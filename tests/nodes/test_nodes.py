import re

import pytest


def warnings_of(run):
    return re.findall(r"^WARNING: Folkmind: (.*)", run.output, re.MULTILINE)


def test_a_character_gives_typed_results_and_only_its_own_signals(project):
    run = project.run("characters.gd", "typed_results")
    assert run["connected at first"] is False
    assert run["recalled"] == '<MemoryEntry oven: "Mara built the oven">'
    assert (run["groups"], run["persona"], run["added"]) == (["bakers"], "Hi", "theft")
    assert sorted(run["signals"]) == [["Mara", "Wren", -40], ["Tom", "Wren", -50], ["Wren", None]]
    assert (run["believes"], run["belief"], run["beliefs"]) == (True, ["Tom", None], 1)
    assert (run["feeling"], run["reason"]) == ([-40, -40], "theft")
    assert run["trace"] == ["heard", "witnessed"]
    assert run["missing"] == [None, "", []]
    assert run["failures"] == warnings_of(run) == []


def test_a_backstory_is_there_right_after_the_world_is_replaced(project):
    run = project.run("characters.gd", "replaced_worlds")
    assert run["slot"] == run["new game"] == run["world"] == [True, False]
    assert run["forgotten stays so"] is False
    assert run["reworded"] == ["Second"]
    assert run["failures"] == []


def test_two_nodes_of_one_name_are_one_character(project):
    run = project.run("characters.gd", "two_scenes")
    assert run["heard"] == ["Both", "Both", "One"]
    assert run["still watched"] == [True, 0]
    assert run["memories"] == 3


def test_temporary_characters_leave_nothing_behind(project):
    run = project.run("characters.gd", "bandits", count=50)
    assert (run["alive"], run["past"], run["freed"]) == (50, "Bandit ran away", True)
    assert run["during"] == run["before"] == [True, 1]
    assert "Bandit" not in run["export"]
    assert run["new game"] == run["failures"] == []


def test_temporary_characters_go_when_the_game_quits_or_after_it_crashed(project):
    project.run("characters.gd", "quit_with_bandits", count=3)
    crashing = project.start("characters.gd", "crash_with_bandits", count=2)
    crashing.wait_for("spawned")
    crashing.close()
    run = project.run("characters.gd", "list_agents")
    assert (run["without nodes"], run["with a node"]) == (2, 0)


def test_a_misspelling_gets_one_warning_that_names_the_nearest(project):
    run = project.run("characters.gd", "mistakes")
    assert sorted(warnings_of(run)) == [
        'No memory has the id "gift". The memories of that event have the id "gift-{day}".',
        'No memory has the id "thfet". The nearest is "theft".',
        'The event "theft" needs "item", but got only ["actor", "itme"].',
        'There is no character "wren". The nearest is "Wren".',
        'There is no event "steal". The nearest is "theft".',
    ]
    assert (run["ids"], run["memories"]) == (["", ""], 0)


def test_the_nodes_work_beside_a_games_own_memory_entry(project):
    (project.folder / "a_entry.gd").write_text("class_name MemoryEntry\nvar id\nvar content\n")
    project.run_editor(expected_errors=["hides", "Failed to load script"])
    run = project.run("characters.gd", "own_entry_class")
    assert run["works"] == [True, "Wren stole a loaf", -50]
    assert run["entries"] == [[], None]
    (warning,) = warnings_of(run)
    assert "its own class MemoryEntry" in warning


@pytest.mark.parametrize("dimensions", [2, 3])
def test_exactly_those_who_see_or_hear_are_witnesses(project, dimensions):
    run = project.run("senses.gd", "witnessing", dimensions=dimensions)
    assert run["witnesses"] == ["AtWindow", "AwayButHears", "BehindNear", "Facing", "Near"]
    assert run["by rule"] == ["AwayButHears", "Facing", "Far"]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_characters_gossip_when_they_meet(project, dimensions):
    run = project.run("senses.gd", "gossiping", dimensions=dimensions)
    assert run["at first"] == ["Ivy", "Mara", "Tom"]
    assert run["told by"] == "Mara"


def test_a_memory_is_said_in_the_right_person(project):
    assert project.run("voices.gd", "persons")["said"] == [
        "I saw you take a {source} loaf",
        "Wren stole a {source} loaf",
        "Tom told me: you took a {source} loaf",
        "Tom told me: you took it from me",
        "It is a lie that Wren stole a {source} loaf",
        "I forget who",
    ]


def test_search_and_voice_follow_the_language_that_is_played(project):
    run = project.run("voices.gd", "languages")
    assert run["english"] == ["Wren stole horses"]
    assert run["french"] == ["Wren a volé des chevaux", "Four"]
    assert run["said"] == "Tu as volé des chevaux"
    assert run["failures"] == []


def test_the_editor_is_given_the_mistakes_and_the_texts_of_resources(project):
    project.settings["editor_plugins/enabled"] = ["res://addons/folkmind/plugin.cfg"]
    run = project.run("authoring.gd", "warnings")
    (missing,) = run["without a library"]
    assert "res://folkmind_library.tres" in missing
    assert run["clean"] == []
    assert run["faulty"] == [
        "One group has no id.",
        'The memory id "a" is used twice.',
        '"a" uses {slef}, which only an event can be given. The nearest is "self".',
        '"a" has no text.',
        '"a" has the attribute "taken_bye", which is not in the library.'
        ' The nearest is "taken_by".',
        '"a" has the value "two", which does not fit its value type.',
        "Agent Name begins or ends with a space.",
        "Eyes must be a Node2D or a Node3D.",
    ]
    assert run["texts"] == [
        *("{actor} stole {item}", "You!", "{value} took {subject}"),
        *("Lore", "{source} says: {text}"),
    ]
