"""The memories, queries and worlds that the benchmarks share.

Texts are LoCoMo's conversation turns (Maharana et al., ACL 2024), repeated as far as needed, and
queries are its questions.
"""

import asyncio
import json
import random
import shutil
import time
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import folkmind
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.kinds import TALLY
from folkmind.world.records import AGENT, WORLD
from tests.godot.engine import Project
from tests.sidecars import settle

SCRIPTS = Path(__file__).parent / "godot"
VILLAGERS = [f"villager {number}" for number in range(100)]
_TURNS_PER_TALK = 20


class Workload:
    def __init__(self, locomo: Path, folder: Path) -> None:
        cases = json.loads(locomo.read_bytes())["cases"]
        self._turns = [memory for case in cases for memory in case["memories"]]
        # The first two conversations are within the first 1,000 turns, which every size holds.
        questions = [question["query"] for case in cases[:2] for question in case["questions"]]
        self.queries = 2 * questions
        random.Random(0).shuffle(self.queries)
        self._folder = folder
        self._numbers = count()

    def memories(self, number: int, start: int = 0) -> list[dict[str, Any]]:
        """Talks of 20 turns, one every hour, the last just now."""
        chance, now = random.Random(start), int(time.time())
        memories = []
        for position in range(number):
            turn = self._turns[(start + position) % len(self._turns)]
            talks_ago, turns_ago = divmod(number - position, _TURNS_PER_TALK)
            memories.append(
                {
                    "content": turn["content"],
                    "participants": turn["participants"],
                    "timestamp": now - talks_ago * 3600 - turns_ago * 30,
                    "importance": round(chance.triangular(0, 1, 0.3), 2),
                }
            )
        return memories

    def new_folder(self) -> Path:
        folder = self._folder / str(next(self._numbers))
        folder.mkdir()
        return folder

    def copy_village(self, data: Path) -> Path:
        """A data folder of 100 characters with 1,000 memories each, and the slot "village"."""
        return shutil.copytree(self._village, data)

    def make_copies(self, data: Path, names: list[str], size: int) -> None:
        """A world of characters that are all alike, which is far quicker than adding to each."""
        with folkmind.launch(data) as world:
            world.configure_world({"memory_limit": 2 * size})
            world.add_memories(names[0], self.memories(size))

        async def copy() -> None:
            store = SqliteStorage(data).store("default")
            fence = await store.open()
            records = [record async for page in store.load(AGENT + names[0]) for record in page]
            tally = {"active": size, "total": size, "added": size}
            for name in names[1:]:
                changes = {(AGENT + name, kind, key): value for _, kind, key, value in records}
                await store.commit(changes | {(WORLD, TALLY.name, name): tally}, fence)
            await store.close()

        asyncio.run(copy())

    def project(self) -> Project:
        """A Godot project with the addon at its default settings, and the benchmarks' scripts."""
        project = Project(self.new_folder(), self._template)
        project.settings = {k: v for k, v in project.settings.items() if k.startswith("autoload")}
        return project

    @cached_property
    def _template(self) -> Project:
        project = Project(self.new_folder())
        shutil.copytree(SCRIPTS, project.folder, dirs_exist_ok=True)
        project.run_editor()
        return project

    @cached_property
    def _village(self) -> Path:
        data = self.new_folder()
        with folkmind.launch(data) as world:
            for number, name in enumerate(VILLAGERS):
                world.add_memories(name, self.memories(1000, start=number * 137))
            world.save_slot("village")
        return data


def add_in_batches(world: folkmind.World, agent: str, memories: list[dict[str, Any]]) -> None:
    for start in range(0, len(memories), 5000):
        world.add_memories(agent, memories[start : start + 5000])
    settle(world)
