"""Kills a busy sidecar at seeded moments, and compares it with one that is never killed.

Both get the same calls. Every answer, every record and the list of slots must be the same.
Run the soak with `python -m tests.faults.kills [KILLS] [SEED] [--sqlite | --postgres]`.
"""

import asyncio
import random
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from folkmind import FolkmindError
from folkmind.cli.places import SharedDatabase
from folkmind.client import dialer
from folkmind.runtime import exports
from folkmind.storage.check import check
from folkmind_protocol.errors import ErrorCode
from tests.faults.quick_sidecar import QuickSidecar
from tests.faults.random_play import AGENTS, EVICTING, SLOTS, START, RandomPlay
from tests.postgres import Postgres

# Each phase, with the step of the store just after which a kill is most likely to do harm.
PHASES = {
    "writes": "commit",
    "save": "snapshot",
    "load": "restore",
    "delete": "delete_slot",
    "conversation": "commit",
    "import": "restore",
    "new_game": "restore",
}
_EVICT = ("configure_world", EVICTING)
_BEGINNING = [_EVICT, *START]


async def outcome_of(world, call):
    try:
        return await getattr(world, call[0])(*call[1:])
    except FolkmindError as error:
        assert error.code not in ("internal", "damaged", "storage_failed", "timeout"), (call, error)
        return error.code


async def stored(world):
    """All records, once the background work of every character is done."""
    for agent in await world.list_agents():
        await world.get_memories(agent, 1)
    while (await world.get_world_info())["pending_jobs"]:
        await asyncio.sleep(0.002)
    records = {record[:3]: record.value for record in exports.read(await world.export_world())}
    records["setup", "settings", ""].pop("ram_megabytes", None)
    # A summary opens with its participants' names, from before or after a rename that it raced.
    for names, value in records.items():
        if names[1] == "memory" and value.get("category") == "summary":
            for field in value.keys() & {"content", "summary"}:
                value[field] = re.sub(r"^\([^)]*\) ", "", value[field])
    # A turn that a kill cut short may have been billed.
    return {names: value for names, value in records.items() if names[1] != "tokens_spent"}


class Soak:
    def __init__(self, sidecar, world, reference, seed):
        self.sidecar, self.world, self.reference = sidecar, world, reference
        self.chance = random.Random(seed)
        self.play = RandomPlay(random.Random(seed))
        self.hits, self.succeeded = Counter(), Counter()
        self._unrepeated = []
        self._turns = 0

    async def send(self, *calls):
        """Without waiting between them, so that a kill leaves many unanswered."""
        outcomes = await asyncio.gather(*(outcome_of(self.world, call) for call in calls))
        self._unrepeated += zip(calls, outcomes, strict=True)

    async def step(self, phase):
        slot = self.chance.choice(SLOTS)
        if phase == "conversation":
            return await self.converse()
        if phase == "import":
            middle = [("import_world", await self.world.export_world())]
        else:
            middle = {
                "writes": self.play.calls(10),
                "save": [("save_slot", slot)],
                "load": [("load_slot", slot)],
                "delete": [("delete_slot", slot), ("save_slot", slot)],
                "new_game": self.chance.choice([[("new_game",)], [("delete_world",), *_BEGINNING]]),
            }[phase]
        return await self.send(*self.play.calls(3), *middle, *self.play.calls(3))

    async def converse(self):
        """A kill may end a turn. It is then stored whole, or not at all."""
        self._turns += 1
        agent, line = self.chance.choice(AGENTS), f"Greeting {self._turns}."
        turn = ("converse", agent, "Player", line, {}, line)
        await outcome_of(self.world, turn)
        reply = await outcome_of(self.world, ("wait_for_reply", line))
        page = await self.world.get_memory_page(agent, "", 10_000, {"include_consolidated": True})
        is_stored = any(line in memory.content for memory in page["memories"])
        assert is_stored or reply in ("turn_interrupted", "not_found"), reply
        if is_stored:
            self._unrepeated.append((turn, line))

    async def kill_during(self, phase):
        await self.send(*self.play.calls(20))
        is_aimed, is_killed = self.chance.random() < 0.3, False

        async def keep_busy():
            while not is_killed:
                await self.step(phase)

        if is_aimed:
            self.sidecar.die_after(PHASES[phase])
        busy = asyncio.create_task(keep_busy())
        await asyncio.sleep(0 if is_aimed else self.chance.uniform(0.001, 0.04))
        while is_aimed and self.sidecar.process.is_alive() and not busy.done():
            await asyncio.sleep(0.002)
        self.sidecar.kill()
        is_killed = True
        self.hits[phase] += 1
        self.hits["left a partial file"] += any(self.sidecar.data.rglob("*.partial"))
        await asyncio.to_thread(self.sidecar.start)
        await busy
        await self.compare()

    async def compare(self):
        ours, theirs = await asyncio.gather(stored(self.world), self._repeat())
        differing = sorted(n for n in ours.keys() | theirs.keys() if ours.get(n) != theirs.get(n))
        assert not differing, [(name, ours.get(name), theirs.get(name)) for name in differing[:5]]
        slots = [
            [(slot["name"], slot["game_time"], slot["damaged"]) for slot in await each.list_slots()]
            for each in (self.world, self.reference)
        ]
        assert slots[0] == slots[1]

    async def _repeat(self):
        # The reference keeps its characters, so a fault of eviction shows too.
        answers, calls = [], [each for each in self._unrepeated if each[0] is not _EVICT]
        self._unrepeated = []
        for call, _ in calls:
            answers.append(asyncio.ensure_future(outcome_of(self.reference, call)))
            if call[0] == "converse":
                await answers[-1]
                await self.reference.wait_for_reply(call[-1])
        for (call, outcome), expected in zip(calls, await asyncio.gather(*answers), strict=True):
            assert outcome == expected, (call, outcome, expected)
            self.succeeded[call[0]] += outcome not in list(ErrorCode)
        return await stored(self.reference)


async def soak(folder, kills, seed, database=""):
    """Returns the finished run."""
    with (
        # The client's growing pauses would take longer than the restart itself.
        patch.multiple(dialer, _FIRST_PAUSE=0.02, _LONGEST_PAUSE=0.02),
        QuickSidecar(folder / "killed", database) as sidecar,
        QuickSidecar(folder / "reference") as spared,
    ):
        async with sidecar.connect_async() as world, spared.connect_async() as reference:
            run = Soak(sidecar, world, reference, seed)
            await run.send(*_BEGINNING)
            for number in range(kills):
                # The last phase empties the world, so it gets one turn in four.
                phases = list(PHASES)[: None if number // len(PHASES) % 4 == 0 else -1]
                await run.kill_during(phases[number % len(PHASES) % len(phases)])
                if (number + 1) % 25 == 0:
                    print(f"{number + 1} kills", flush=True)
            for name in SLOTS:
                await run.send(("load_slot", name))
                await run.compare()
    findings = list(SharedDatabase(database).findings() if database else check(sidecar.data))
    assert len(findings) > 1 and all(finding.sound for finding in findings), findings
    assert "Unexpected failure" not in (sidecar.data / "sidecar.log").read_text(encoding="utf-8")
    return run


def main(arguments):
    numbers = [int(argument) for argument in arguments if not argument.startswith("--")]
    kills, seed = [*numbers, *(200, 1)[len(numbers) :]]
    stores = [name for name in ("sqlite", "postgres") if f"--{name}" in arguments]
    for store in stores or ("sqlite", "postgres"):
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            database = ""
            if store == "postgres":
                database = stack.enter_context(Postgres(durable=False)).new_database()
            began, share = time.monotonic(), kills if len(stores) == 1 else kills // 2
            run = asyncio.run(soak(Path(folder), share, seed, database))
        print(
            f"{store}: nothing lost or doubled in {share} kills, {time.monotonic() - began:.0f} s"
        )
        print(" ", dict(run.hits))
        print(f"  {run.succeeded.total()} calls of {len(+run.succeeded)} operations succeeded")
        print("  never:", [name for name, times in run.succeeded.items() if not times], flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
