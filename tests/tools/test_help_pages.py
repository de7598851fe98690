"""The `##` comments, as the engine reads them for the editor's help pages."""

import re
from xml.etree import ElementTree

from tests.godot.engine import ADDON
from tests.tools.editors import add_plugin, virtual_screen

# What a game reaches besides the named classes.
REACHED = ['"addons/folkmind/generated/async_calls.gd"', '"addons/folkmind/compat/microverse.gd"']
CLASSES = {
    name
    for path in ADDON.rglob("*.gd")
    for name in re.findall(r"^class_name (\w+)", path.read_text("utf-8"), re.MULTILINE)
}


def test_the_help_page_of_every_class_opens_without_an_error(project):
    add_plugin(project, "help_driver")
    # A headless editor has no help pages for scripts.
    with virtual_screen(project) as window:
        arguments = ["--editor", "--rendering-driver", "dummy", *window]
        titles = project.run_editor(*arguments)["pages"]
    assert {"MemoryEntry", "FolkmindMemoryManager"} <= CLASSES <= titles.keys()
    assert all(title.endswith(page) for page, title in titles.items()), titles


def test_the_editor_knows_what_every_class_extends(imported_project):
    """Godot does not follow a relative path here, and the class's help page then logs an error."""
    known = (imported_project.folder / ".godot/global_script_class_cache.cfg").read_text("utf-8")
    bases = {name: base for base, name in re.findall(r'"base": &"(.*)",\n"class": &"(.*)"', known)}
    unknown = [name for name in CLASSES if not bases[name]]
    assert unknown == [], 'Write extends "res://addons/folkmind/..." in them, and in their bases.'


def test_every_public_member_of_every_public_class_has_help(project, tmp_path):
    pages = tmp_path / "pages"
    pages.mkdir()
    project.run_editor("--doctool", str(pages), "--gdscript-docs", "res://addons/folkmind")
    roots = [ElementTree.parse(path).getroot() for path in pages.rglob("*.xml")]
    classes = {root.get("name"): root for root in roots}
    public = [name for name in classes if not name.startswith('"')] + REACHED
    for name in public:
        if (base := classes[name].get("inherits")) in classes and base not in public:
            public.append(base)
    helped = {}
    for name in public:
        helped[name] = classes[name].findtext("brief_description").strip()
        for kind in ("method", "signal", "member", "constant"):
            for member in classes[name].iter(kind):
                # The values of an enum are explained together, in a comment that is not exported.
                if not (
                    member.get("name").startswith("_")
                    or (kind == "constant" and member.get("enum"))
                ):
                    helped[f"{name} {member.get('name')}"] = "".join(member.itertext()).strip()
    assert {"add_memory", "request_failed", "content"} <= {key.split()[-1] for key in helped}
    assert [member for member, text in helped.items() if not text] == []
