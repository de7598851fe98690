"""100 characters of 1,000 memories, from GDScript: their first reads, and reads under load."""

import threading
from contextlib import closing, suppress
from statistics import median, quantiles
from typing import Any

import psutil

from benchmarks.speed.workload import VILLAGERS, Workload

_STEADY_SECONDS = 60
_SOAK_SECONDS = 180


def measure_first_reads(workload: Workload) -> dict[str, Any]:
    with closing(workload.project()) as project:
        workload.copy_village(project.data)
        run = project.run("village.gd", "read_everybody", names=VILLAGERS, queries=workload.queries)
    results: dict[str, Any] = {"waiting for the start, ms": run["start"] / 1000}
    for moment in ("after a start", "after a load"):
        times = [microseconds / 1000 for microseconds in run[moment]]
        results[moment] = {"first ms": times[0], "median ms": median(times), "max ms": max(times)}
    return results | {"missed deadlines": run["failures"]}


def measure_load(workload: Workload) -> dict[str, Any]:
    without = _under_load(workload, 1_000_000, _STEADY_SECONDS)
    consolidating = _under_load(workload, 1000, _SOAK_SECONDS)
    return {
        "without consolidation": without,
        "with consolidation": consolidating,
        "p99 ratio": consolidating["p99 read ms"] / without["p99 read ms"],
    }


def _under_load(workload: Workload, limit: int, seconds: int) -> dict[str, float]:
    with closing(workload.project()) as project:
        workload.copy_village(project.data)
        run = project.start(
            "village.gd",
            "play",
            seconds=seconds + 300,
            names=VILLAGERS,
            queries=workload.queries,
            memories=workload.memories(2000),
            limit=limit,
            duration=seconds,
        )
        run.wait_for("connected")
        sidecar = run.sidecar()
        idle = sidecar.memory_info().rss
        run.resume()
        run.wait_for("warm")
        warm = sidecar.memory_info().rss
        with _PeakMemory(sidecar) as peak:
            run.resume()
            run.wait_for("played")
        end = sidecar.memory_info().rss
        run.resume()
        run.finish()
    reads = [microseconds / 1000 for microseconds in run["reads"]]
    return {
        "reads a second": len(reads) / run["seconds"],
        "consolidations": run["consolidations"],
        "missed deadlines": run["failures"],
        "median read ms": median(reads),
        "p99 read ms": quantiles(reads, n=100)[-1],
        "max read ms": max(reads),
        "sidecar MB at the start": warm / 1e6,
        "sidecar MB at the end": end / 1e6,
        "peak MB with the summary worker": peak.bytes / 1e6,
        "bytes a memory at the start": (warm - idle) / run["memories at the start"],
        "bytes a memory added": (end - warm) / len(reads),
    }


class _PeakMemory:
    def __init__(self, process: psutil.Process) -> None:
        self.bytes = 0
        self._process = process
        self._stop = threading.Event()

    def __enter__(self) -> "_PeakMemory":
        threading.Thread(target=self._sample).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()

    def _sample(self) -> None:
        while not self._stop.wait(2):
            with suppress(psutil.NoSuchProcess):
                family = [self._process, *self._process.children()]
                self.bytes = max(self.bytes, sum(each.memory_info().rss for each in family))
