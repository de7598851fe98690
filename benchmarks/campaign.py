"""Plays a campaign of 10,000 turns with 5 KB states through a real sidecar.

    python -m benchmarks.campaign [--turns 10000]

The size is read after every turn. Costs are median round trips, taken in alternation from that
world and from one that is put back to turn 100, so that a busy machine slows both alike.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from pydantic_core import to_json

import folkmind
from tests.archive.campaign import FLAG_OF_TURN_3, play, turn_of
from tests.sidecars import Sidecar

EARLY = 100
ROUNDS = 20
TURNS_IN_A_ROUND = 20


def timed(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - start) * 1000


def compare_costs(early: folkmind.World, late: folkmind.World, last_turn: int) -> None:
    worlds = ((early, EARLY), (late, last_turn))
    saved = [world.archive_to_dict() for world, _ in worlds]
    costs: dict[str, tuple[list[float], list[float]]] = {}
    for _ in range(ROUNDS):
        for step in range(1, TURNS_IN_A_ROUND + 1):
            for side, (world, start) in enumerate(worlds):
                turn = start + step
                for call, *arguments in (
                    (world.record_turn, turn, *turn_of(turn)),
                    (world.get_context_for_prompt, turn),
                    (world.get_context_adaptive, turn),
                    (world.build_prompt, "Narrator", {"include_history": True}),
                ):
                    costs.setdefault(call.__name__, ([], []))[side].append(timed(call, *arguments))
        for (world, _), archive in zip(worlds, saved, strict=True):
            world.archive_from_dict(archive)
    print(f"{'':24}{f'turn {EARLY}':>12}{f'turn {last_turn}':>12}{'ratio':>8}")
    for name, sides in costs.items():
        before, after = map(median, sides)
        print(f"{name:24}{before:9.2f} ms{after:9.2f} ms{after / before:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=10_000)
    turns = max(EARLY, parser.parse_args().turns)
    with (
        tempfile.TemporaryDirectory() as folder,
        Sidecar(Path(folder)) as sidecar,
        sidecar.connect("early") as early,
        sidecar.connect("late") as late,
    ):
        play(early, 1, EARLY)
        sizes = []
        for turn in range(1, turns + 1):
            late.record_turn(turn, *turn_of(turn))
            sizes.append(late.get_archive_size())
        print(f"One state: {len(to_json(turn_of(1)[0])):,} bytes")
        print(f"Held at turn {EARLY}: {sizes[EARLY - 1]:,} bytes; at most: {max(sizes):,} bytes")
        context = late.get_context_for_prompt(turns)
        print(f"The flag of turn 3 is in the context: {f'{FLAG_OF_TURN_3} (turn 3)' in context}")
        sidecar.restart()
        is_same = late.get_context_for_prompt(turns) == context
        print(f"The context is the same after a kill and restart: {is_same}\n")
        compare_costs(early, late, turns)
        print(f"\n{context}")


if __name__ == "__main__":
    main()
