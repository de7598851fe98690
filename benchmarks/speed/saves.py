"""Saving and loading 100 characters of 1,000 memories, beside a synced copy of the same bytes."""

import os
import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import folkmind
from benchmarks.speed.workload import VILLAGERS, Workload
from tests.sidecars import Sidecar, settle

_ROUNDS = 5


def measure(workload: Workload) -> dict[str, Any]:
    data = workload.copy_village(workload.new_folder() / "data")
    (slot,) = data.glob("worlds/*/slots/*.slot")
    samples: dict[str, list[float]] = {"synced copy": [], "save": [], "load": []}
    with Sidecar(data) as sidecar, sidecar.connect() as world:
        for _ in range(_ROUNDS):
            # A load has the most to let go of when every character is in memory.
            settle(world)
            world.add_memories(VILLAGERS[0], workload.memories(10))
            samples["synced copy"].append(_ms(lambda: _synced_copy(slot, data / "copy")))
            samples["save"].append(_ms(lambda: world.save_slot("village")))
            samples["load"].append(_ms(lambda: world.load_slot("village")))
        settle(world)
        with sidecar.connect("other") as other:
            reads = _reads_meanwhile(other, world)
        exported = world.export_world()
        transfers = {
            "export": _ms(world.export_world),
            "import": _ms(lambda: world.import_world(exported)),
        }
    times = {name: median(values) for name, values in samples.items()}
    return {
        "slot MB": slot.stat().st_size / 1e6,
        "export MB": len(exported) / 1e6,
        # The first save after a start also checks the database.
        "ms": times | transfers | {"first save": samples["save"][0]},
        "ratios": {name: times[name] / times["synced copy"] for name in ("save", "load")},
        "another world's reads": {
            "count": len(reads),
            "median ms": median(reads),
            "max ms": max(reads),
        },
    }


def _reads_meanwhile(other: folkmind.World, world: folkmind.World) -> list[float]:
    def save_and_load() -> None:
        for _ in range(_ROUNDS):
            world.save_slot("village")
            world.load_slot("village")

    other.add_memory("Mara", {"content": "Wren returned my lantern"})
    other.search_memories("Mara", "lantern")
    saver = threading.Thread(target=save_and_load)
    saver.start()
    reads = []
    while saver.is_alive():
        reads.append(_ms(lambda: other.search_memories("Mara", "lantern")))
        time.sleep(0.002)
    return reads


def _synced_copy(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)
    with target.open("r+b") as file:
        os.fsync(file.fileno())


def _ms(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000
