"""The cost of single calls from GDScript, beside an echo, an in-engine store, FTS5 and Chroma."""

import subprocess
import sys
from statistics import median
from typing import Any

import folkmind
from benchmarks.speed import rivals
from benchmarks.speed.workload import Workload, add_in_batches

SIZES = (1000, 10_000, 100_000)
IN_ENGINE_SIZES = SIZES[:2]


def measure(workload: Workload) -> dict[str, Any]:
    """Milliseconds, each the median of its samples, and the ratios that follow from them."""
    times = _in_godot(workload)
    for size in SIZES:
        times[f"fts5 add and search {size}"] = rivals.fts5(workload, size)
        ready_vectors, with_model = rivals.chroma(workload, size)
        times[f"chroma add and search {size}"] = ready_vectors
        times[f"chroma and model add and search {size}"] = with_model
    ratios = {
        "search 100000 / search 1000": times["search 100000"] / times["search 1000"],
    }
    for cost in ("add, the call", "add, all told"):
        ratios[f"in-engine add 1000 / {cost}"] = times["in-engine add 1000"] / times[cost]
    for call in ("search", "prompt"):
        ratios[f"{call} 1000 / echo"] = times[f"{call} 1000"] / times["echo"]
        for size in IN_ENGINE_SIZES:
            name = f"{call} {size}"
            ratios[f"in-engine {name} / {name}"] = times[f"in-engine {name}"] / times[name]
    for rival in ("fts5", "chroma", "chroma and model"):
        for size in SIZES:
            name = f"add and search {size}"
            ratios[f"{rival} {name} / {name}"] = times[f"{rival} {name}"] / times[name]
    commits = times.pop("commits for 1000 writes")
    return {"ms": times, "ratios": ratios, "commits for 1000 writes": commits}


def _in_godot(workload: Workload) -> dict[str, float]:
    project = workload.project()
    with folkmind.launch(project.data) as world:
        # As in the in-engine store, every memory is active, which is the slower case.
        world.configure_world({"memory_limit": 1_000_000})
        for size in SIZES:
            add_in_batches(world, str(size), workload.memories(size))
    command = [sys.executable, "-m", "benchmarks.speed.echo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as echo:
        try:
            run = project.run(
                "call_times.gd",
                "measure",
                seconds=900,
                echo_url=echo.stdout.readline().strip(),
                sizes=SIZES,
                in_engine_sizes=IN_ENGINE_SIZES,
                memories=workload.memories(max(IN_ENGINE_SIZES)),
                queries=workload.queries,
            )
        finally:
            echo.kill()
            project.close()
    times = {name: median(samples) / 1000 for name, samples in run["microseconds"].items()}
    # The faster way to wait is the floor.
    times["echo"] = min(times.pop("echo, spinning"), times.pop("echo, napping"))
    return times | {"commits for 1000 writes": run["commits"]}
