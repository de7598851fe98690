"""The real editor exports for each platform. The templates and the bundles are stand-ins."""

import json
import os
import shutil
import struct
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from folkmind.cli.bundling import layout
from folkmind_protocol import VERSION
from tests.godot.engine import SCRIPTS, Project

ELF = b"\x7fELF" + bytes(14) + struct.pack("<H", 0x3E) + bytes(64)
PE = b"MZ" + bytes(58) + struct.pack("<I", 64) + b"PE\0\0" + struct.pack("<H", 0x8664) + bytes(64)
LIBRARY = "_internal/numpy/core.so"
PRIVATE = {
    "folkmind/sidecar/executable": "/home/private-name/venv/bin/folkmind",
    "folkmind/sidecar/token": "private-token",
}
SERVER = {"folkmind/sidecar/url": "wss://example.invalid", "folkmind/sidecar/token": "for-players"}


def write(path, content=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return str(path)


def stand_in_bundles(folder, platforms, **changes):
    write(folder / ".gdignore")
    manifest = {"version": VERSION, "architecture": "x86_64", "extras": ["semantic"]} | changes
    for platform in platforms:
        write(folder / platform / ("folkmind.exe" if platform == "windows" else "folkmind"), ELF)
        write(folder / platform / LIBRARY, platform.encode())
        write(folder / platform / layout.NOTICES)
        write(folder / platform / layout.MANIFEST, json.dumps(manifest).encode())
    return str(folder)


def stand_in_templates(folder):
    linux, windows = write(folder / "linux", ELF), write(folder / "windows.exe", PE)
    with zipfile.ZipFile(folder / "macos.zip", "w") as app:
        for processor in ("x86_64", "universal"):
            app.writestr(f"macos_template.app/Contents/MacOS/godot_macos_release.{processor}", "#!")
    options = {
        "LinuxBSD": (linux, {}),
        "Windows": (windows, {"application/modify_resources": False}),
        "MacOS": (str(folder / "macos.zip"), {"codesign/codesign": 0}),
        "Web": ("", {}),
    }
    return {
        platform: {"custom_template/release": path, "binary_format/architecture": "x86_64"} | more
        for platform, (path, more) in options.items()
    }


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """By title: the folder that each export filled, its messages, and the settings after it."""
    root = tmp_path_factory.mktemp("exports")
    project = Project(root)
    for script in SCRIPTS.glob("*.gd"):
        (project.folder / script.name).unlink()
    shutil.copytree(Path(__file__).with_name("exporter"), project.folder / "addons/exporter")
    plugins = [f"res://addons/{name}/plugin.cfg" for name in ("folkmind", "exporter")]
    project.settings["editor_plugins/enabled"] = plugins
    templates = stand_in_templates(root / "templates")
    good = stand_in_bundles(root / "good", ["linux", "windows", "macos"])
    other = stand_in_bundles(root / "other", ["windows"])
    unfit = stand_in_bundles(root / "unfit", ["linux"], version="0.0.1", architecture="arm64")
    both = stand_in_bundles(
        root / "both", ["macos"], architecture="universal", embedding_model="maker/model"
    )
    for processor in ("arm64", "x86_64"):
        write(root / "both/macos/_internal" / processor / "bin/folkmind-python")
    write(project.folder / "model/onnx/model.onnx", b"weights")
    models = {
        "folkmind/sidecar/embedding_model": "res://model",
        "folkmind/sidecar/tokenizer": write(root / "private-name/words.json", b"{}"),
    }
    wants_more = {"folkmind/model/name": "any", "folkmind/sidecar/tokenizer": "res://gone.json"}
    web_only = {f"{name}.web": value for name, value in SERVER.items()}
    jobs = {
        "linux": ("LinuxBSD", "game.x86_64", good, PRIVATE | web_only),
        "zipped": ("LinuxBSD", "game.zip", good, {}),
        "windows": ("Windows", "game.exe", good, {}),
        "macos": ("MacOS", "game.app", good, {}),
        "intel": ("MacOS", "game.app", both, {"folkmind/sidecar/embedding_model": "maker/model"}),
        "universal": ("MacOS", "game.app", both, {}),
        "models": ("LinuxBSD", "game.x86_64", good, models),
        "absent": ("LinuxBSD", "game.x86_64", other, {}),
        "unfit": ("LinuxBSD", "game.x86_64", unfit, wants_more),
        "server": ("LinuxBSD", "game.x86_64", other, SERVER),
        "later": ("LinuxBSD", "game.x86_64", other, {"folkmind/sidecar/autostart": False}),
        "pack": ("LinuxBSD", "game.pck", other, {}),
        "web": ("Web", "game.pck", other, PRIVATE | web_only),
    }
    folders = {title: root / f"{title} 导出" for title in jobs}
    listed = {}
    for title, (platform, name, bundles, settings) in jobs.items():
        folders[title].mkdir()
        listed[title] = {"platform": platform, "options": templates[platform], "bin": bundles}
        listed[title] |= {"path": (folders[title] / name).as_posix(), "settings": settings}
    listed["universal"]["options"] = templates["MacOS"] | {
        "binary_format/architecture": "universal"
    }
    for earlier in (layout.MANIFEST, "_internal/old/stale.so", "players.txt"):
        write(folders["linux"] / "folkmind" / earlier)
    (project.folder / "exports.txt").write_text(json.dumps(listed))
    run = project.run_editor("--editor")
    assert {title: run[title]["error"] for title in jobs} == dict.fromkeys(jobs, 0), run.output
    return {title: SimpleNamespace(folder=folders[title], **run[title]) for title in jobs}


def pack(export):
    return (export.folder / "game.pck").read_bytes()


@pytest.mark.parametrize(
    ("platform", "executable"),
    [
        ("linux", "folkmind/folkmind"),
        ("windows", "folkmind/folkmind.exe"),
        ("macos", "game.app/Contents/Resources/folkmind/folkmind"),
    ],
)
def test_each_platform_gets_its_own_bundle(exports, platform, executable):
    shipped = exports[platform].folder / executable
    assert (shipped.parent / LIBRARY).read_text() == platform
    assert (shipped.parent / layout.NOTICES).is_file()
    assert os.access(shipped, os.X_OK)
    assert exports[platform].messages == []


@pytest.mark.parametrize(
    ("title", "processors"), [("intel", ["x86_64"]), ("universal", ["arm64", "x86_64"])]
)
def test_a_mac_game_gets_the_python_of_each_of_its_processors(exports, title, processors):
    pythons = sorted(exports[title].folder.rglob("folkmind-python"))
    assert [python.parents[1].name for python in pythons] == processors
    assert all(os.access(python, os.X_OK) for python in pythons)
    assert exports[title].messages == []


def test_players_do_not_download_a_model_that_the_bundle_holds(exports):
    (packed,) = exports["intel"].folder.rglob("*.pck")
    assert b"maker/model" not in packed.read_bytes()


def test_an_export_to_a_zip_holds_a_runnable_bundle(exports):
    with zipfile.ZipFile(exports["zipped"].folder / "game.zip") as archive:
        assert archive.read(f"folkmind/{LIBRARY}") == b"linux"
        mode = archive.getinfo("folkmind/folkmind").external_attr >> 16
    assert mode & 0o100 or sys.platform == "win32"


def test_exporting_again_removes_only_the_earlier_bundles_libraries(exports):
    assert not (exports["linux"].folder / "folkmind/_internal/old").exists()
    assert (exports["linux"].folder / "folkmind/players.txt").exists()


def test_the_pack_holds_the_addon_without_its_editor_tools_or_bundles(exports):
    packed = pack(exports["linux"])
    assert b"addons/folkmind/connection/sidecar_finder.gdc" in packed
    for name in (b"export_plugin.gdc", b"addons/folkmind/plugin.gdc", b"addons/folkmind/bin"):
        assert name not in packed


def test_the_developers_path_and_unused_tokens_stay_in_the_editor(exports):
    assert b"private-" not in pack(exports["linux"]) + pack(exports["web"])
    assert b"for-players" not in pack(exports["linux"])
    assert exports["linux"].settings.items() >= PRIVATE.items()


def test_local_models_are_shipped_beside_the_sidecar(exports):
    shipped = exports["models"].folder / "folkmind"
    assert (shipped / "embedding_model/onnx/model.onnx").read_text() == "weights"
    assert (shipped / "tokenizer/words.json").is_file()
    assert b"res://folkmind/tokenizer/words.json" in pack(exports["models"])
    assert b"private-" not in pack(exports["models"])
    assert exports["models"].messages == []


def test_a_missing_bundle_is_named_with_its_cure(exports):
    (warning,) = exports["absent"].messages
    assert "addons/folkmind/bin/linux" in warning
    assert "folkmind bundle --platform linux" in warning
    assert not (exports["absent"].folder / "folkmind").exists()


def test_a_bundle_that_does_not_suit_the_game_is_warned_of(exports):
    causes = ["version 0.0.1", "bundle for arm64", "--extra llm", "res://gone.json"]
    for cause, warning in zip(causes, exports["unfit"].messages, strict=True):
        assert cause in warning


@pytest.mark.parametrize("title", ["server", "web"])
def test_a_game_with_a_server_needs_no_bundle_and_keeps_its_token(exports, title):
    (note,) = exports[title].messages
    assert "any player can read it" in note
    assert b"for-players" in pack(exports[title])


def test_a_pack_alone_needs_no_bundle_nor_does_a_game_that_starts_no_sidecar(exports):
    assert exports["pack"].messages == exports["later"].messages == []
