"""A player who makes the most costly calls that its token allows, as fast as it can.

It runs as a process of its own until its input closes, and then prints how many calls it made.
"""

import asyncio
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any

import folkmind
from tests.online.hosts import SECRET

_CROWD = [f"villager {number}" for number in range(1500)]
_AT_ONCE = 4


def _calls() -> Iterator[tuple[Any, ...]]:
    """Each nearly fills the quota, or reads all that was stored."""
    words = " ".join(f"word{number}" for number in range(3000))
    pairs = [[_CROWD[n % 100], _CROWD[(n * 7 + 1) % 100]] for n in range(5000)]
    for turn in count(1):
        memories = [{"content": f"{n} {words[n : n + 500]}"} for n in range(10_000)]
        lore = [{"content": f"Rule {n} of round {turn}"} for n in range(100)]
        yield "add_memories", "Mara", memories
        yield "search_memories", "Mara", words, 1000
        yield "build_prompt", "Mara", {"query": words}, 100_000
        yield "get_memory_page", "Mara", "", 10_000, {"include_consolidated": True}
        yield "record_event", {"content": "A bell rang"}, _CROWD, "Wren", {"trust": -1}
        yield "define_group", "guards", lore, _CROWD[:100], True
        yield "gossip_many", pairs
        yield "record_turn", turn, {f"thing {n}": {"count": n} for n in range(100_000)}
        yield "save_slot", "full"
        yield "load_slot", "full"
        yield ("new_game",)


async def _play(urls: list[str]) -> None:
    calls, made = _calls(), Counter[str]()
    token = folkmind.make_token(SECRET, "greedy")

    async def call_on(world: folkmind.AsyncWorld) -> None:
        for op, *arguments in calls:
            try:
                await getattr(world, op)(*arguments)
                made["answered"] += 1
            except folkmind.FolkmindError as error:
                made[f"{op} {error.code}"] += 1

    world = await folkmind.connect_async(urls, token, "greedy", timeout=600)
    tasks = [asyncio.create_task(call_on(world)) for _ in range(_AT_ONCE)]
    print("ready", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    print(dict(made), flush=True)
    for task in tasks:
        task.cancel()


if __name__ == "__main__":
    asyncio.run(_play(sys.argv[1:]))
