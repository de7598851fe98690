"""Whatever a caller without the scope asks, it learns nothing of a secret's words."""

import pytest

from folkmind import FolkmindError
from folkmind_protocol.operations import OPERATIONS
from tests.secrets.prying import EVERYTHING
from tests.secrets.village import CANARY, at_rest, do, opened, populate, secrets_of

# These tell of the sidecar's work and of bytes on disk, which the manual admits.
MEASURES = ("get_world_info", "list_slots", "list_definitions")


async def pry(caller, backend):
    """Each call with its outcome, and the events that came with it."""
    heard = [("populate", {}, None, caller.events.copy())]
    for op, args in EVERYTHING:
        caller.events.clear()
        outcome = await caller.call(op, **args)
        if OPERATIONS[op].writes and op not in ("converse", "load_slot"):
            await at_rest(backend)
        if isinstance(outcome, FolkmindError):
            assert outcome.code != "internal", op
            outcome = outcome.to_wire()
        heard.append((op, args, outcome, caller.events.copy()))
    return heard


def canaries(args, *shown):
    """Those that the caller did not itself say."""
    return set(CANARY.findall(repr(shown))) - set(CANARY.findall(repr(args)))


def test_every_operation_is_tried():
    # One reads no world, and the other would leave none to read.
    assert {op for op, _ in EVERYTHING} == set(OPERATIONS) - {"list_worlds", "delete_world"}


@pytest.mark.parametrize("seed", [1, 2])
async def test_nothing_that_a_player_gets_depends_on_the_words_of_a_secret(tmp_path, seed):
    runs = []
    for secrets_seed in (0, 1):
        async with opened(tmp_path / str(secrets_seed)) as (backend, player):
            await populate(backend, seed, secrets_seed)
            before = await secrets_of(backend)
            runs.append(await pry(player, backend))
            assert before.items() <= (await secrets_of(backend)).items()
            await do(backend, "new_game")
            authored = await do(backend, "get_memory", agent="Mara", id="hush-authored")
            assert authored.content == before["Mara", "hush-authored"]
    for (op, args, *shown), (_, _, *in_other_world) in zip(*runs, strict=True):
        assert not canaries(args, shown), (op, args)
        if op not in (*MEASURES, "converse", "wait_for_reply"):
            assert shown == in_other_world, (op, args)


async def test_the_same_calls_show_secrets_to_a_caller_with_the_scope(tmp_path):
    async with opened(tmp_path) as (backend, _):
        await populate(backend, 1)
        heard = await pry(backend, backend)
    assert {op for op, args, outcome, _ in heard if canaries(args, outcome)} == {
        *("get_memory", "get_memories", "get_memory_page", "get_recent_memories", "list_agents"),
        *("get_memories_since", "get_memories_with_agent", "search_memories", "explain_search"),
        *("build_prompt", "format_memories_for_prompt", "call_tool", "wait_for_reply", "gossip"),
        *("get_relationship_history", "get_feelings", "get_feeling_history"),
        *("get_belief", "list_beliefs", "who_believes"),
    }
    events = [event for *_, events in heard for event in events]
    assert {event.event for event in events if canaries({}, event)} == {
        *("memory_added", "memory_updated", "memory_forgotten", "memories_consolidated"),
        *("memory_retrieved", "event_recorded", "memory_told", "feeling_changed"),
        *("reply_streamed", "reply_finished", "belief_changed", "belief_due", "memory_refuted"),
    }
    found = {word for _, args, outcome, _ in heard for word in canaries(args, outcome)}
    kinds = ("authored", "lore", "old", "seen", "lie", "pin", "insight", "reasonseen", "reasongone")
    assert found >= {f"canary{kind}" for kind in kinds}
