"""What must hold whatever happens in a village."""

import random
from itertools import pairwise, permutations

import pytest

from folkmind.features import FEATURES
from folkmind.runtime.registry import HANDLERS
from folkmind.world.services import Services
from folkmind.world.state import WorldState
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.operations import OPERATIONS
from tests.beliefs.stories import about, key_in
from tests.secrets.village import do
from tests.sidecars import DAY
from tests.world.in_process import LocalClient, new_world

NAMES = ["Ann", "Bo", "Cy", "Eve", "Gus"]
VALUES = ["Bo", "Gus", "Fox"]
ATTRIBUTES = {
    "place": {"text": "{subject} is with {value}", "min_change_hours": 30},
    "seen": {"text": "{subject} met {value}", "half_life_hours": 200},
    "culprit": {"kind": "fixed", "text": "{value} did {subject}"},
    "likes": {"kind": "many", "text": "{subject} likes {value}"},
}
TOPICS = [(s, a) for s in ("key", "Fox", "Gus") for a in ATTRIBUTES] + [("Fox", "is")]
SET_UP = [
    ("set_time", {"seconds": 0}),
    ("configure_world", {"settings": {"memory_limit": 12}}),
    ("configure_gossip", {"settings": {"secret_trust": -50}}),
    ("define_attributes", {"attributes": ATTRIBUTES}),
    ("define_feeling_axes", {"axes": {"trust": {}, "anger": {"half_life_hours": 300}}}),
]


class Direct:
    """Handlers on a state, with no store behind them."""

    def __init__(self):
        self.state = WorldState((), Services(), FEATURES)
        self.events = []
        for op, arguments in SET_UP:
            self(op, **arguments)

    def __call__(self, op, **arguments):
        result = HANDLERS[OPERATIONS[op]](self.state, OPERATIONS[op](**arguments))
        self.events += self.state.take_effects().events
        return result


def life(seed, steps):
    """Calls, of which some name a memory that the character lacks."""
    chance, stories = random.Random(seed), []
    for number in range(steps):
        first, second, third = chance.sample(NAMES, 3)
        subject, attribute = chance.choice(TOPICS)
        value = chance.choice(VALUES[:2] if attribute == "is" else VALUES)
        memory = about(subject, attribute, value, negated=chance.random() < 0.15, id=f"m{number}")
        memory["secret"] = chance.random() < 0.15
        deed = {"actor": chance.choice(VALUES), "effects": {"anger": chance.uniform(-1, 2)}}
        pair = {"speaker": first, "listener": second}
        old = chance.choice(stories) if stories else memory
        own = {"agent": first, "id": old["id"]}
        calls = [
            (4, "record_event", deed | {"memory": memory, "witnesses": [first, third]}),
            (3, "tell_lie", deed | pair | {"memory": memory}),
            (1, "add_memory", {"agent": first, "memory": memory}),
            (1, "record_event", {"memory": old, "witnesses": [first, second]}),
            (5, "tell", pair | {"id": old["id"]}),
            (6, "gossip", pair | {"count": 2}),
            (2, "refute", own),
            (1, "forgive", own),
            (1, "forget_memory", own),
            (1, "update_memory", own | {"changes": {"confidence": chance.random()}}),
            (1, "adjust_feeling", {"agent": first, "other": second, "axis": "trust", "change": 40}),
            (3, "advance_time", {"seconds": chance.choice([0, 60, DAY])}),
        ]
        ((_, op, arguments),) = chance.choices(calls, [call[0] for call in calls])
        if arguments.get("memory") is memory:
            stories.append(memory)
        yield op, arguments


def lived(seed, steps=250):
    """The village, with who began each story and how."""
    village, origins = Direct(), set()
    for op, arguments in life(seed, steps):
        try:
            village(op, **arguments)
        except FolkmindError as error:
            assert error.code == "not_found"
            assert not village.state.abandon()
        if op in (
            how := {"record_event": "witnessed", "tell_lie": "lied", "add_memory": "authored"}
        ):
            names = arguments.get("witnesses") or [arguments.get("speaker") or arguments["agent"]]
            origins |= {(name, arguments["memory"]["id"], how[op]) for name in names}
    return village, origins


def memories(village, name):
    everything = {"include_consolidated": True}
    page = village("get_memory_page", agent=name, count=9999, filter=everything)
    return [memory for memory in page["memories"] if memory.category != "summary"]


@pytest.mark.parametrize("seed", range(6))
def test_every_belief_has_an_unbroken_chain_to_a_witness_author_or_liar(seed):
    village, origins = lived(seed)
    told = {
        (e.speaker, e.listener, e.memory.id) for e in village.events if e.event == "memory_told"
    }
    statuses = set()
    for name in NAMES:
        for belief in village("list_beliefs", agent=name):
            memory_id = belief["memory_id"]
            (fact,) = village("get_memory", agent=name, id=memory_id).facts
            assert (fact["attribute"], fact["value"]) == (belief["attribute"], belief["value"])
            steps = village("trace_memory", agent=name, id=memory_id)
            assert belief["source"] == (steps[1]["agent"] if steps[1:] else "")
            assert all((b["agent"], a["agent"], memory_id) in told for a, b in pairwise(steps))
            assert (steps[-1]["agent"], memory_id, steps[-1]["how"]) in origins
            statuses.add(belief["status"])
    assert statuses == {"held", "doubted", "outdated", "refuted"}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("sees_secrets", [True, False])
def test_who_believes_agrees_with_believes(seed, sees_secrets):
    village, _ = lived(seed)
    village.state.sees_secrets = sees_secrets
    for subject, attribute in TOPICS:
        for value in VALUES:
            claim = {"subject": subject, "attribute": attribute, "value": value}
            believers = [name for name in NAMES if village("believes", agent=name, **claim)]
            assert village("who_believes", **claim) == believers, claim


@pytest.mark.parametrize("seed", range(6))
def test_refuting_or_forgiving_gives_back_exactly_what_remained(seed):
    village, _ = lived(seed)
    chance, given_back = random.Random(seed), 0
    for name in NAMES:
        for memory in memories(village, name):
            if not memory.actor or memory.actor == name:
                continue
            toward = {"agent": name, "other": memory.actor}

            def remaining(toward=toward, memory=memory):
                history = village("get_feeling_history", **toward, count=9999)
                own = [e for e in history if (e["memory_id"], e["axis"]) == (memory.id, "anger")]
                felt = sum(e["remaining"] for e in history if e["axis"] == "anger")
                assert village("get_feeling", **toward, axis="anger") == pytest.approx(
                    felt, abs=1e-8
                )
                return sum(each["remaining"] for each in own)

            given_back += abs(remaining()) > 0.01
            village("advance_time", seconds=3600)
            village(chance.choice(["refute", "forgive"]), agent=name, id=memory.id)
            assert remaining() == pytest.approx(0, abs=1e-8)
    assert given_back > 10


@pytest.mark.parametrize("seed", range(4))
def test_a_changing_belief_does_not_depend_on_the_order_in_which_claims_arrive(seed):
    chance = random.Random(seed)
    claims = [
        key_in(
            chance.choice("abc"),
            negated=chance.random() < 0.3,
            id=str(hour),
            timestamp=hour * 3600,
            source=chance.choice(["", "Bo"]),
            confidence=0.8,
        )
        for hour in chance.sample(range(90), 5)
    ]
    village, outcomes = Direct(), []
    for number, order in enumerate(permutations(claims)):
        for claim in order:
            village("add_memory", agent=str(number), memory=claim)
        outcomes.append(village("list_beliefs", agent=str(number)))
    assert outcomes == outcomes[:1] * 120


@pytest.mark.parametrize("seed", range(3))
def test_gossip_many_has_the_outcome_of_the_separate_calls(seed):
    (one, _), (other, _) = lived(seed, 120), lived(seed, 120)
    pairs = [random.Random(seed * 100 + n).sample(NAMES, 2) for n in range(60)]
    told = sum(len(one("gossip", speaker=a, listener=b, count=2)) for a, b in pairs)
    progress = []
    other.state.on_progress = progress.append
    assert other("gossip_many", pairs=pairs, count=2) == told > 20
    assert (len(progress), vars(progress[-1])) == (20, {"done": 60, "total": 60})
    for name in NAMES:
        assert memories(one, name) == memories(other, name)
        for op in ("list_beliefs", "list_feelings"):
            assert one(op, agent=name) == other(op, agent=name)


async def test_consolidation_eviction_and_a_save_and_load_change_no_belief(tmp_path):
    world, _ = new_world(tmp_path)
    await world.open()
    client = LocalClient(world)

    async def all_beliefs():
        minds = [{"agent": a, "filter": {"in_mind_of": b}} for a in NAMES for b in NAMES]
        return await client.burst([("list_beliefs", each) for each in minds])

    async def consolidate():
        await do(client, "configure_world", settings={"memory_limit": 3})
        await do(client, "configure_world", settings={"memory_limit": 1000})

    async def evict():
        world.unload_characters()

    async def save_and_load():
        await client.burst([("save_slot", {"name": "a"}), ("load_slot", {"name": "a"})])

    async def export_and_import():
        await do(client, "import_world", data=await do(client, "export_world"))

    steady, calls = lived(9, 400)[0], list(life(9, 400))
    await client.burst(SET_UP)
    for part, disturb in enumerate([consolidate, evict, save_and_load, export_and_import] * 2):
        await client.burst(calls[part * 50 : (part + 1) * 50])
        before = await all_beliefs()
        await disturb()
        assert await all_beliefs() == before, disturb.__name__
    for name in NAMES:
        assert await do(client, "list_beliefs", agent=name) == steady("list_beliefs", agent=name)
    await world.close()
