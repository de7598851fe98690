"""`folkmind bundle` without the internet. test_real_bundle.py builds a real one."""

import hashlib
import io
import json
import re
import subprocess
import sys
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path

import platformdirs
import pytest

from devtools import release
from folkmind.cli.bundle import Extra, Platform, bundle
from folkmind.cli.bundling import (
    assembling,
    conda_packages,
    layout,
    notices,
    trial,
    trimming,
    wheels,
)
from folkmind.cli.godot_project import PLATFORM
from folkmind.own_command import own_command
from folkmind_protocol.errors import FolkmindError
from tests.godot.engine import ADDON
from tests.sidecars import run_command

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links or a shell")
(LINUX,) = layout.TARGETS["linux"]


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
    """Stands in for the downloads and the trial. Returns the steps that fail."""

    def assemble(targets, extras, model):
        platform = targets[0].platform
        if platform in failing:
            raise FolkmindError("unavailable", "No network.")
        files = {f"{target.folder}/{target.python}": b"" for target in targets}
        files[layout.executable(platform)] = platform.encode()
        return files | {layout.MANIFEST: json.dumps(extras).encode()}, ["libodd 1.0"]

    def try_out(*_):
        if "trial" in failing:
            raise FolkmindError("internal", "It is broken.")

    failing = set()
    monkeypatch.setattr(assembling, "assemble", assemble)
    monkeypatch.setattr(trial, "try_out", try_out)
    return failing


@contextmanager
def serving(files, cut=()):
    """A mirror on this computer. It drops the connection halfway through the files in `cut`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path in files else 404)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", len(files.get(self.path, b"")))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            content = files.get(self.path, b"")
            self.wfile.write(content[: len(content) // 2] if self.path in cut else content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """The files of a conda channel whose Python is a library and two links to it."""
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for name, target in {"lib/libz.so": "libz.so.1", "lib/libz.so.1": "libz.so.1.3"}.items():
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, target
            archive.addfile(link)
        library = tarfile.TarInfo("lib/libz.so.1.3")
        library.size = 4
        archive.addfile(library, io.BytesIO(b"zlib"))
    record = {"version": f"{layout.PYTHON_VERSION}.0", "build": "0", "build_number": 0}
    record |= {"subdir": "linux-64", "sha256": hashlib.sha256(packed.getvalue()).hexdigest()}
    records = {f"{name}-1-0.tar.bz2": record | {"name": name} for name in ("python", "libmpdec")}
    return {f"/linux-64/{name}": packed.getvalue() for name in records} | {
        "/linux-64/repodata.json": json.dumps({"packages": records}).encode(),
        "/noarch/repodata.json": b'{"packages": {}}',
    }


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


def test_a_wrong_platform_is_told_the_right_ones(game):
    command = own_command("bundle", str(game), "--platform=android")
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 2
    assert all(word in result.stderr for word in ("android", "windows", "linux", "macos", "all"))


def test_a_missing_tool_is_named_with_its_cure(game):
    code = "import sys; sys.modules['rattler'] = None; from folkmind.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", code, "bundle", game], capture_output=True)
    assert b"needs the package rattler" in result.stderr
    assert b'pip install ".[bundle]"' in result.stderr


def test_a_model_that_cannot_be_loaded_is_refused(game, builds):
    with pytest.raises(FolkmindError, match="no ONNX file"):
        bundle(game, embedding_model=str(game))


def test_a_bundle_replaces_the_last_and_is_hidden_from_godot(game, builds, capsys):
    place = game / "addons/folkmind/bin" / PLATFORM
    write(place / layout.MANIFEST)
    write(place / "stale")
    bundle(game, [Extra.LLM])
    beside = {path.name for path in place.parent.iterdir()}
    assert beside == {".gdignore", ".gitattributes", PLATFORM}
    assert not (place / "stale").exists()
    assert (place / layout.MANIFEST).read_text() == '["llm"]'
    assert "No licence text was found for: libodd 1.0" in capsys.readouterr().out


def test_each_platform_gets_its_place(game, tmp_path, builds):
    bundle(game, platform=Platform.ALL)
    bundle(output=tmp_path / "all", platform=Platform.ALL)
    bundle(output=tmp_path / "one", platform=Platform.WINDOWS)
    programs = {"windows/folkmind.exe": "windows", "linux/folkmind": "linux"}
    for folder in (game / "addons/folkmind/bin", tmp_path / "all"):
        assert tree(folder).items() >= (programs | {"macos/folkmind": "macos"}).items()
    assert tree(tmp_path / "one")["folkmind.exe"] == "windows"


@pytest.mark.parametrize("step", ["trial", "macos"])
def test_any_failure_leaves_every_last_bundle(tmp_path, builds, step):
    builds.add(step)
    for platform in layout.TARGETS:
        write(tmp_path / platform / layout.MANIFEST, "the last")
    before = tree(tmp_path)
    with pytest.raises(FolkmindError):
        bundle(output=tmp_path, platform=Platform.ALL)
    assert tree(tmp_path) == before


def test_links_become_copies_and_a_damaged_cache_is_fetched_again(channel, tmp_path, monkeypatch):
    with serving(channel) as url:
        monkeypatch.setenv("FOLKMIND_CONDA_CHANNEL", url)
        first = conda_packages.fetch_python(LINUX)
        next(tmp_path.glob("cache/bundles/*python*")).write_bytes(b"BZh")
        assert conda_packages.fetch_python(LINUX) == first
    names = ("lib/libz.so", "lib/libz.so.1", "lib/libz.so.1.3")
    assert first[0].files == dict.fromkeys(names, b"zlib")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("changed", "does not match its published hash"),
        ("cut", "Check your internet connection"),
        ("gone", "Check your internet connection"),
        ("offline", "Check your internet connection"),
        ("no python", "another version of Python"),
    ],
)
def test_a_bad_download_is_named_and_leaves_the_last_bundle(
    channel, tmp_path, monkeypatch, fault, cause
):
    python = "/linux-64/python-1-0.tar.bz2"
    if fault == "changed":
        channel[python] += b"\0"
    elif fault == "gone":
        del channel[python]
    elif fault == "no python":
        channel["/linux-64/repodata.json"] = channel["/noarch/repodata.json"]
    out = write(tmp_path / "out" / layout.MANIFEST, "the last").parents[1]
    with serving({}) as closed_url:
        pass
    with serving(channel, cut=[python] if fault == "cut" else []) as url:
        monkeypatch.setenv("FOLKMIND_CONDA_CHANNEL", closed_url if fault == "offline" else url)
        with pytest.raises(FolkmindError, match=cause):
            bundle(output=out, platform=Platform.LINUX)
    assert tree(out) == {layout.MANIFEST: "the last"}


def test_a_wheel_that_does_not_match_its_hash_is_refused(tmp_path, monkeypatch):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("odd-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: odd\nVersion: 1")
        archive.writestr("odd-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr("odd-1.dist-info/RECORD", "")
    name = "/odd-1-py3-none-any.whl"
    page = f'<a href="{name}#sha256={"0" * 64}">{name[1:]}</a>'.encode()
    monkeypatch.setattr(wheels, "requirements", lambda extras: ["odd"])
    monkeypatch.setenv("UV_NO_CACHE", "1")
    with serving({"/odd/": page, name: wheel.getvalue()}) as url:
        monkeypatch.setenv("UV_DEFAULT_INDEX", url)
        with pytest.raises(FolkmindError, match=r"(?i)hash mismatch"):
            wheels.install(LINUX, [], tmp_path)


def test_only_the_chosen_extras_are_required():
    plain, with_models = (" ".join(wheels.requirements(extras)) for extras in ([], ["llm"]))
    assert "numpy" in plain and "openai" not in plain
    assert "openai" in with_models and "extra" not in with_models and "pytest" not in with_models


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
        trial.try_out(executable, [])


def test_trimming_keeps_what_runs():
    kept = ["numpy/.dylibs/libblas.dylib", "pkg/license.py", "pkg/data.bin", "a.dist-info/METADATA"]
    dropped = ["numpy/_core/tests/test_a.py", "pkg/a.pyi", "a.dist-info/RECORD", "bin/tool"]
    assert list(trimming.used_package_files(dict.fromkeys(kept + dropped, b""))) == kept


def test_folkmind_uses_no_part_of_numpy_that_is_left_out():
    source = b"".join(assembling.own_files().values()).decode()
    used = {f"numpy/{name}/a.py": b"" for name in re.findall(r"\b(?:np|numpy)\.(\w+)", source)}
    assert "numpy/linalg/a.py" in used
    assert trimming.used_package_files(used) == used


def test_libraries_are_taken_only_if_a_binary_needs_them():
    offered = {"ssl.dll": b"MZ CRYPTO.dll\0", "crypto.dll": b"MZ", "tcl.dll": b"MZ tcl"}
    files = [b"MZ ssl.dll\0", b"a text about tcl.dll\0"]
    assert list(trimming.needed_libraries(offered, files)) == ["ssl.dll", "crypto.dll"]


def test_the_notices_give_each_text_once_and_name_a_part_that_has_none():
    first, second = (notices.Part(name, "MIT", (b"Permission is granted",)) for name in "AB")
    others = [notices.Part("SQLite", "blessing", ()), notices.Part("libodd", "", ())]
    text, unknown = notices.compose([first, second, first, *others])
    assert (text.count("Permission is granted"), text.count("stands under A")) == (1, 1)
    assert "public domain" in text
    assert unknown == ["libodd"]


@pytest.mark.parametrize(("flag", "choice"), [("--platform", "windows"), ("--extra", "llm")])
def test_a_wrong_choice_is_refused_in_plain_words(flag, choice):
    refusal = run_command("bundle", flag, "amiga").stderr
    assert f"'{flag}': 'amiga' is not one of {choice}," in refusal


def test_a_heading_gives_the_licence_of_what_is_shipped(tmp_path):
    certificates = conda_packages.CondaPackage("ca-certificates", "1", "ISC", {})
    assert notices.conda_part(certificates).licence == "MPL-2.0"
    info = tmp_path / "sums-1.dist-info"
    write(info / "METADATA", "Name: sums\nVersion: 1\nLicense: BSD-3-Clause\n")
    write(info / "RECORD", "sums-1.dist-info/LICENSE,,\n")
    carried = "Name: blas\nLicense: MIT\n\nName: quad\nFiles: quad.so\nLicense: LGPL-2.1\n"
    write(info / "LICENSE", carried)
    part = notices.wheel_part(metadata.Distribution.at(info))
    assert part.licence == "BSD-3-Clause; its quad: LGPL-2.1"


@pytest.mark.parametrize(("licence", "unknown"), [("BSD-3-Clause", ["A"]), ("GPL-2.0", [])])
def test_the_gpl_does_not_pass_for_the_text_of_another_licence(licence, unknown):
    part = notices.Part("A", licence, (b"  GNU GENERAL PUBLIC LICENSE\n Version 2",))
    assert notices.compose([part])[1] == unknown


def test_a_release_holds_the_addon_and_only_the_new_bundle(tmp_path):
    write(tmp_path / "addon/plugin.cfg")
    write(tmp_path / "addon/bin/windows/old.exe")
    write(tmp_path / "linux/folkmind")
    release.write_zip(tmp_path / "out/release.zip", tmp_path / "addon", [tmp_path / "linux"])
    with zipfile.ZipFile(tmp_path / "out/release.zip") as archive:
        files = {Path(entry.filename) for entry in archive.infolist() if not entry.is_dir()}
    names = ("plugin.cfg", "bin/.gdignore", "bin/.gitattributes", "bin/linux/folkmind")
    assert files == {Path("addons/folkmind", name) for name in names}
