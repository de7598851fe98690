import asyncio
import random

import pytest

from folkmind_protocol.operations import OPERATIONS
from tests.faults.kills import PHASES, soak
from tests.faults.quick_sidecar import QuickSidecar
from tests.faults.random_play import START, RandomPlay
from tests.sidecars import refused


@pytest.fixture(params=["sqlite", "postgres"])
def any_database(request):
    return request.getfixturevalue("database") if request.param == "postgres" else ""


async def test_a_killed_sidecar_ends_with_the_world_of_one_that_was_not(any_database, tmp_path):
    run = await soak(tmp_path, kills=len(PHASES), seed=0, database=any_database)
    assert [run.hits[phase] for phase in PHASES] == [1] * len(PHASES)
    assert len(+run.succeeded) > 25


def test_the_soak_makes_every_kind_of_write():
    """A new operation goes into random_play.py."""
    made = {call[0] for call in [*START, *RandomPlay(random.Random(0)).calls(3000)]}
    made |= {"converse", "load_slot", "delete_slot", "new_game", "import_world", "delete_world"}
    made.add("revoke_tokens")  # It stores the real time, in which the two sidecars differ.
    assert made == {name for name, operation in OPERATIONS.items() if operation.writes}


async def test_a_deletion_whose_answer_a_kill_took_succeeds_once(any_database, tmp_path):
    with QuickSidecar(tmp_path, any_database) as sidecar:
        async with sidecar.connect_async() as world:
            await world.save_slot("s")
            sidecar.die_after("delete_slot")
            deletion = asyncio.create_task(world.delete_slot("s"))
            await asyncio.to_thread(sidecar.process.join)
            assert not deletion.done()
            await asyncio.to_thread(sidecar.start)
            await deletion
            assert await world.list_slots() == []
            with refused("not_found"):
                await world.delete_slot("s")
