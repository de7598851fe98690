import hashlib
import io
import os
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from devtools.debian_package import debian_mirror
from devtools.godot import fetched_godot, installed_godot
from devtools.messages import SetupError
from devtools.official_release import RELEASE, OfficialRelease

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

LINUX = f"Godot_v{RELEASE}_linux.x86_64"


def engine_script(version):
    return f"#!/bin/sh\necho {version}.stable.official.abcdef\n"


def put_engine(path, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(engine_script(version))
    path.chmod(0o755)
    return path


class ReleaseServer(HTTPServer):
    """Serves one release on loopback, laid out as GitHub does."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ReleaseHandler)
        self.files = {}
        self.requests = []
        self.cuts_archives = False

    def publish(self, name=f"{LINUX}.zip", member=LINUX, version="4.6.3"):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(member, engine_script(version))
        self.files[name] = buffer.getvalue()
        sums = f"{'0' * 128}  other.zip\n{hashlib.sha512(buffer.getvalue()).hexdigest()}  {name}\n"
        self.files["SHA512-SUMS.txt"] = sums.encode()

    def source(self, machine=("Linux", "x86_64")):
        return OfficialRelease(f"http://127.0.0.1:{self.server_port}", machine)


class ReleaseHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path.removeprefix(f"/{RELEASE}/"))
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        cut = self.server.cuts_archives and self.path.endswith(".zip")
        self.wfile.write(body[: len(body) // 2] if cut else body)

    def log_message(self, *_):
        pass


class BrokenSource:
    title = "a broken source"
    folder_name = "broken"
    executable = "godot"

    def __init__(self, error):
        self.error = error

    def suits_this_machine(self):
        return True

    def unpack(self, staging, home):
        put_engine(staging / self.executable, "4.6.3")
        raise self.error


@pytest.fixture
def releases(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ReleaseServer() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_the_variable_wins_over_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(put_engine(tmp_path / "bin/godot", "4.6.3").parent))
    monkeypatch.setenv("GODOT", str(put_engine(tmp_path / "my engine", "4.4")))
    assert installed_godot() == tmp_path / "my engine"


def test_the_variable_may_name_a_macos_app(tmp_path, monkeypatch):
    inner = put_engine(tmp_path / "Godot.app/Contents/MacOS/Godot", "4.10")
    monkeypatch.setenv("GODOT", str(tmp_path / "Godot.app"))
    assert installed_godot() == inner


@pytest.mark.parametrize(("name", "cause"), [("absent", "no program"), ("old", "4.4 or newer")])
def test_a_wrong_variable_is_an_error_and_not_passed_over(tmp_path, monkeypatch, name, cause):
    put_engine(tmp_path / "old", "4.3")
    monkeypatch.setenv("PATH", str(put_engine(tmp_path / "bin/godot", "4.6.3").parent))
    monkeypatch.setenv("GODOT", str(tmp_path / name))
    with pytest.raises(SetupError, match=cause):
        installed_godot()


def test_godot_3_on_path_is_ignored_and_hides_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "a"), str(tmp_path / "b")]))
    put_engine(tmp_path / "a/godot", "3.5.2")
    assert installed_godot() is None
    newer = put_engine(tmp_path / "b/godot", "4.5")
    assert installed_godot() == newer


@pytest.mark.parametrize(
    ("machine", "archive", "member"),
    [
        (("Linux", "x86_64"), "linux.x86_64.zip", "{}_linux.x86_64"),
        (("Linux", "aarch64"), "linux.arm64.zip", "{}_linux.arm64"),
        (("Windows", "AMD64"), "win64.exe.zip", "{}_win64_console.exe"),
        (("Windows", "ARM64"), "windows_arm64.exe.zip", "{}_windows_arm64_console.exe"),
        (("Darwin", "arm64"), "macos.universal.zip", "Godot.app/Contents/MacOS/Godot"),
    ],
)
def test_each_platform_downloads_its_build_once(releases, tmp_path, machine, archive, member):
    stem = f"Godot_v{RELEASE}"
    releases.publish(f"{stem}_{archive}", member.format(stem))
    godot = fetched_godot([releases.source(machine)], tmp_path)
    assert godot == tmp_path / RELEASE / member.format(stem)

    releases.requests.clear()
    assert fetched_godot([releases.source(machine)], tmp_path) == godot
    assert releases.requests == []


def test_a_download_that_differs_from_its_checksum_is_refused(releases, tmp_path):
    releases.publish()
    sums = releases.files["SHA512-SUMS.txt"]
    releases.publish(version="4.6.4")
    releases.files["SHA512-SUMS.txt"] = sums
    with pytest.raises(SetupError, match="published checksum"):
        fetched_godot([releases.source()], tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_cut_download_leaves_nothing_and_the_next_run_succeeds(releases, tmp_path):
    releases.publish()
    releases.cuts_archives = True
    with pytest.raises(SetupError):
        fetched_godot([releases.source()], tmp_path)
    assert list(tmp_path.iterdir()) == []

    releases.cuts_archives = False
    assert fetched_godot([releases.source()], tmp_path).is_file()


def test_ctrl_c_during_unpacking_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        fetched_godot([BrokenSource(KeyboardInterrupt())], tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_cache_is_replaced_and_old_leftovers_are_swept(releases, tmp_path):
    releases.publish()
    put_engine(tmp_path / RELEASE / LINUX, "4.6.3").write_bytes(b"")
    (tmp_path / "partial-running").mkdir()
    (tmp_path / "partial-killed").mkdir()
    os.utime(tmp_path / "partial-killed", (0, 0))
    assert fetched_godot([releases.source()], tmp_path).read_text() == engine_script("4.6.3")
    assert {entry.name for entry in tmp_path.iterdir()} == {RELEASE, "partial-running"}


def test_a_failed_source_gives_way_to_the_next(releases, tmp_path):
    releases.publish()
    sources = [BrokenSource(SetupError("no mirror")), releases.source()]
    assert fetched_godot(sources, tmp_path) == tmp_path / RELEASE / LINUX


def test_with_no_source_left_the_error_gives_each_cause_and_the_cure(releases, tmp_path):
    sources = [BrokenSource(SetupError("no mirror")), releases.source()]
    with pytest.raises(SetupError, match=r"(?s)no mirror.*404.*set the variable GODOT"):
        fetched_godot(sources, tmp_path)


def test_a_platform_without_a_build_downloads_nothing(releases, tmp_path):
    with pytest.raises(SetupError, match="set the variable GODOT"):
        fetched_godot([releases.source(("FreeBSD", "amd64"))], tmp_path)
    assert releases.requests == []


def test_the_mirror_is_debians_main_archive_among_apts_repositories():
    others = (
        "https://vendor.example/linux/debian/ stable\n"
        "http://mirror.example/debian-security/ main\n"
        "http://mirror.example/ubuntu/ main\n"
    )
    mirror = "http://mirror.example/debian/"
    assert debian_mirror(f"{others}{mirror} main\n") == mirror
    with pytest.raises(SetupError, match="Debian mirror"):
        debian_mirror(others)
