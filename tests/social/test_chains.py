"""Random village life, checked against a diary of what the game really did."""

import copy
import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import count, pairwise

from tests.sidecars import DAY, everything, refused, settle

NAMES = ["Ann", "Bo", "Cy", "Eve", "Tom", "李明"]
LORE = {group: f"lore{group}" for group in ("guards", "millers")}
SECRET_TRUST = 20
STEPS = 300
SEEDS = range(4)


@dataclass
class Diary:
    held: set = field(default_factory=set)
    origins: set = field(default_factory=set)
    tellings: set = field(default_factory=set)
    members: set = field(default_factory=set)
    taught: set = field(default_factory=set)
    secrets: set = field(default_factory=set)
    lies: dict = field(default_factory=dict)


class Village:
    """Each memory's text is its id, a word of its own, so any leak can be seen."""

    def __init__(self, world, seed):
        self.world = world
        self.random = random.Random(seed)
        self.diary = Diary()
        self.saved = None
        self.ids = list(LORE.values())
        self.seen = Counter()
        self._numbers = count(100)
        world.configure_world({"memory_limit": 6, "game_time": True})
        world.configure_gossip({"secret_trust": SECRET_TRUST, "min_confidence": 0.05})
        world.define_feeling_axes({"trust": {"half_life_hours": 900}, "respect": {}})
        for group, word in LORE.items():
            world.define_group(group, [{"id": word, "content": word}])

    def step(self):
        weights = {self.witness: 4, self.author: 1, self.lie: 2, self.tell: 10, self.gossip: 10}
        weights |= {self.forget: 3, self.trust: 2, self.wait: 2, self.regroup: 2, self.rewind: 1}
        (action,) = self.random.choices(list(weights), list(weights.values()))
        action(*self.random.sample(NAMES, 2))

    def invent(self):
        word = f"word{next(self._numbers)}"
        self.ids.append(word)
        secret = self.random.random() < 0.3
        if secret:
            self.diary.secrets.add(word)
        memory = {"id": word, "content": word, "secret": secret}
        memory["importance"] = self.random.choice([0.3, 0.5, 0.9])
        return memory | {"participants": [self.random.choice(NAMES)]}

    def originate(self, name, word, how):
        self.diary.origins.add((name, word, how))
        self.diary.held.add((name, word))

    def told(self, speaker, listener, word):
        self.diary.tellings.add((speaker, listener, word))
        if self.diary.lies.get(word) != listener:
            self.diary.held.add((listener, word))

    def one_of(self, name):
        own = sorted(word for holder, word in self.diary.held if holder == name)
        return self.random.choice(own) if own else None

    def witness(self, name, other):
        memory, witnesses = self.invent(), [name, other][: self.random.randint(1, 2)]
        self.world.record_event(memory, witnesses, "Wren", {"respect": -1})
        for each in witnesses:
            self.originate(each, memory["id"], "witnessed")

    def author(self, name, _):
        self.originate(name, self.world.add_memory(name, self.invent()), "authored")

    def lie(self, name, other):
        word = self.world.tell_lie(name, other, self.invent(), "Wren", {"respect": -1})
        self.diary.origins.add((name, word, "lied"))
        self.diary.lies[word] = name
        self.told(name, other, word)

    def tell(self, name, other):
        word = self.one_of(name) if self.random.random() < 0.9 else None
        word = word or self.random.choice(self.ids)
        if (name, word) not in self.diary.held:
            with refused("not_found"):
                self.world.tell(name, other, word)
            return
        before = self.world.get_memory(other, word)
        self.world.tell(name, other, word)
        self.told(name, other, word)
        after = self.world.get_memory(other, word)
        if before:
            assert after.confidence >= before.confidence
            self.seen["confirmed"] += after.confidence > before.confidence
        elif after:
            assert after.confidence < self.world.get_memory(name, word).confidence

    def gossip(self, name, other):
        trust = self.world.get_feelings(name, other)["axes"]["trust"]
        for word in self.world.gossip(name, other, self.random.randint(1, 2)):
            assert (name, word) in self.diary.held
            assert (other, word) not in self.diary.held
            if word in self.diary.secrets:
                assert trust > SECRET_TRUST
                self.seen["confided"] += 1
            self.told(name, other, word)

    def forget(self, name, _):
        if word := self.one_of(name):
            self.world.forget_memory(name, word)
            self.diary.held.remove((name, word))
            self.diary.taught.discard((name, word))

    def trust(self, name, other):
        self.world.adjust_feeling(name, other, "trust", self.random.randint(-40, 90))

    def wait(self, name, _):
        self.world.advance_time(self.random.randint(0, 4) * DAY)
        self.world.consolidate_old_memories(name)

    def regroup(self, name, _):
        group, diary = self.random.choice(list(LORE)), self.diary
        lore = name, LORE[group]
        if (name, group) in diary.members:
            self.world.leave_group(name, group)
            diary.held -= {lore} & diary.taught
            diary.taught.discard(lore)
        else:
            self.world.join_group(name, group)
            if lore not in diary.held:
                self.originate(*lore, "lore")
                diary.taught.add(lore)
        diary.members ^= {(name, group)}

    def rewind(self, *_):
        if self.saved and self.random.random() < 0.4:
            self.world.load_slot("slot")
            self.diary = copy.deepcopy(self.saved)
            self.seen["loaded"] += 1
            self.check()
        else:
            self.world.save_slot("slot")
            self.saved = copy.deepcopy(self.diary)

    def check(self):
        for word in self.ids:
            holders = sorted(name for name, held in self.diary.held if held == word)
            assert self.world.who_knows(word) == holders
        for name in NAMES:
            memories = everything(self.world, name)
            originals = [memory for memory in memories if memory.category != "summary"]
            own = sorted(word for holder, word in self.diary.held if holder == name)
            assert sorted(memory.id for memory in originals) == own
            for memory in originals:
                self.check_chain(name, memory)
            context = {"present": [*NAMES, "Wren"], "query": " ".join(self.ids)}
            in_mind = str([memories, self.world.build_prompt(name, context, 4000)["text"]])
            assert [word for word in sorted(self.ids) if word in in_mind] == own
            moved = self.world.get_feeling_history(name, "Wren", 1000)
            felt = Counter()
            for change in moved:
                felt[change["memory_id"]] -= change["change"]
            assert all(amount <= 1 + 1e-9 for amount in felt.values())
            assert all(felt[m.id] >= m.confidence - 1e-9 for m in originals if m.actor)

    def check_chain(self, name, memory):
        steps, word = self.world.trace_memory(name, memory.id), memory.id
        assert steps[0]["agent"] == name
        assert memory.source == (steps[1]["agent"] if steps[1:] else "")
        for listener, speaker in pairwise(steps):
            assert (speaker["agent"], listener["agent"], word) in self.diary.tellings
        assert (steps[-1]["agent"], word, steps[-1]["how"]) in self.diary.origins
        assert self.world.is_lie(name, word) == (word in self.diary.lies)
        for step in steps:
            is_held = (step["agent"], word) in self.diary.held
            assert step["forgotten"] == (not is_held and step["how"] != "lied")
        if steps[2:]:
            self.seen[steps[-1]["how"]] += 1
            self.seen["forgotten link"] += any(step["forgotten"] for step in steps)
            self.seen["consolidated"] += not memory.active


def test_nobody_ever_holds_knowledge_without_an_unbroken_chain_to_its_origin(
    shared_sidecar, world_name
):
    seen = Counter()
    for seed in SEEDS:
        with shared_sidecar.connect(f"{world_name}-{seed}") as world:
            village = Village(world, seed)
            for number in range(1, STEPS + 1):
                village.step()
                if number % 100 == 0:
                    village.check()
            seen += village.seen
    assert set(seen) == {
        *("witnessed", "authored", "lore", "lied", "forgotten link"),
        *("consolidated", "confirmed", "confided", "loaded"),
    }


def test_the_same_calls_give_the_same_world_across_loads_and_restarts(world, sidecar):
    with sidecar.connect() as interrupted:
        steady, other = Village(world, 0), Village(interrupted, 0)
        for number in range(STEPS):
            steady.step()
            other.step()
            if number == STEPS // 2:
                sidecar.restart()  # Another process also orders its sets differently.
            elif number % 20 == 0:
                interrupted.import_world(interrupted.export_world())
        settle(world)
        settle(interrupted)
        assert other.diary == steady.diary
        assert interrupted.export_world() == world.export_world()
