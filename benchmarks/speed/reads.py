"""Hot reads, loading on need, the budget of RAM, and long calls, all from GDScript."""

import os
import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from statistics import median
from typing import Any

import psutil

import folkmind
from benchmarks.speed.echo import echo_server, medians
from benchmarks.speed.workload import SCRIPTS, VILLAGERS, Workload, add_in_batches
from tests.godot.engine import PATIENT, Run
from tests.release.releases import godot_project, unpack
from tests.sidecars import TOKEN, Sidecar

_TOWN = [f"townsman {number}" for number in range(1000)]
_BETWEEN_PAUSES = 250


def measure_frames(workload: Workload) -> dict[str, Any]:
    results = {}
    for characters, watched in ((200, False), (200, True), (2000, False)):
        with closing(workload.project()) as project, echo_server() as url:
            given = {"echo_url": url, "characters": characters, "watched": watched}
            ms = medians(project.run("hot_frames.gd", "measure", **given)["microseconds"])
        ratios = {}
        for prefix in ("", "get_feelings, "):
            quiet, busy = f"{prefix}no write", f"{prefix}clock and write"
            ratios[f"{quiet} / dictionary"] = ms[quiet] / ms["dictionary"]
            ratios[f"{busy} / round trip"] = ms[busy] / ms["round trip"]
            ratios[f"{busy} / echo"] = ms[busy] / ms["echo"]
        results[f"{characters} {'watched' if watched else 'unwatched'}"] = ms | ratios
    return results


def measure_first_calls(workload: Workload) -> dict[str, Any]:
    """Beside release 0.1.0, which also writes the worlds, since only today's can read both."""
    code = unpack("0.1.0", workload.new_folder())
    released = {"PYTHONPATH": os.pathsep.join([str(code / "sidecar"), str(code / "protocol")])}
    older = godot_project(code, workload.new_folder())
    shutil.copytree(SCRIPTS, older.folder, dirs_exist_ok=True)
    results = {}
    for case, names, size in (("event", VILLAGERS, 1000), ("companion", ["Mara"], 30_000)):
        data, ms, work = workload.new_folder(), {}, {}
        for version, project in (("0.1.0", older), ("today", workload.project())):
            with Sidecar(data, env=released if project is older else {}) as sidecar:
                with sidecar.connect(timeout=300) as world:
                    if project is older:
                        world.configure_world({"memory_limit": 2 * size})
                        for number, name in enumerate(names):
                            add_in_batches(world, name, workload.memories(size, 137 * number))
                    else:
                        world.load_slot("start")
                    world.save_slot("start")
                project.settings |= PATIENT
                project.environment |= {"FOLKMIND_URL": sidecar.url, "FOLKMIND_TOKEN": TOKEN}
                given = {"names": names, "query": workload.queries[0], "rounds": 3}
                with closing(project):
                    run = project.start("loading.gd", "first_calls", seconds=600, **given)
                    work[version] = median(_work_of_each(run, sidecar, given["rounds"]))
                    run.finish()
            ms[version] = median(run["microseconds"]["first"]) / 1000
        results[case] = {
            what: times | {"0.1.0 / today": times["0.1.0"] / times["today"]}
            for what, times in (("ms", ms), ("ms of the sidecar's CPU", work))
        }
    return results


def _work_of_each(run: Run, sidecar: Sidecar, rounds: int) -> Iterator[float]:
    """Unlike the time that the game waits, this says little of what else the machine is doing."""
    process = psutil.Process(sidecar.process.pid)
    for number in range(rounds):
        seconds = []
        for moment in ("before", "after"):
            run.wait_for(f"{moment} {number}")
            seconds.append(sum(process.cpu_times()[:2]))
            run.resume()
        yield 1000 * (seconds[1] - seconds[0])


def measure_ram(workload: Workload) -> dict[str, Any]:
    megabytes = {}
    with closing(workload.project()) as project:
        workload.make_copies(project.data, _TOWN, 1000)
        given = {"names": _TOWN, "in_use": 50, "between_pauses": _BETWEEN_PAUSES}
        run = project.start("loading.gd", "walk", seconds=600, queries=workload.queries, **given)
        walked = range(_BETWEEN_PAUSES, len(_TOWN) + 1, _BETWEEN_PAUSES)
        for moment in ("connected", "in use", *(f"walked {count}" for count in walked)):
            run.wait_for(moment)
            megabytes[moment] = run.sidecar().memory_info().rss / 1e6
            run.resume()
        run.finish()
    visit = median(run["microseconds"]["visit"]) / 1000
    return {"MB": megabytes, "background jobs": run["background jobs"], "ms a visit": visit}


def measure_long_calls(workload: Workload) -> dict[str, Any]:
    """Each at full size and at a tenth, with the longest wait of another world's reads."""
    calls = {
        f"{name} {share:g}": (share, call)
        for name, call in _LONG_CALLS.items()
        for share in (0.1, 1)
    }
    seconds = {}
    with (
        closing(workload.project()) as project,
        Sidecar(project.data) as sidecar,
        sidecar.connect() as quiet,
        echo_server() as url,
    ):
        project.environment |= {"FOLKMIND_URL": sidecar.url, "FOLKMIND_TOKEN": TOKEN}
        given = {"echo_url": url, "calls": list(calls)}
        run = project.start("loading.gd", "read_beside_long_calls", seconds=600, **given)
        for index, (name, (share, prepare)) in enumerate(calls.items()):
            with sidecar.connect(name, timeout=300) as busy:
                call = prepare(busy, workload, share)
                run.wait_for(f"ready for {index}")
                run.resume()
                began = time.perf_counter()
                call()
                seconds[name] = time.perf_counter() - began
                quiet.add_memory("calls done", {"content": name})
        ms = medians(run.finish()["microseconds"])
    return {"echo ms": ms["echo"]} | {
        name: {
            "seconds": seconds[f"{name} 1"],
            "against a tenth of the size": seconds[f"{name} 1"] / seconds[f"{name} 0.1"],
            "longest wait, ms": ms[f"{name} 1"],
            "longest wait / echo": ms[f"{name} 1"] / ms["echo"],
        }
        for name in _LONG_CALLS
    }


def _names(count: float) -> list[str]:
    return [f"member {number}" for number in range(int(count))]


def _define_group(world: folkmind.World, workload: Workload, share: float) -> Callable[[], object]:
    lore = [{"id": str(n), "content": m["content"]} for n, m in enumerate(workload.memories(100))]
    return partial(world.define_group, "guild", lore, _names(1000 * share))


def _record_event(world: folkmind.World, workload: Workload, share: float) -> Callable[[], object]:
    return partial(world.record_event, {"content": "The barn burned"}, _names(10_000 * share))


def _record_turn(world: folkmind.World, workload: Workload, share: float) -> Callable[[], object]:
    people = [
        {"id": name, "morale": number % 100, "fatigue": 0.5, "x": number, "y": 7}
        for number, name in enumerate(_names(95_000 * share))
    ]
    return partial(world.record_turn, 1, {"npc_locations": people})


def _gossip_many(world: folkmind.World, workload: Workload, share: float) -> Callable[[], object]:
    for number, name in enumerate(VILLAGERS):
        world.add_memories(name, workload.memories(20, 20 * number))
    chance = random.Random(0)
    pairs = [chance.sample(VILLAGERS, 2) for _ in range(int(12_000 * share))]
    return partial(world.gossip_many, pairs)


_LONG_CALLS = {
    "define_group": _define_group,
    "record_event": _record_event,
    "record_turn": _record_turn,
    "gossip_many": _gossip_many,
}
