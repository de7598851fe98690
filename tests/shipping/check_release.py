"""Tries a release zip as its users and their players would, with no Python within reach.

pytest does not collect this file by itself: `python dev.py release --check` runs it.
"""

import json
import os
import posixpath
import shutil
import ssl
import stat
import subprocess
import zipfile
from pathlib import Path
from statistics import median

import pytest
import trustme

import folkmind
from devtools.export_template import VARIABLES
from devtools.wine import windows_path
from folkmind.cli.bundling import layout
from folkmind.cli.godot_project import PLATFORM
from tests.godot.engine import PATIENT, Run, find_godot
from tests.llm.model_servers import ModelServer, Says
from tests.setup.private_home import private_home
from tests.shipping import mach_o

HERE = Path(__file__).parent
BUNDLES = "addons/folkmind/bin"
EXECUTABLE = f"{BUNDLES}/{PLATFORM}/{layout.executable(PLATFORM)}"
SECONDS = 280
SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://{name}.gd" id="1"]
[node name="Game" type="Node"]
script = ExtResource("1")
"""
GAME = """\
extends Node


func _ready() -> void:
	for memory in MemoryManager.search_memories("Mara", "lanterns"):
		print("recalled: ", memory.content)
	MemoryManager.add_memory("Mara", {"content": "Wren returned my lantern, 谢谢"})
	get_tree().quit()
"""
PRESET = """\
[preset.0]
name="Game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/release={template}
binary_format/architecture="x86_64"
application/modify_resources=false
debug/export_console_wrapper=0
"""


def bare_machine(folder):
    """The variables of one with nothing on PATH, and a locale that knows no Chinese."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
    offline = {"HF_HUB_OFFLINE": "1"}
    return kept | offline | private_home(folder / "玩家 one") | {"PATH": "", "LC_ALL": "C"}


@pytest.fixture
def variables(tmp_path):
    yield bare_machine(tmp_path)
    shutil.rmtree(tmp_path, ignore_errors=True)


def open_release(platform, variable="FOLKMIND_RELEASE"):
    if variable not in os.environ:
        pytest.skip("there is no zip with a model beside this one")
    archive = zipfile.ZipFile(os.environ[variable])
    if f"{BUNDLES}/{platform}/" not in archive.namelist():
        pytest.skip(f"this zip is not for {platform}")
    return archive


def unzip(project, platform=PLATFORM, variable="FOLKMIND_RELEASE"):
    """Python's zipfile, like Godot's asset installer, keeps neither permissions nor links."""
    with open_release(platform, variable) as archive:
        archive.extractall(project)
    return project


def finish(variables, *command):
    engine = Run([str(part) for part in command], variables, SECONDS)
    try:
        return engine.finish()
    finally:
        engine.close()


def run(variables, *command):
    return finish(variables, *command).output


def godot(variables, project, *arguments):
    return run(variables, find_godot(), "--headless", "--path", project, *arguments)


def patient_settings():
    return "".join(f"{name}={value}\n" for name, value in PATIENT.items())


class ExportedDemo:
    """The demo and the scenes of these tests, exported and then moved to a player's folder."""

    def __init__(self, folder, platform, release):
        if VARIABLES[platform] not in os.environ:
            pytest.skip(f"this computer cannot run a game for {platform}")
        self._variables = bare_machine(folder)
        self._wine = os.environ["FOLKMIND_WINE"] if platform != PLATFORM else None
        project = folder / "demo"
        untracked = shutil.ignore_patterns(".godot", "addons", "override.cfg", "*.import")
        shutil.copytree(HERE.parents[1] / "demo_project", project, ignore=untracked)
        unzip(project, platform, release)
        for script in (HERE / "scenes").glob("*.gd"):
            shutil.copy(script, project)
            (project / f"{script.stem}.tscn").write_text(SCENE.format(name=script.stem))
        decoy = folder / "developers-own-sidecar"
        decoy.write_text("#!/bin/sh\nexit 1\n")
        decoy.chmod(0o755)
        self._decoy = f"\n[folkmind]\nsidecar/executable={json.dumps(str(decoy))}\n"
        with (project / "project.godot").open("a") as settings:
            settings.write(self._decoy)
        template = json.dumps(os.environ[VARIABLES[platform]], ensure_ascii=False)
        title, name = {"linux": ("Linux", "game"), "windows": ("Windows Desktop", "game.exe")}[
            platform
        ]
        preset = PRESET.format(template=template, platform=title)
        (project / "export_presets.cfg").write_text(preset, encoding="utf-8")
        (folder / "exported").mkdir()
        godot(self._variables, project, "--import")
        log = godot(self._variables, project, "--export-release", "Game", f"../exported/{name}")
        assert "WARNING" not in log
        shutil.rmtree(project)
        self.folder = (folder / "exported").rename(folder / "My Games 我的 游戏")
        self._game = self.folder / name

    def play(self, scene="main"):
        # The bundle wins even if the developer's setting does reach a game.
        start = f'[application]\nrun/main_scene="res://{scene}.tscn"\n'
        (self.folder / "override.cfg").write_text(self._decoy + start)
        data = self.folder.with_name(f"存档 {scene}")
        variables = self._variables | {"FOLKMIND_DATA": str(data)}
        if not self._wine:
            return finish(variables, self._game, "--headless")
        # Wine's services start here, or they would keep the game's output open.
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run([self._wine, "cmd", "/c", "exit"], check=True, **quiet)
        variables["FOLKMIND_DATA"] = windows_path(data)
        return finish(variables, self._wine, self._game, "--headless")


@pytest.fixture(scope="module", params=["linux", "windows"])
def demo(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    yield ExportedDemo(folder, request.param, "FOLKMIND_RELEASE")
    shutil.rmtree(folder, ignore_errors=True)


@pytest.mark.parametrize("release", ["FOLKMIND_RELEASE", "FOLKMIND_SEMANTIC_RELEASE"])
@pytest.mark.parametrize("platform", layout.TARGETS)
def test_the_zip_holds_only_the_addon_with_its_notices_and_no_links(platform, release):
    with open_release(platform, release) as archive:
        files = [entry for entry in archive.infolist() if not entry.is_dir()]
        notices = archive.read(f"{BUNDLES}/{platform}/{layout.NOTICES}").decode()
    assert all(entry.filename.startswith("addons/folkmind/") for entry in files)
    assert not any(stat.S_ISLNK(entry.external_attr >> 16) for entry in files)
    assert max(len(entry.filename) for entry in files) < 160
    titles = ["folkmind", "Python", "OpenSSL", "libffi", "bzip2", "Expat", "numpy", "openai"]
    titles += ["Microsoft Visual C++ Runtime", "distlib"] if platform == "windows" else []
    titles += ["The model", "onnxruntime", "tokenizers"] if "SEMANTIC" in release else []
    assert [title for title in titles if f"=\n{title} " not in notices] == []
    for unwanted in ("pytest", "psycopg", "rattler", "readline", "sklearn"):
        assert not [entry.filename for entry in files if f"/{unwanted}" in entry.filename]


@pytest.mark.parametrize("release", ["FOLKMIND_RELEASE", "FOLKMIND_SEMANTIC_RELEASE"])
@pytest.mark.parametrize("target", layout.TARGETS["macos"], ids=lambda target: target.processor)
def test_the_macos_binaries_find_their_libraries_and_match_their_signatures(target, release):
    home = f"{BUNDLES}/macos/{target.folder}"
    with open_release("macos", release) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name.startswith(home)}
    binaries = {
        name: mach_o.read(content, target.processor)
        for name, content in files.items()
        if mach_o.is_binary(content)
    }
    python = f"{home}/{target.python}"
    assert python in binaries and len(binaries) > 50
    for name, binary in binaries.items():
        for library in binary.libraries:
            places = [library.replace("@rpath", path) for path in ["", *binary.search_paths]]
            paths = (place.replace("@loader_path", posixpath.dirname(name)) for place in places)
            is_found = any(posixpath.normpath(path) in files for path in paths)
            assert is_found or library.startswith(("/usr/lib/", "/System/")), (name, library)
    verdicts = [binary.is_signature_valid for binary in binaries.values()]
    print(f"{verdicts.count(True)} of {len(verdicts)} binaries are signed")
    # Only Apple's own processors refuse code that has no signature.
    assert set(verdicts) <= ({True} if target.processor == "arm64" else {True, None})
    if target.processor == "arm64":
        changed = files[python][:50_000] + b"changed!" + files[python][50_008:]
        assert mach_o.read(changed, "arm64").is_signature_valid is False


def test_unzipped_into_an_empty_project_and_enabled_it_remembers(tmp_path, variables):
    project = unzip(tmp_path / "my first 游戏")
    shutil.copytree(HERE / "enabler", project / "addons/enabler")
    (project / "project.godot").write_text(
        'config_version=5\n[editor_plugins]\nenabled=["res://addons/enabler/plugin.cfg"]\n'
    )
    assert "WARNING" not in godot(variables, project, "--editor")

    (project / "game.gd").write_text(GAME, encoding="utf-8")
    (project / "game.tscn").write_text(SCENE.format(name="game"))
    (project / "override.cfg").write_text(patient_settings())
    first, second = (godot(variables, project, "res://game.tscn") for _ in range(2))
    assert "WARNING" not in first + second
    assert "recalled" not in first
    assert "recalled: Wren returned my lantern, 谢谢" in second

    command = project / EXECUTABLE
    assert "my lantern, 谢谢" in run(variables, command, "inspect", project, "Mara")
    run(variables, command, "doctor", project)


def test_the_exported_demo_plays_through_with_its_own_bundle(demo):
    assert b"developers-own-sidecar" not in (demo.folder / "game.pck").read_bytes()
    for program in (*demo.folder.glob("folkmind/folkmind"), *demo.folder.rglob("folkmind-python")):
        assert os.access(program, os.X_OK)
        # As a download may leave it.
        program.chmod(0o644)
    story = demo.play().output
    assert "PLAYTHROUGH PASSED" in story
    assert "'s summary of" in story


def test_a_read_costs_the_same_within_half_with_its_signal_connected(demo):
    times = demo.play("reads")["microseconds"]
    assert len(times["plain"]) == len(times["connected"]) == 200
    plain, connected = median(times["plain"]), median(times["connected"])
    print(f"a search takes {plain:.0f} µs, and {connected:.0f} µs with its signal connected")
    assert max(plain, connected) <= 1.5 * min(plain, connected)


@pytest.mark.parametrize("platform", ["linux", "windows"])
def test_a_game_from_the_zip_with_a_model_searches_by_meaning(tmp_path, variables, platform):
    game = ExportedDemo(tmp_path, platform, "FOLKMIND_SEMANTIC_RELEASE")
    assert game.play("meaning")["found"] == "A wolf attacked the sheep"


class SecureModelServer(ModelServer):
    """It is the proxy to itself, since a sidecar ignores SSL_CERT_FILE for a local address."""

    authority = trustme.CA()

    def finish_request(self, request, address):
        with request.makefile("rb") as lines:
            while lines.readline().strip():
                pass
        request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.authority.issue_cert("model.test").configure_cert(context)
        with context.wrap_socket(request, server_side=True) as secure:
            super().finish_request(secure, address)

    def url(self, provider):
        return f"https://model.test{'/v1' if provider == 'openai' else ''}"


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_bundle_talks_to_a_model_over_https(tmp_path, variables, provider):
    executable = unzip(tmp_path) / EXECUTABLE
    SecureModelServer.authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    executable.chmod(0o755)
    serve = [executable, "serve", f"--data={tmp_path / 'data'}", f"--exit-with={os.getpid()}"]
    with (
        SecureModelServer() as model,
        subprocess.Popen(
            [*serve, *model.options(provider, "--model-mode=tools")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=variables
            | {"FOLKMIND_MODEL_KEY": "test-key", "SSL_CERT_FILE": str(tmp_path / "ca.pem")}
            | {"HTTPS_PROXY": f"http://127.0.0.1:{model.server_port}"},
        ) as sidecar,
    ):
        model.script.append(Says("Good evening."))
        address = json.loads(sidecar.stdout.readline())
        with folkmind.connect(address["url"], address["token"]) as world:
            reply = world.wait_for_reply(world.converse("Mara", "Wren", "Hello"))
    assert reply["text"] == "Good evening."
