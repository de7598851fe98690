import pytest

from tests.godot.engine import Project
from tests.sidecars import TOKEN, Sidecar


@pytest.fixture(scope="session")
def imported_project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("imported"))
    # Unlike the import, this names an operation that clashes with a method of Node.
    project.run_editor("--check-only", "--script", "addons/folkmind/generated/calls.gd")
    project.run_editor()
    return project


@pytest.fixture
def game(imported_project, tmp_path):
    project = Project(tmp_path, imported_project)
    yield project
    project.close()


@pytest.fixture
def own_sidecar(game):
    """A sidecar that the test started, and that the game reaches by its URL."""
    with Sidecar(game.data) as sidecar:
        game.environment |= {"FOLKMIND_URL": sidecar.url, "FOLKMIND_TOKEN": TOKEN}
        yield sidecar
