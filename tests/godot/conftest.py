import pytest

from tests.sidecars import TOKEN, Sidecar


@pytest.fixture
def own_sidecar(project):
    """A sidecar that the test started, and that the game reaches by its URL."""
    with Sidecar(project.data) as sidecar:
        project.environment |= {"FOLKMIND_URL": sidecar.url, "FOLKMIND_TOKEN": TOKEN}
        yield sidecar
