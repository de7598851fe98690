"""Random play, saves, loads and restarts, against a model that is a few dictionaries."""

import asyncio
import copy
from dataclasses import dataclass, field
from itertools import count
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from folkmind import FolkmindError
from folkmind.world.character import Character
from folkmind_protocol import limits
from tests.sidecars import DAY
from tests.world.in_process import LocalClient, world_in

LIMIT = 6
AGENTS = ("Mara", "Tom", "Wren", "Pip")
RELATED = AGENTS[:2]
# With the size that the test gives to every character, two fit.
RAM_MEGABYTES = 2.5
WORDS = ("dragon", "harvest", "lantern")
SLOTS = st.sampled_from(["one", "two"])
WRITES = st.tuples(
    st.sampled_from(["add", "add", "add", "update", "forget", "relate", "wait", "consolidate"]),
    st.sampled_from(AGENTS),
    st.sampled_from(WORDS),
    st.integers(-30, 30),
)


@dataclass
class Model:
    memories: dict = field(default_factory=lambda: {agent: {} for agent in AGENTS})
    score: int = 50
    remembered_changes: int = 0
    now: float = 0


class Game(RuleBasedStateMachine):
    latency = 0.0
    unreliable = False

    def __init__(self, storage, runner):
        super().__init__()
        self.storage, self.runner, self.name = storage, runner, uuid4().hex
        self.model, self.slots, self.exported = Model(), {}, None
        self.numbers = count()
        self.start()

    def start(self):
        self.world, self.store = world_in(self.storage, self.name, self.latency)
        self.client = LocalClient(self.world, f"client {next(self.numbers)}")
        self.runner.run(self.world.open())

    def teardown(self):
        self.runner.run(self.world.close())

    def call(self, op, **args):
        return self.runner.run(self.client.call(op, **args))

    def succeeds(self, op, **args):
        outcome = self.call(op, **args)
        if isinstance(outcome, FolkmindError):
            assert self.unreliable and outcome.code == "storage_failed"
        return not isinstance(outcome, FolkmindError)

    @initialize()
    def set_up(self):
        self.call(
            "configure_world",
            settings={"memory_limit": LIMIT, "game_time": True, "ram_megabytes": RAM_MEGABYTES},
        )

    @precondition(lambda self: self.unreliable)
    @rule(steps=st.sets(st.integers(1, 12), min_size=1, max_size=4))
    def fail_later_steps(self, steps):
        self.store.failing |= {self.store.steps + step for step in steps}

    @rule(writes=st.lists(WRITES, min_size=1, max_size=12))
    def write_a_burst(self, writes):
        calls, valid = zip(*(self.modelled(*write) for write in writes), strict=True)
        outcomes = self.runner.run(self.client.burst(calls))
        assert tuple(not isinstance(outcome, FolkmindError) for outcome in outcomes) == valid

    def modelled(self, kind, agent, word, number):
        model, own = self.model, self.model.memories[agent]
        target = [*own, "unknown"][number % (len(own) + 1)]
        known = target in own
        if kind == "add":
            memory_id = f"m{next(self.numbers)}"
            own[memory_id] = word
            memory = {"id": memory_id, "content": word, "category": "event"}
            return ("add_memory", {"agent": agent, "memory": memory}), True
        if kind == "update":
            own.update({target: word} if known else {})
            args = {"agent": agent, "id": target, "changes": {"content": word}}
            return ("update_memory", args), known
        if kind == "forget":
            own.pop(target, None)
            return ("forget_memory", {"agent": agent, "id": target}), known
        if kind == "relate":
            before, model.score = model.score, max(0, min(100, model.score + number))
            model.remembered_changes += abs(model.score - before) >= 5
            args = {"agent1": "Mara", "agent2": "Tom", "change": number}
            return ("update_relationship", args), True
        if kind == "wait":
            model.now += abs(number) * DAY
            return ("advance_time", {"seconds": abs(number) * DAY}), True
        return ("consolidate_old_memories", {"agent": agent}), True

    @rule(name=SLOTS)
    def save(self, name):
        if self.succeeds("save_slot", name=name):
            self.slots[name] = copy.deepcopy(self.model), self.playthrough()

    @precondition(lambda self: self.slots)
    @rule(data=st.data())
    def load(self, data):
        name = data.draw(st.sampled_from(sorted(self.slots)))
        if self.succeeds("load_slot", name=name):
            self.expect(*self.slots[name])

    @rule()
    def export(self):
        self.exported = copy.deepcopy(self.model), self.playthrough()

    @precondition(lambda self: self.exported)
    @rule()
    def import_again(self):
        if self.succeeds("import_world", data=self.exported[1]):
            self.expect(*self.exported)

    @rule()
    def new_game(self):
        if self.succeeds("new_game"):
            self.model = Model()

    @rule()
    def restart(self):
        before = self.playthrough()
        self.runner.run(self.world.close())
        self.start()
        assert self.playthrough() == before

    def expect(self, model, playthrough):
        self.model = copy.deepcopy(model)
        assert self.playthrough() == playthrough

    def playthrough(self):
        while isinstance(exported := self.call("export_world"), FolkmindError):
            assert self.unreliable
        return exported

    @invariant()
    def agrees_with_the_model(self):
        model = self.model
        assert self.call("get_time") == model.now
        assert self.call("get_relationship_score", agent1="Tom", agent2="Mara") == model.score
        for agent, own in model.memories.items():
            everything = {"include_consolidated": True}
            held = self.call("get_memory_page", agent=agent, count=1000, filter=everything)
            memories = held["memories"]
            assert [(m.id, m.content) for m in memories if m.category == "event"] == [*own.items()]
            changes = model.remembered_changes if agent in RELATED else 0
            assert sum(m.category == "relationship" for m in memories) == changes
            assert (
                self.call("count_memories", agent=agent) == sum(m.active for m in memories) <= LIMIT
            )
            found = self.call("search_memories", agent=agent, query="dragon", count=1000)
            assert {m.id for m in found} == {key for key, word in own.items() if word == "dragon"}
            assert len(self.world._live.state.characters) <= 2
        for memory_id in {key for own in model.memories.values() for key in [*own][-1:]} | {"m1"}:
            holders = sorted(agent for agent, own in model.memories.items() if memory_id in own)
            assert self.call("who_knows", id=memory_id) == holders


class SlowGame(Game):
    latency = 0.005


class UnreliableGame(Game):
    unreliable = True


@pytest.fixture
def runner(any_storage):
    with asyncio.Runner() as runner:
        runner.run(any_storage.start("ws://one"))
        yield runner
        runner.run(any_storage.close())


@pytest.mark.parametrize(("machine", "games"), [(Game, 15), (SlowGame, 3), (UnreliableGame, 15)])
def test_the_world_agrees_with_a_simple_model(machine, games, any_storage, runner, monkeypatch):
    monkeypatch.setattr(Character, "estimate_bytes", lambda _: limits.MIB)
    run_state_machine_as_test(
        lambda: machine(any_storage, runner),
        settings=settings(
            max_examples=games,
            stateful_step_count=25,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
