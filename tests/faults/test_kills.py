from tests.faults.kills import PHASES, soak


async def test_every_acknowledged_write_is_there_once_and_no_slot_is_half_written(tmp_path):
    hits = await soak(tmp_path, kills=8, seed=0)
    assert [hits[phase] for phase in PHASES] == [2, 2, 2, 2]
