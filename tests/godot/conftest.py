import pytest

from tests.godot.engine import Project


@pytest.fixture(scope="session")
def imported_project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("imported"))
    project.run_editor()
    return project


@pytest.fixture
def game(imported_project, tmp_path):
    project = Project(tmp_path, imported_project)
    yield project
    project.close()
