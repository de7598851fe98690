"""Builds this computer's bundle from the real downloads. The command's own trial runs it."""

import os
import shutil
import subprocess
import sys

import pytest

from folkmind.cli.bundling import layout
from folkmind.cli.godot_project import PLATFORM
from folkmind.own_command import own_command
from folkmind_protocol import VERSION

(TARGET,) = filter(layout.runs_here, layout.targets_for(None)[0])
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="about the shell's launcher")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle") / "my 游戏 $HOME"
    result = subprocess.run(
        own_command("bundle", f"--output={folder}"), capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, result.stderr
    assert "Trying it." in result.stdout
    assert "No licence text" not in result.stdout
    yield folder
    shutil.rmtree(folder)


def output_of(*command, **variables):
    bare = {"PATH": "", "LC_ALL": "C", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    return subprocess.check_output(command, env=bare | variables, encoding="utf-8").strip()


def test_it_is_small_and_has_short_paths_and_no_links(built):
    assert layout.megabytes(built if PLATFORM != "macos" else built / TARGET.folder) <= 90
    paths = list(built.rglob("*"))
    # Windows allows 260 characters, and the project's own folder takes its share.
    assert max(len(str(path.relative_to(built))) for path in paths) < 130
    assert not any(path.is_symlink() or "readline" in path.name for path in paths)


def test_the_notices_name_what_came_with_python(built):
    text = (built / layout.NOTICES).read_text(encoding="utf-8")
    for title in ("folkmind", "Python", "OpenSSL", "libffi", "bzip2", "Expat", "SQLite", "numpy"):
        assert f"=\n{title} " in text
    for words in ("PYTHON SOFTWARE FOUNDATION", "Apache License", "Julian R Seward"):
        assert words in text
    assert "libuuid" not in text
    assert not [path for path in built.rglob("*uuid*") if path.suffix != ".pyc"]
    assert ("certificates" in text) == (built / layout.CERTIFICATES).exists()


def test_it_ignores_another_python_and_shows_its_help(built, tmp_path):
    (tmp_path / "typer.py").write_text("raise SystemExit('the wrong one')")
    other = dict.fromkeys(("PYTHONPATH", "PYTHONHOME"), str(tmp_path))
    assert "--platform" in output_of(
        built / layout.executable(PLATFORM), "bundle", "--help", **other
    )


@unix_only
def test_it_runs_through_a_link_and_without_its_pythons_permission(built, tmp_path):
    (built / TARGET.folder / TARGET.python).chmod(0o644)
    (tmp_path / "link").symlink_to(built / "folkmind")
    assert output_of(tmp_path / "link", "--version") == VERSION


@unix_only
@pytest.mark.parametrize("system", ["", "entry._SYSTEM_CERTIFICATES = ()"])
def test_it_finds_certificates_also_on_a_system_that_has_none(built, system):
    code = f"""
import pathlib, ssl, sys, {layout.ENTRY_MODULE} as entry
{system}
entry._point_to_certificates(pathlib.Path(sys.argv[1]))
print(len(ssl.create_default_context().get_ca_certs()))
"""
    python = built / TARGET.folder / TARGET.python
    python.chmod(0o755)
    assert int(output_of(python, "-X", "utf8", "-c", code, built / layout.LIBRARIES)) > 50
