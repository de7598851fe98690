import re

from tests.docs.tutorial_project import DOCS, TUTORIAL, write_library, write_scene

# Dialogic evaluates conditions and texts with an Expression, which has the autoloads as inputs.
PLAY_WITH_EXPRESSIONS = """extends "scenario.gd"
func play() -> void:
	var fact := {"subject": "key", "attribute": "place", "value": "chest"}
	MemoryManager.add_memory("Ivy", {"content": "It is there", "facts": [fact]})
	var results := []
	for call: String in given.calls:
		var expression := Expression.new()
		assert(expression.parse(call, ["Folkmind"]) == OK)
		results.append(expression.execute([get_node("/root/Folkmind")]))
		assert(not expression.has_execute_failed())
	report("results", results)
	await settle()
"""


def blocks_of(language, page=TUTORIAL):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_tutorial_prints_what_the_page_shows(project):
    (script,) = blocks_of("gdscript")
    lines = len([line for line in script.splitlines() if line.strip()])
    assert lines <= 15
    assert f"write {lines} lines of GDScript" in TUTORIAL
    deleted = re.search(r"Delete the line `(.*?)`", TUTORIAL)[1]
    write_library(project.folder)
    write_scene(project.folder)
    for text, shown in zip([script, script.replace(deleted, "")], blocks_of("text"), strict=True):
        # The game's time is fixed, so it ends after Tom's walk, however busy the machine is.
        ending = "\nfunc _enter_tree():\n\tawait get_tree().create_timer(4).timeout\n"
        ending += "\tawait MemoryManager.async.flush()\n\tget_tree().quit()\n"
        (project.folder / "node_2d.gd").write_text(text + ending, encoding="utf-8")
        run = project.run_editor("--no-header", "--fixed-fps", "30", "res://node_2d.tscn")
        assert run.output == shown


def test_the_guides_to_dialogue_plugins_work_through_expressions(project):
    page = (DOCS / "dialogue.md").read_text(encoding="utf-8")
    calls, dialogics = (
        re.findall(r"Folkmind\.\w+\(.*?\)(?: < 0)?", blocks_of(language, page)[0])
        for language in ("dialogue", "dtl")
    )
    assert calls == dialogics
    others = {
        'Folkmind.tell_lie("Wren", "Ivy", "theft", "Tom", "item=a = b")': None,
        'Folkmind.recount("Ivy", "theft")': "Tom stole a = b",
        'Folkmind.refute("Ivy", "theft")': None,
        'Folkmind.adjust_feeling("Ivy", "Wren", "trust", 5)': None,
        'Folkmind.feeling("Ivy", "Wren", "trust")': -25,
        'Folkmind.recall("Ivy", "dragons") + Folkmind.source("Ivy", "dragons")': "",
        'Folkmind.believes("Ivy", "key", "place", "chest")': True,
        'Folkmind.belief("Ivy", "key", "place") + Folkmind.belief("Tom", "key", "place")': "chest",
    }
    write_library(project.folder)
    project.settings["autoload/Folkmind"] = "*" + re.search(r"`(res://.*?)`", page)[1]
    (project.folder / "guide.gd").write_text(PLAY_WITH_EXPRESSIONS)
    run = project.run("guide.gd", "play", calls=calls + list(others))
    results = run["results"][: len(calls)]
    assert [result for result in results if isinstance(result, bool)] == [True, True]
    texts = [result for result in results if isinstance(result, str)]
    for text, line in zip(texts, blocks_of("text", page)[0].splitlines(), strict=True):
        assert text
        assert line.startswith(f"Mara: {text}")
    assert run["results"][len(calls) :] == list(others.values())
    assert "WARNING" not in run.output
