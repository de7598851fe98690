"""What features declare, and what the runtime promises their handlers."""

from importlib import import_module
from pathlib import Path

import pytest

import folkmind.features
from folkmind.features import FEATURES
from folkmind.features.blocks.handlers import get_blocks, set_block
from folkmind.features.memories import reading, search, writing
from folkmind.features.rumours.handlers import knows, who_knows
from folkmind.runtime.registry import HANDLERS, KINDS
from folkmind.world.records import Kind
from folkmind.world.services import Services
from folkmind.world.state import WorldState
from folkmind_protocol.operations import OPERATIONS
from tests.sidecars import contents, everything
from tests.world.in_process import new_world

FOLDER = Path(folkmind.features.__file__).parent


def feature_modules():
    for path in FOLDER.glob("*/*.py"):
        yield import_module(f"folkmind.features.{path.parent.name}.{path.stem}")


def test_every_folder_is_in_the_list():
    names = [path.parent.name for path in FOLDER.glob("*/__init__.py")]
    declared = [import_module(f"folkmind.features.{name}").FEATURE for name in names]
    assert sorted(map(id, declared)) == sorted(map(id, FEATURES))


def test_every_kind_of_record_is_declared_under_a_name_of_its_own():
    for module in feature_modules():
        for kind in vars(module).values():
            if isinstance(kind, Kind):
                assert KINDS.get(kind.name) is kind


async def test_every_operation_has_exactly_one_handler(tmp_path):
    world, _ = new_world(tmp_path)
    handled = [operation.op for operation in (*HANDLERS, *world._own_handlers)]
    assert sorted(handled) == sorted(OPERATIONS)


def test_a_new_game_sets_the_clock_then_gives_backstories_then_lore(game):
    game.define_group("guild", [{"id": "oath", "content": "From the guild"}], ["Tom"])
    game.define_group("guild", [{"content": "Dues are due"}], ["Mara"])
    game.leave_group("Mara", "guild")
    game.define_memories("Mara", [{"id": "oath", "content": "Her own"}])
    game.advance_time(500)
    game.new_game()
    assert contents(everything(game, "Mara")) == ["Her own", "Dues are due"]
    assert {memory.timestamp for memory in everything(game, "Mara")} == {0}


@pytest.fixture
def state():
    return WorldState((), Services(), FEATURES)


def run(handle, state, **arguments):
    return handle(state, handle.handles(**arguments))


def test_a_handler_reads_its_own_first_write_to_a_new_character(state):
    loaves = [{"id": f"loaf {n}", "content": f"Baked loaf {n}"} for n in range(40)]
    run(writing.add_memories, state, agent="Mara", memories=loaves)
    run(set_block, state, agent="Ida", label="human", value="Wren")
    assert run(reading.get_memory, state, agent="Mara", id="loaf 3").content == "Baked loaf 3"
    assert run(search.search_memories, state, agent="Mara", query="loaf 39")[0].id == "loaf 39"
    assert run(reading.count_memories, state, agent="Mara") == 40
    assert run(reading.list_agents, state) == ["Mara"]
    assert run(knows, state, agent="Mara", id="loaf 3")
    assert run(who_knows, state, id="loaf 3") == ["Mara"]
    assert "Wren" in [block["value"] for block in run(get_blocks, state, agent="Ida")]


def test_one_write_can_remove_a_character_and_begin_another_of_that_name(state):
    old = [{"id": "a", "content": "old"}, {"id": "b", "content": "old"}]
    run(writing.add_memories, state, agent="Mara", memories=old)
    state.take_effects()
    run(writing.forget_agent, state, agent="Mara")
    run(writing.add_memory, state, agent="Mara", memory={"id": "a", "content": "new"})
    changes = state.take_effects().changes
    assert changes["agent:Mara", "memory", "a"]["content"] == "new"
    assert changes["agent:Mara", "memory", "b"] is None
    assert changes["world", "tally", "Mara"]["total"] == 1
