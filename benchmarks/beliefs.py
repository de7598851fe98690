"""Plays stories about who believes what, and measures what beliefs cost.

python -m benchmarks.beliefs stories FILE     the share of right answers
python -m benchmarks.beliefs cost             ratios, in a large world and a small one
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import folkmind

_STEP_SECONDS = 60
_ROUNDS = 400


def _memory(subject: str, value: str, **fields: Any) -> dict[str, Any]:
    return {"facts": [{"subject": subject, "attribute": "place", "value": value}], **fields}


def _prepare(world: folkmind.World) -> None:
    world.set_time(0)
    world.define_attributes({"place": {"text": "{subject} is in {value}"}})


def play(world: folkmind.World, stories: list[dict[str, Any]]) -> dict[tuple[bool, int], list[int]]:
    """By whether there is talk and by the number of minds: the right answers, and all."""
    _prepare(world)
    right: Counter[tuple[bool, int]] = Counter()
    asked: Counter[tuple[bool, int]] = Counter()
    for story in stories:
        world.new_game()
        seen_at: dict[tuple[str, str], int] = {}
        for number, step in enumerate(story["steps"], 1):
            now, subject = number * _STEP_SECONDS, step["subject"]
            world.set_time(now)
            if step["how"] == "said":
                speaker = step["speaker"]
                said = _memory(subject, step["value"], timestamp=seen_at[speaker, subject])
                for listener in step["listeners"]:
                    world.tell_lie(speaker, listener, said)
            else:
                world.record_event(_memory(subject, step["value"]), step["present"])
                seen_at |= {(name, subject): now for name in step["present"]}
        for question in story["questions"]:
            if 1 <= len(minds := question["minds"]) <= 2:
                belief = world.get_belief(minds[0], question["subject"], "place", *minds[1:])
                kind = story["talk"], len(minds)
                asked[kind] += 1
                right[kind] += bool(belief and belief["value"] == question["answer"])
    return {kind: [right[kind], asked[kind]] for kind in sorted(asked)}


def _fill(world: folkmind.World, size: int) -> None:
    _prepare(world)
    world.configure_world({"memory_limit": 10_000})
    for number in range(size):
        memories = [_memory(f"thing {n}", f"room {(n + number) % 7}") for n in range(size)]
        world.add_memories(f"npc {number}", memories)


def _medians(*calls: Callable[[int], object]) -> list[float]:
    """In turns, so that a busy moment hits all alike."""
    times: list[list[float]] = [[] for _ in calls]
    for number in range(_ROUNDS):
        for call, own in zip(calls, times, strict=True):
            began = time.perf_counter()
            call(number)
            own.append(time.perf_counter() - began)
    return [statistics.median(own) * 1000 for own in times]


def _cost(folder: Path, size: int) -> None:
    with folkmind.launch(folder / "large", timeout=600) as large:
        if not large.list_agents():
            _fill(large, size)
            large.save_slot("filled")
        large.load_slot("filled")
        began = time.perf_counter()
        believers = large.who_believes("thing 3", "place", "room 1")
        took = (time.perf_counter() - began) * 1000
        print(f"who_believes, just after a load: {len(believers)} of {size} in {took:.0f} ms")
        with tempfile.TemporaryDirectory() as other, folkmind.launch(other) as small:
            _fill(small, 10)
            few, many = _medians(
                *(
                    lambda n, world=world: world.believes("npc 1", f"thing {n % 10}", "place", "a")
                    for world in (small, large)
                )
            )
        print(f"believes: {few:.3f} ms with 10 of 10, {many:.3f} with {size}: {many / few:.2f}x")
        for number in range(_ROUNDS):
            large.record_event(_memory(f"thing {number}", "the well", id=f"f{number}"), ["npc 1"])
            large.record_event({"id": f"p{number}", "content": f"News {number}"}, ["npc 1"])
        plain, with_fact = _medians(
            *(lambda n, kind=kind: large.tell("npc 1", "npc 2", f"{kind}{n}") for kind in "pf")
        )
        print(f"tell: {plain:.3f} ms, {with_fact:.3f} with a fact: {with_fact / plain:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("stories").add_argument("file", type=Path)
    cost = commands.add_parser("cost")
    cost.add_argument("--size", type=int, default=1000, help="characters, and facts of each")
    cost.add_argument("--keep", type=Path, help="a folder that keeps the world for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.command == "cost":
            _cost(arguments.keep or Path(folder), arguments.size)
            return
        with folkmind.launch(folder) as world:
            scores = play(world, json.loads(arguments.file.read_bytes()))
    for (talk, minds), (right, asked) in scores.items():
        print(f"{'talk' if talk else 'no talk'}, {minds} mind(s): {right} of {asked}")


if __name__ == "__main__":
    main()
