import sys
import sysconfig
from pathlib import Path

import pytest

from folkmind.cli.addon import install_addon
from folkmind_protocol.errors import FolkmindError

ADDON = Path(__file__).parents[2] / "godot_addon/addons/folkmind"
COMMAND = Path(
    sysconfig.get_path("scripts"), "folkmind.exe" if sys.platform == "win32" else "folkmind"
)
AUTOLOAD = 'MemoryManager="*res://addons/folkmind/memory_manager.gd"\n'
PLUGIN = '"res://addons/folkmind/plugin.cfg"'
SIDECAR = f'sidecar/executable="{COMMAND.resolve().as_posix()}"\n'

LIVED_IN = """\
; A comment with a " and a [
config_version=5

[application]

config/name="村 \\"Hollow\\""
config/description="Text that looks like settings:
[autoload]
MemoryManager=\\"*res://decoy.gd\\"
; and a backslash \\\\"

[autoload]

Quests="*res://quests.gd"

[editor_plugins]

enabled=PackedStringArray("res://addons/a (1)/plugin.cfg") ; in use

[folkmind]

sidecar/executable="C:/old/folkmind.exe"
world="valley"

[input]

jump={
"deadzone": 0.5,
"events": [
[1]
]
}
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project.godot").write_bytes(b"config_version=5\n")
    return tmp_path


def settings_after_install(project, text):
    (project / "project.godot").write_bytes(text.encode())
    install_addon(project)
    return (project / "project.godot").read_bytes().decode()


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_bare_project_gets_the_autoload_the_plugin_and_the_sidecar(project, ending):
    assert settings_after_install(project, f"config_version=5{ending}") == (
        f"config_version=5\n\n[editor_plugins]\n\nenabled=PackedStringArray({PLUGIN})\n"
        f"\n[autoload]\n\n{AUTOLOAD}\n[folkmind]\n\n{SIDECAR}"
    )
    assert files_in(project / "addons/folkmind") == files_in(ADDON)


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_every_other_byte_is_kept_and_a_second_run_changes_nothing(project, mark, newline):
    expected = (
        LIVED_IN.replace("Quests=", f"{AUTOLOAD}Quests=")
        .replace('plugin.cfg")', f'plugin.cfg", {PLUGIN})')
        .replace('sidecar/executable="C:/old/folkmind.exe"\n', SIDECAR)
    )
    once = settings_after_install(project, mark + LIVED_IN.replace("\n", newline))
    assert once == mark + expected.replace("\n", newline)
    assert settings_after_install(project, once) == once


def test_the_projects_own_memory_manager_is_kept_and_reported(project, capsys):
    own = '[autoload]\nMemoryManager="*res://mine.gd"\n'
    settings = settings_after_install(project, own)
    assert settings.startswith(own)
    assert AUTOLOAD not in settings
    assert "its own autoload named MemoryManager" in capsys.readouterr().out


def test_our_autoload_is_recognised_by_its_uid(project, capsys):
    uid = (ADDON / "memory_manager.gd.uid").read_text().strip()
    assert AUTOLOAD not in settings_after_install(project, f'[autoload]\nMemoryManager="*{uid}"\n')
    assert "its own autoload" not in capsys.readouterr().out


def test_an_older_copy_is_replaced_but_its_bundle_and_other_addons_stay(project):
    kept = {"folkmind/bin/linux/folkmind": b"bundle", "other/plugin.cfg": b"other"}
    stale = {"folkmind/plugin.cfg": b"old", "folkmind/gone.gd": b"", "folkmind/gone/a.gd": b""}
    for name, content in (kept | stale).items():
        (project / "addons" / name).parent.mkdir(parents=True, exist_ok=True)
        (project / "addons" / name).write_bytes(content)
    install_addon(project / "project.godot")
    fresh = {f"folkmind/{name}": content for name, content in files_in(ADDON).items()}
    assert files_in(project / "addons") == fresh | kept


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_files_behind_a_linked_addon_folder_are_left_alone(project):
    (project / "fork").mkdir()
    (project / "fork/work.gd").write_bytes(b"unsaved elsewhere")
    (project / "addons").mkdir()
    (project / "addons/folkmind").symlink_to(project / "fork")
    install_addon(project)
    assert files_in(project / "fork") == {"work.gd": b"unsaved elsewhere"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (None, "is not a Godot project"),
        ("config_version=4\n", "Godot 3"),
        ('config_version=5\n[application]\nconfig/name="cut\n', "Line 3 of project.godot"),
        ("[input]\njump={\n", "Line 2 of project.godot"),
    ],
)
def test_an_unusable_project_is_refused_and_left_untouched(tmp_path, settings, cause):
    if settings is not None:
        (tmp_path / "project.godot").write_text(settings)
    before = files_in(tmp_path)
    with pytest.raises(FolkmindError, match=cause):
        install_addon(tmp_path)
    assert files_in(tmp_path) == before
