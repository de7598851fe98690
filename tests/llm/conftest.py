from contextlib import ExitStack
from functools import cache

import pytest

from tests.llm.model_servers import ModelServer
from tests.llm.talking import sidecar_with
from tests.sidecars import wait_until


@pytest.fixture(scope="session")
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def model(model_server):
    yield model_server
    faults = model_server.faults
    model_server.reset()
    assert not faults


@pytest.fixture(scope="session")
def sidecar_for(model_server, tmp_path_factory):
    """Shared, since an SDK takes seconds to import."""
    with ExitStack() as stack:

        @cache
        def start(provider, mode):
            options = model_server.options(provider, f"--model-mode={mode}")
            return stack.enter_context(sidecar_with(tmp_path_factory.mktemp(provider), *options))

        yield start


def world_of(sidecar, world_name):
    with sidecar.connect(world_name, events=None) as world:
        world.set_time(0)
        yield world
        world.new_game()
        wait_until(lambda: not world.get_world_info()["pending_jobs"])
    assert "Unexpected failure" not in sidecar.log()


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def either(sidecar_for, provider, model, world_name):
    """A world whose model calls tools, once with each provider."""
    yield from world_of(sidecar_for(provider, "tools"), world_name)


@pytest.fixture
def inn(sidecar_for, model, world_name):
    """A world whose model calls tools."""
    yield from world_of(sidecar_for("openai", "tools"), world_name)


@pytest.fixture
def small(sidecar_for, model, world_name):
    """A world whose model makes decisions."""
    yield from world_of(sidecar_for("openai", "decision"), world_name)
