"""Plays many worlds on two sidecars and one PostgreSQL, also beside a greedy client.

Then it kills one sidecar and freezes the other.

    python -m benchmarks.hosting DATA_FOLDER/recall/locomo-dev.json

It exits with 1 if an acknowledged write was lost or applied twice.
"""

import argparse
import asyncio
import gc
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import psycopg

import folkmind
from benchmarks.hosting.player import MEMORIES_EACH, VILLAGERS, Player, Tally
from benchmarks.speed.workload import Workload
from tests.online.hosts import SECRET, Host
from tests.postgres import Postgres

_ARRIVING_AT_ONCE = 20
_MIB = 2**20


class Trial:
    def __init__(self, options: argparse.Namespace, folder: Path, database: str) -> None:
        self._options = options
        self._database = database
        self.hosts = [Host(folder / name, f"--database={database}") for name in "ab"]
        self._workload = Workload(options.locomo, folder)
        self._players: list[Player] = []

    async def run(self) -> bool:
        first, second = self.hosts
        await self._fill()
        quiet = await self._measure("Steady", self._options.rate)
        await self._beside_a_greedy_client(quiet)
        if self._options.greedy_only:
            return True
        await self._measure("Flat out", 0)
        await self._disturb("Kill", first.kill, self._players[0::2])
        await asyncio.to_thread(first.start)
        await self._disturb("Freeze", second.freeze, self._players, then=second.thaw)
        total: Counter[str] = Counter()
        for player in self._players:
            total.update(await player.audit())
        await asyncio.gather(*(player.world.close() for player in self._players))
        print(", ".join(f"{total[key]} {key}" for key in ("acknowledged", "lost", "doubled")))
        return not total["lost"] and not total["doubled"]

    async def _fill(self) -> None:
        """The first two warm the sidecars up, so that what is loaded once is not counted."""
        await self._arrive(range(2))
        before = self._resident()
        for start in range(2, self._options.worlds, _ARRIVING_AT_ONCE):
            await self._arrive(range(start, min(start + _ARRIVING_AT_ONCE, self._options.worlds)))
        gc.freeze()  # This script's own pauses would count as the sidecars'.
        each = (self._resident() - before) / (len(self._players) - 2)
        stored = self._ask("SELECT pg_database_size(current_database())") / len(self._players)
        print(
            f"{len(self._players)} worlds of {len(VILLAGERS)} x {MEMORIES_EACH} memories:"
            f" {each / _MIB:.2f} MiB of memory and {stored / _MIB:.2f} MiB of database each;"
            f" an empty sidecar takes {before / 2 / _MIB:.0f} MiB"
        )

    async def _arrive(self, numbers: range) -> None:
        async def arrive(number: int) -> Player:
            urls = [host.url for host in self.hosts][:: -1 if number % 2 else 1]
            name = f"world {number}"
            token = folkmind.make_token(SECRET, name)
            world = folkmind.connect_async(urls, token, name, events=(), timeout=120)
            player = Player(number, world, self._workload)
            await player.arrive()
            while (await world.get_world_info())["pending_jobs"]:
                await asyncio.sleep(0.05)
            return player

        self._players += await asyncio.gather(*map(arrive, numbers))

    async def _measure(self, title: str, rate: float, duration: float = 0) -> Tally:
        seconds, log = self._cpu_seconds(), self._log_position()
        began = time.monotonic()
        async with self._playing(rate) as tally:
            await asyncio.sleep(duration or self._options.seconds)
        requests = len(tally.reads) + len(tally.writes)
        spent = self._cpu_seconds()
        spent.subtract(seconds)
        print(f"{title}: {requests / (time.monotonic() - began):.0f} requests/s; {_tails(tally)}")
        costs = ", ".join(f"{who} {1000 * cpu / requests:.2f}" for who, cpu in spent.items())
        logged = (self._log_position() - log) / len(tally.writes)
        print(f"  CPU ms a request: {costs}; {logged:.0f} bytes of WAL a write")
        return tally

    async def _beside_a_greedy_client(self, quiet: Tally) -> None:
        """At a low priority, since a real one would not take the server's processors."""
        command = [sys.executable, "-m", "benchmarks.hosting.greedy", self.hosts[0].url]
        pipe = asyncio.subprocess.PIPE
        greedy = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        psutil.Process(greedy.pid).nice(19)
        await greedy.stdout.readline()
        options = self._options
        busy = await self._measure("Beside a greedy client", options.rate, options.greedy_seconds)
        greedy.stdin.close()
        made = (await greedy.stdout.readline()).decode().strip()
        greedy.kill()
        await greedy.wait()
        # A disturbed steady run would flatter the ratios, so the better of two counts.
        steady = [quiet, await self._measure("Steady again", options.rate)]
        ratios = ", ".join(
            f"{kind} {_p99(times) / min(_p99(vars(each)[kind]) for each in steady):.1f}x"
            for kind, times in vars(busy).items()
        )
        print(f"Greedy p99 against the steady one: {ratios}; its calls: {made}")

    async def _disturb(
        self,
        title: str,
        fault: Callable[[], None],
        affected: list[Player],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Each world of the failing sidecar has a write on its way, and writes again afterwards."""

        async def write_again(player: Player) -> float:
            await player.write()
            return time.monotonic() - began

        async with self._playing(self._options.rate) as tally:
            await asyncio.sleep(3)
            on_their_way = [asyncio.create_task(player.write()) for player in affected]
            await asyncio.wait(on_their_way, return_when=asyncio.FIRST_COMPLETED)
            began = time.monotonic()
            fault()
            waits = await asyncio.gather(*map(write_again, affected))
            await asyncio.gather(*on_their_way)
            then()
            await asyncio.sleep(3)
        print(
            f"{title}: {len(affected)} worlds wrote again after {np.median(waits):.1f} s (median),"
            f" the last after {max(waits):.1f} s; meanwhile {_tails(tally)}"
        )

    @asynccontextmanager
    async def _playing(self, rate: float) -> AsyncIterator[Tally]:
        tally, stop = Tally(), asyncio.Event()
        async with asyncio.TaskGroup() as group:
            for player in self._players:
                group.create_task(player.play(tally, rate, stop))
            yield tally
            stop.set()

    def _resident(self) -> int:
        return sum(psutil.Process(host.process.pid).memory_info().rss for host in self.hosts)

    def _cpu_seconds(self) -> Counter[str]:
        with psycopg.connect(self._database) as connection:
            server = psutil.Process(connection.info.backend_pid).parent()
        groups = {
            "sidecars": [psutil.Process(host.process.pid) for host in self.hosts],
            "PostgreSQL": [server, *server.children()],
            "this script": [psutil.Process()],
        }
        seconds: Counter[str] = Counter()
        for who, processes in groups.items():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    seconds[who] += sum(process.cpu_times()[:4])
        return seconds

    def _log_position(self) -> float:
        return self._ask("SELECT pg_current_wal_lsn() - '0/0'")

    def _ask(self, query: str) -> float:
        with psycopg.connect(self._database) as connection:
            return float(connection.execute(query).fetchone()[0])


def _p99(times: list[float]) -> float:
    return float(np.quantile(times, 0.99))


def _tails(tally: Tally) -> str:
    return ", ".join(
        f"{kind} p50 {1000 * np.median(times):.1f} ms and p99 {1000 * _p99(times):.0f}"
        for kind, times in vars(tally).items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--worlds", type=int, default=500)
    parser.add_argument("--rate", type=float, default=0.5, help="a player's requests a second")
    parser.add_argument("--seconds", type=float, default=30, help="of each measured phase")
    parser.add_argument(
        "--greedy-seconds", type=float, default=220, help="enough for all of its calls and rests"
    )
    parser.add_argument("--greedy-only", action="store_true", help="stop after the greedy client")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder) / "postgres") as server:
        trial = Trial(options, Path(folder), server.new_database())
        with trial.hosts[0], trial.hosts[1]:
            is_whole = asyncio.run(trial.run())
    sys.exit(0 if is_whole else 1)


main()
