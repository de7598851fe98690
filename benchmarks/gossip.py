"""Spreads rumours through 1,000 characters, and compares a `gossip` call with one among 100.

    python -m benchmarks.gossip [--calls 100000]

The large village plays ten rounds. After each, a new small village plays as many calls, so that
every character of either size gossips equally often and a busy machine slows both alike. Each
village knows of the same number of events, seen by the same share of its people. Calls go through
the Python client to a real sidecar for each size, 100 at a time, and count once they are on disk.
"""

import argparse
import asyncio
import random
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

import folkmind
from tests.sidecars import Sidecar

LARGE, SMALL = 1000, 100
ROUNDS = LARGE // SMALL
EVENTS = 200
WITNESS_SHARE = 0.03
IN_FLIGHT = 100


@dataclass
class Tally:
    calls: int = 0
    told: int = 0
    seconds: float = 0
    sidecar_seconds: float = 0


def names_of(size: int) -> list[str]:
    return [f"Villager {number}" for number in range(size)]


async def stage_events(world: folkmind.AsyncWorld, names: list[str], dice: random.Random) -> None:
    await world.set_time(0)
    for number in range(EVENTS):
        actor = dice.choice(names)
        memory = {
            "id": f"event-{number}",
            "content": f"{actor} was seen taking sack {number} from the mill after dark",
            "participants": [actor],
            "importance": dice.uniform(0.2, 1),
            "timestamp": -dice.randrange(7 * 86_400),
        }
        witnesses = dice.sample(names, round(len(names) * WITNESS_SHARE))
        await world.record_event(memory, witnesses, actor, {"trust": -20})


async def chat(
    world: folkmind.AsyncWorld, pairs: list[list[str]], sidecar: Sidecar, tally: Tally
) -> None:
    process = psutil.Process(sidecar.process.pid)
    started, worked = time.perf_counter(), sum(process.cpu_times()[:2])
    for start in range(0, len(pairs), IN_FLIGHT):
        calls = (world.gossip(*pair) for pair in pairs[start : start + IN_FLIGHT])
        tally.told += sum(map(len, await asyncio.gather(*calls)))
    tally.seconds += time.perf_counter() - started
    tally.sidecar_seconds += sum(process.cpu_times()[:2]) - worked
    tally.calls += len(pairs)


async def describe_spread(world: folkmind.AsyncWorld) -> None:
    reach = {f"event-{n}": await world.who_knows(f"event-{n}") for n in range(EVENTS)}
    widest = max(reach, key=lambda event: len(reach[event]))
    hops = [len(await world.trace_memory(name, widest)) - 1 for name in reach[widest]]
    print(
        f"The median rumour is known to {median(map(len, reach.values())):.0f} of {LARGE:,};"
        f" the widest to {len(hops):,}, over up to {max(hops)} hops."
    )


async def compare(large_sidecar: Sidecar, small_sidecar: Sidecar, calls: int) -> None:
    dice = random.Random(1)
    large, small = Tally(), Tally()

    def meetings(size: int) -> list[list[str]]:
        names = names_of(size)
        return [dice.sample(names, 2) for _ in range(calls // ROUNDS)]

    async with large_sidecar.connect_async(events=()) as town:
        await stage_events(town, names_of(LARGE), dice)
        for _ in range(ROUNDS):
            await chat(town, meetings(LARGE), large_sidecar, large)
            async with small_sidecar.connect_async(events=()) as village:
                await village.new_game()
                await stage_events(village, names_of(SMALL), dice)
                await chat(village, meetings(SMALL), small_sidecar, small)
        print(f"{'characters':>10}{'calls':>10}{'told':>10}{'per call':>12}{'sidecar CPU':>14}")
        for size, tally in ((SMALL, small), (LARGE, large)):
            costs = (1e6 * total / tally.calls for total in (tally.seconds, tally.sidecar_seconds))
            print(f"{size:10,}{tally.calls:10,}{tally.told:10,}", end="")
            print("{:9.0f} us{:11.0f} us".format(*costs))
        ratios = large.seconds / small.seconds, large.sidecar_seconds / small.sidecar_seconds
        print("{:>10}{:32.2f}{:14.2f}".format("ratio", *ratios))
        await describe_spread(town)


async def skip_time(sidecar: Sidecar) -> None:
    """A month in which each of 400 characters gossips once a day, both ways of asking for it."""
    dice, names = random.Random(1), names_of(400)
    pairs = [dice.sample(names, 2) for _ in range(30 * len(names))]
    process, separate = psutil.Process(sidecar.process.pid), Tally()
    async with sidecar.connect_async(events=(), timeout=600) as town:
        await stage_events(town, names, dice)
        await town.save_slot("before")
        await town.load_slot("before")
        await chat(town, pairs, sidecar, separate)
        await town.load_slot("before")
        started, worked = time.perf_counter(), sum(process.cpu_times()[:2])
        told = await town.gossip_many(pairs)
        seconds, busy = time.perf_counter() - started, sum(process.cpu_times()[:2]) - worked
        await town.load_slot("before")
        started, worked = time.perf_counter(), sum(process.cpu_times()[:2])
        for pair in pairs:
            await town.gossip(*pair)
        single, single_busy = time.perf_counter() - started, sum(process.cpu_times()[:2]) - worked
    assert told == separate.told
    print(f"{len(pairs):,} meetings told {told:,} memories. Seconds in all, and of the sidecar:")
    for name, total, own in (
        ("gossip, one at a time", single, single_busy),
        (f"gossip, {IN_FLIGHT} at a time", separate.seconds, separate.sidecar_seconds),
        ("gossip_many", seconds, busy),
    ):
        print(f"{name:24}{total:7.2f}{own:7.2f}   gossip_many takes {busy / own:.2f} of that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=100_000)
    parser.add_argument("--skip", action="store_true", help="measure gossip_many instead")
    arguments = parser.parse_args()
    calls = max(1000, arguments.calls)
    with (
        tempfile.TemporaryDirectory() as folder,
        Sidecar(Path(folder, "large")) as large,
        Sidecar(Path(folder, "small")) as small,
    ):
        asyncio.run(skip_time(large) if arguments.skip else compare(large, small, calls))


if __name__ == "__main__":
    main()
