"""Writes the library and the scene that the tutorial's tables describe, as the editor would."""

import json
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text(encoding="utf-8")
KNOWLEDGE = ["Any", "Seen", "Heard"]
NODES = {
    "FolkmindEventSource2D": ("Node2D", "event_source_2d"),
    "FolkmindCharacter": ("Node", "character"),
    "FolkmindGossip": ("Node", "gossip"),
}


def rows_under(heading):
    table = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", TUTORIAL, re.MULTILINE)[1]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in table.splitlines()]


def _script(folder, name):
    return (
        f'[ext_resource type="Script" path="res://addons/folkmind/{folder}/{name}.gd" id="{name}"]'
    )


def write_library(folder):
    event, lines = dict(rows_under("Event")), rows_under("Text . Knowledge")
    axis, change = event["Effects"].split("`, `")
    text = ['[gd_resource type="Resource" format=3]']
    text += [_script("resources", name) for name in ("library", "event", "line")]
    for index, (said, knowledge, listener) in enumerate(lines):
        text += [f'[sub_resource type="Resource" id="line{index}"]', 'script = ExtResource("line")']
        text += [f"text = {json.dumps(said)}", f"knowledge = {KNOWLEDGE.index(knowledge)}"]
        text += [f'listener = "{listener}"']
    listed = ", ".join(f'SubResource("line{index}")' for index in range(len(lines)))
    text += [
        '[sub_resource type="Resource" id="theft"]\nscript = ExtResource("event")',
        f"id = {json.dumps(event['ID'])}\ntext = {json.dumps(event['Text'])}",
        f'effects = Dictionary[String, float]({{"{axis}": {float(change)}}})',
        f'lines = Array[ExtResource("line")]([{listed}])',
        '[resource]\nscript = ExtResource("library")',
        'events = Array[ExtResource("event")]([SubResource("theft")])\n',
    ]
    name = re.search(r"save it as `(.*?)`", TUTORIAL)[1]
    (folder / name).write_text("\n".join(text), encoding="utf-8")


def write_scene(folder):
    text = ["[gd_scene format=3]", '[ext_resource type="Script" path="res://node_2d.gd" id="own"]']
    text += [_script("nodes", name) for _, name in NODES.values()]
    text += ['[node name="Node2D" type="Node2D"]', 'script = ExtResource("own")']
    for path, kind, setting in rows_under("Node"):
        parent, _, name = path.rpartition("/")
        base, script = NODES.get(kind, (kind, ""))
        text.append(f'[node name="{name}" type="{base}" parent="{parent or "."}"]')
        if script:
            text.append(f'script = ExtResource("{script}")')
        if setting:
            label, value = setting.split(" `")
            value = f"Vector2({value})" if "," in value else value
            text.append(f"{label.lower().replace(' ', '_')} = {value}")
    (folder / "node_2d.tscn").write_text("\n".join(text) + "\n", encoding="utf-8")
