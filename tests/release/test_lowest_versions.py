"""Folkmind does its main jobs with the lowest versions that pyproject.toml allows."""

import json
import os
import platform
import subprocess
import sys
import tomllib
from typing import get_args
from urllib.request import urlopen

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

import folkmind
from folkmind_protocol.settings import Language
from tests import sidecars
from tests.importing.making import card, picture, xlsx
from tests.prompt.letter_tokenizer import write_letter_tokenizer
from tests.release.playthrough import STEPS, calls_of, check, model_variables
from tests.release.releases import CHECKOUT, run_python
from tests.release.surface import python_facts
from tests.sidecars import TOKEN, Sidecar, refused, run_command, settle

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = sorted(PROJECT["optional-dependencies"].keys() - {"bench", "dev"})
MODEL = "Xenova/all-MiniLM-L6-v2"


def uv(*arguments):
    command = [sys.executable, "-m", "uv", *map(str, arguments)]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def python():
    # Kept between runs, since compiling and deleting it take longer than the tests.
    folder = CHECKOUT / ".venv" / "lowest-versions"
    uv("venv", "--allow-existing", f"--python={sys.executable}", folder)
    lowest = ["--resolution=lowest-direct", "--only-binary=:all:", "--requirements=pyproject.toml"]
    extras = [f"--extra={name}" for name in EXTRAS]
    # With --upgrade, what an earlier run installed has no say in the choice.
    uv("pip", "install", f"--python={folder}", "--upgrade", "--exact", *lowest, *extras)
    uv("pip", "install", f"--python={folder}", "--no-deps", "--editable", CHECKOUT)
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


@pytest.fixture(autouse=True)
def commands_use_the_lowest_versions(python, monkeypatch):
    monkeypatch.setattr(sidecars, "own_command", lambda *rest: [python, "-m", "folkmind", *rest])
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def output_of(*arguments, **variables):
    result = run_command(*arguments, env=os.environ | variables)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.skipif(
    (sys.version_info[:2], sys.platform, platform.machine()) != ((3, 11), "linux", "x86_64"),
    reason="Elsewhere the lowest version that has a wheel may be a later one",
)
def test_each_declared_floor_is_the_version_that_is_tested(python):
    listed = json.loads(uv("pip", "list", "--format=json", f"--python={python}"))
    installed = {canonicalize_name(each["name"]): Version(each["version"]) for each in listed}
    extras = [line for name in EXTRAS for line in PROJECT["optional-dependencies"][name]]
    untested = {}
    for requirement in map(Requirement, PROJECT["dependencies"] + extras):
        (floor,) = [Version(s.version) for s in requirement.specifier if s.operator == ">="]
        if (version := installed[canonicalize_name(requirement.name)]) != floor:
            untested[str(requirement)] = str(version)
    assert untested == {}


@pytest.mark.parametrize(("style", "provider"), [("blocking", "openai"), ("async", "anthropic")])
def test_a_game_is_played(python, style, provider, tmp_path):
    calls = tmp_path / "calls.json"
    calls.write_text(json.dumps(calls_of(STEPS)))
    with model_variables(provider) as model, Sidecar(tmp_path / "data", env=model) as sidecar:
        arguments = (CHECKOUT, style, sidecar.url, TOKEN, calls)
        check(*json.loads(run_python(CHECKOUT, "play.py", *arguments, python=python)))


def test_every_command_shows_its_help():
    facts = [fact.partition(" requires ") for fact in python_facts(CHECKOUT)]
    commands = [path.split()[2:] for path, found, _ in facts if found and path[:8] == "command "]
    assert [] in commands and ["serve"] in commands
    for command in commands:
        assert "Usage:" in output_of(*command, "--help")


def test_a_sheet_is_imported_and_the_world_is_checked_and_moved(tmp_path):
    sheet, first, second = tmp_path / "cast.csv", tmp_path / "first", tmp_path / "second"
    rows = "agent;content;timestamp\r\nМара;Я выросла на мельнице у реки;25 March 2024\r\n"
    sheet.write_bytes(rows.encode("cp1251"))
    output_of("import", sheet, f"--data={first}")
    output_of("check", f"--data={first}")
    output_of("export", tmp_path / "world.json", f"--data={first}")
    output_of("import", tmp_path / "world.json", f"--data={second}")
    assert "мельнице" in output_of("inspect", second, "Мара", COLUMNS="200")


def test_a_card_and_a_workbook_are_imported(tmp_path):
    (tmp_path / "Mara.png").write_bytes(picture(chara=card()))
    (tmp_path / "cast.xlsx").write_bytes(xlsx({"Cast": [["name", "bio"], ["Tom", "A miller."]]}))
    assert "Defined 2 personas" in output_of("import", tmp_path, f"--data={tmp_path / 'data'}")


def test_the_addon_is_installed_and_examined(tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    output_of("install-addon", tmp_path)
    assert (tmp_path / "addons/folkmind/plugin.cfg").is_file()
    home = dict.fromkeys(("HOME", "APPDATA", "XDG_DATA_HOME"), str(tmp_path / "home"))
    assert folkmind.__version__ in output_of("doctor", tmp_path, **home)


def test_every_language_is_searched(sidecar):
    with sidecar.connect() as world:
        world.add_memory("Mara", {"id": "lantern", "content": "lantern"})
        for language in get_args(Language):
            world.configure_world({"language": language})
            assert world.search_memories("Mara", "lantern")[0].id == "lantern"


def test_a_hosted_sidecar_takes_tokens_and_keeps_slots_in_postgres(database, tmp_path):
    secret = {"FOLKMIND_SECRET": output_of("token", "--new-secret").strip()}
    token = output_of("token", "player-7", **secret).strip()
    config = tmp_path / "folkmind.toml"
    config.write_text(f'database = {json.dumps(database)}\nmetrics_port = 0\nlog_format = "json"')
    with Sidecar(tmp_path / "data", f"--config={config}", env=secret) as sidecar:
        with refused("unauthorized"):
            folkmind.connect(sidecar.url, token, "player-8")
        with folkmind.connect(sidecar.url, token, "player-7") as world:
            world.add_memory("Mara", {"id": "rain", "content": "It rained"})
            world.save_slot("day 1")
            world.forget_memory("Mara", "rain")
            world.load_slot("day 1")
            assert world.knows("Mara", "rain")
        with urlopen(sidecar.ready["metrics"]) as page:
            assert b"folkmind_" in page.read()


def test_meaning_is_searched_and_tokens_are_counted(tmp_path):
    tokenizer = write_letter_tokenizer(tmp_path / "tokenizer.json")
    options = (f"--embedding-model={MODEL}", f"--tokenizer={tokenizer}")
    with Sidecar(tmp_path / "data", *options) as sidecar, sidecar.connect() as world:
        assert world.count_tokens("twelve signs") == 12
        world.add_memories("Mara", [{"content": "My dog ran off"}, {"content": "Taxes went up"}])
        settle(world)
        found = world.search_memories("Mara", "lost puppy", 1)
        assert [memory.content for memory in found] == ["My dog ran off"], sidecar.log()
