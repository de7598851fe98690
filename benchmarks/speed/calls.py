"""The cost of single calls from GDScript, beside an echo, an in-engine store, FTS5 and Chroma."""

from contextlib import closing
from typing import Any

import folkmind
from benchmarks.speed.echo import echo_server, medians
from benchmarks.speed.workload import Workload, add_in_batches

SIZES = (1000, 10_000, 100_000)
IN_ENGINE_SIZES = SIZES[:2]


def measure(workload: Workload) -> dict[str, Any]:
    """Milliseconds, each the median of its samples, and the ratios that follow from them."""
    from benchmarks.speed import rivals  # Only this part needs the extra `bench`.

    times = _in_godot(workload, "measure", SIZES)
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


def measure_after_idling(workload: Workload) -> dict[str, Any]:
    """As a game meets them: the median of the first 21 calls after five idle seconds."""
    times = _in_godot(workload, "measure_after_idling", IN_ENGINE_SIZES)
    names = [f"{call} {size}" for call in ("search", "prompt") for size in IN_ENGINE_SIZES]
    ratios = {f"in-engine {n} / {n}": times[f"in-engine {n}"] / times[n] for n in names}
    return {"ms": times, "ratios": ratios}


def _in_godot(workload: Workload, step: str, sizes: tuple[int, ...]) -> dict[str, float]:
    project = workload.project()
    with folkmind.launch(project.data) as world:
        # As in the in-engine store, every memory is active, which is the slower case.
        world.configure_world({"memory_limit": 1_000_000})
        for size in sizes:
            add_in_batches(world, str(size), workload.memories(size))
    with closing(project), echo_server() as url:
        run = project.run(
            "call_times.gd",
            step,
            seconds=900,
            echo_url=url,
            sizes=sizes,
            in_engine_sizes=IN_ENGINE_SIZES,
            memories=workload.memories(max(IN_ENGINE_SIZES)),
            queries=workload.queries,
        )
    return medians(run["microseconds"]) | run.reports.get("counts", {})
