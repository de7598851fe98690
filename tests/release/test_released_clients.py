"""Each release's Python client and addon work with today's sidecar."""

import json
from contextlib import closing

import pytest

from tests.godot.engine import Project
from tests.release.playthrough import EVENTS, STEPS, calls_of, check, model_variables
from tests.release.releases import RELEASES, godot_project, run_python, unpack
from tests.release.surface import recorded_facts
from tests.sidecars import TOKEN, Sidecar

both_styles = pytest.mark.parametrize("style", ["blocking", "async"])


@pytest.fixture(scope="module", params=RELEASES)
def version(request):
    return request.param


@pytest.fixture(scope="module")
def code(version, tmp_path_factory):
    return unpack(version, tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def template(code, tmp_path_factory):
    with closing(godot_project(code, tmp_path_factory.mktemp("released-addon"))) as project:
        return project


def names_of(version, kind, verb):
    facts = [fact.split() for fact in recorded_facts(version)]
    return {words[1] for words in facts if (words[0], words[2]) == (kind, verb)}


@pytest.fixture
def steps(version):
    operations = names_of(version, "operation", "has")
    return [step for step in STEPS if step[0] in operations]


@pytest.fixture
def events(version):
    return names_of(version, "event", "exists")


def test_the_playthrough_has_every_operation_and_event(version, steps, events):
    assert {op for op, *_ in steps} == names_of(version, "operation", "has")
    assert events - EVENTS.keys() == set()


@both_styles
def test_the_released_python_client_plays_a_game(code, style, steps, events, tmp_path):
    calls = tmp_path / "calls.json"
    calls.write_text(json.dumps(calls_of(steps)))
    with model_variables() as model, Sidecar(tmp_path / "data", env=model) as sidecar:
        played = run_python(code, "play.py", code, style, sidecar.url, TOKEN, calls)
    check(*json.loads(played), steps, events)


@both_styles
def test_the_released_addon_plays_a_game(template, style, steps, events, tmp_path):
    with model_variables() as model, closing(Project(tmp_path, template)) as project:
        project.environment |= model
        run = project.run("play.gd", "play", calls=calls_of(steps), events=[*events], style=style)
    check(run["results"], run["events"], steps, events)
