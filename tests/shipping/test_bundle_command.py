"""All of `folkmind bundle` but PyInstaller's slow part, which check_release.py covers."""

import json
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from devtools import release
from folkmind.cli.bundle import Extra, bundle
from folkmind.cli.bundling import building, contents, layout, notices, trial, trimming
from folkmind.own_command import own_command
from folkmind_protocol.errors import FolkmindError
from tests.godot.engine import ADDON

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links or a shell")


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def game(tmp_path):
    write(tmp_path / "my 游戏/addons/folkmind/plugin.cfg")
    return write(tmp_path / "my 游戏/project.godot").parent


@pytest.fixture
def builds(monkeypatch):
    """Stands in for PyInstaller, strip and the trial. Returns the kinds of bundle that fail."""

    def freeze(folder, left_out, identity):
        write(folder / "dist" / layout.EXECUTABLE, "whole")
        write(folder / "dist" / layout.LIBRARIES / "library")
        return folder / "dist", []

    def strip(libraries):
        write(libraries.parent / layout.EXECUTABLE, "stripped")

    def try_out(executable, *_):
        if executable.read_text() in broken:
            raise FolkmindError("internal", "It is broken.")

    broken = set()
    monkeypatch.setattr(building, "_freeze", freeze)
    monkeypatch.setattr(trimming, "strip_symbols", strip)
    monkeypatch.setattr(trial, "try_out", try_out)
    monkeypatch.setattr(contents, "sort_modules", lambda names: (set(), set()))
    monkeypatch.setattr(notices, "compose", lambda *_: ("notices", ["libodd.so"]))
    return broken


def test_the_command_names_a_folder_that_is_no_project(tmp_path):
    result = subprocess.run(own_command("bundle"), cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "holds no project.godot" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_project_without_the_addon_is_told_to_install_it(tmp_path):
    with pytest.raises(FolkmindError, match="install-addon"):
        bundle(write(tmp_path / "project.godot"))


@unix_only
def test_a_bundle_is_never_built_into_the_source_of_the_wheel(tmp_path):
    (write(tmp_path / "project.godot").parent / "addons").symlink_to(ADDON.parent)
    with pytest.raises(FolkmindError, match="wheels"):
        bundle(tmp_path)


def test_a_folder_with_other_things_in_it_is_left_alone(tmp_path):
    write(tmp_path / "thesis.txt", "three years")
    with pytest.raises(FolkmindError, match="not a bundle"):
        bundle(output=tmp_path)
    assert tree(tmp_path) == {"thesis.txt": "three years"}


def test_a_missing_extra_is_named_with_its_cure(game, monkeypatch):
    def distribution(name, find=metadata.distribution):
        return find("no-such-package" if name == "openai" else name)

    monkeypatch.setattr(metadata, "distribution", distribution)
    with pytest.raises(FolkmindError, match=r'openai.*pip install "\.\[bundle,llm\]"'):
        bundle(game, [Extra.LLM])


def test_a_bundle_replaces_the_last_and_is_hidden_from_godot(game, builds, capsys):
    place = game / "addons/folkmind/bin" / layout.PLATFORM
    write(place / layout.MANIFEST)
    write(place / "stale")
    bundle(game, [Extra.LLM])
    assert {path.name for path in place.parent.iterdir()} == {".gdignore", layout.PLATFORM}
    assert not (place / "stale").exists()
    assert (place / layout.EXECUTABLE).read_text() == "stripped"
    assert json.loads((place / layout.MANIFEST).read_text())["extras"] == ["llm"]
    assert (place / layout.NOTICES).read_text() == "notices"
    assert "No licence text was found for libodd.so" in capsys.readouterr().out


def test_a_stripped_bundle_that_fails_its_trial_gives_way_to_the_whole_one(tmp_path, builds):
    builds.add("stripped")
    bundle(output=tmp_path / "out")
    assert (tmp_path / "out" / layout.EXECUTABLE).read_text() == "whole"


def test_a_bundle_that_fails_its_trial_leaves_the_last_one(tmp_path, builds):
    builds.update({"stripped", "whole"})
    write(tmp_path / layout.MANIFEST, "the last")
    with pytest.raises(FolkmindError, match="broken"):
        bundle(output=tmp_path)
    assert tree(tmp_path) == {layout.MANIFEST: "the last"}


@unix_only
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo psycopg; echo numpy.linalg", r"It lacks numpy\.linalg\."),
        ('[ "$1" = serve ] && echo "no sqlite" >&2; exit 0', "no sqlite"),
    ],
)
def test_the_trial_quotes_why_a_bundle_does_not_work(tmp_path, script, cause):
    executable = write(tmp_path / "folkmind", f"#!/bin/sh\n{script}\n")
    executable.chmod(0o755)
    with pytest.raises(FolkmindError, match=cause):
        trial.try_out(executable, [], {"numpy"})


def test_what_is_merely_installed_is_left_out():
    wanted, left_out = contents.sort_modules(list(contents.required(["tokenizer"])))
    assert wanted >= {"folkmind", "numpy", "pydantic_core", "tokenizers"}
    assert left_out >= {"openai", "onnxruntime", "psycopg", "pytest", "readline"}
    assert not wanted & left_out


def test_modules_that_are_imported_by_name_are_collected():
    lazy = {
        "folkmind.cli.serve",
        "folkmind.features.archive.handlers",
        "folkmind.workers.highlights",
    }
    assert set(contents.own_modules()) >= lazy | {"folkmind_protocol.operations.blocks"}


@pytest.mark.skipif(sys.platform == "win32", reason="Python's licence covers them there")
def test_the_notices_hold_each_licence_and_name_a_library_that_has_none(tmp_path):
    packages = {"numpy": metadata.distribution("numpy")}
    text, unknown = notices.compose(packages, [write(tmp_path / "libodd.so")])
    for words in ("NumPy Developers", "PYTHON SOFTWARE FOUNDATION", "Bootloader Exception"):
        assert words in text
    assert unknown == ["libodd.so"]


@unix_only
def test_links_give_way_to_files_and_vendored_libraries_are_kept_once(tmp_path):
    links = {
        "libblas.so": "numpy.libs/libblas.so",
        "libomp.dylib": "numpy/.dylibs/libomp.dylib",
        "libplugin.so": "runtime/libplugin.so",
        "Python": "Python.framework/Versions/3.11/Python",
    }
    for name, target in links.items():
        write(tmp_path / target, name)
        (tmp_path / name).symlink_to(target)
    (tmp_path / "Python.framework/Versions/Current").symlink_to("3.11")
    (tmp_path / "Python.framework/Python").symlink_to("Versions/Current/Python")
    trimming.replace_links(tmp_path)
    kept = {name: name for name in links} | {"runtime/libplugin.so": "libplugin.so"}
    assert tree(tmp_path) == kept
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


def test_a_release_holds_the_addon_and_only_the_new_bundle(tmp_path):
    write(tmp_path / "addon/plugin.cfg")
    write(tmp_path / "addon/bin/windows/old.exe")
    write(tmp_path / "linux/folkmind")
    release.write_zip(tmp_path / "out/release.zip", tmp_path / "addon", tmp_path / "linux")
    with zipfile.ZipFile(tmp_path / "out/release.zip") as archive:
        files = {Path(entry.filename) for entry in archive.infolist() if not entry.is_dir()}
    names = ("plugin.cfg", "bin/.gdignore", "bin/linux/folkmind")
    assert files == {Path("addons/folkmind", name) for name in names}
