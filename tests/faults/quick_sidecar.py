"""A real sidecar process that starts quickly, with stand-ins for the models.

Where there is `fork`, each start is a copy of one process that has already imported everything.
"""

import json
import multiprocessing
import os
import sys

import psutil

import folkmind
from folkmind.cli.commands import app
from folkmind.server import sidecar
from folkmind.server.options import Options
from folkmind.storage.postgres.store import PostgresStore
from folkmind.storage.sqlite import SqliteStore
from folkmind.workers import highlights
from folkmind.world.services import Services
from tests.secrets.village import WordVectors
from tests.sidecars import TOKEN
from tests.storage.scripted_game import Guard

# A sidecar can be told to die just after one of these steps of its store.
STEPS = ("commit", "snapshot", "restore", "delete_slot")


class QuickSidecar:
    def __init__(self, data, database=""):
        self.data, self.port = data, 0
        self._options = [f"--data={data}", *([f"--database={database}"] if database else [])]
        method = "spawn" if sys.platform == "win32" else "forkserver"
        self._processes = multiprocessing.get_context(method)
        self._processes.set_forkserver_preload(["tests.faults.warm_up"])
        self._fatal_step = self._processes.RawValue("i", -1)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self._fatal_step.value = -1
        ours, theirs = self._processes.Pipe()
        arguments = ["serve", *self._options, f"--port={self.port}"]
        self.process = self._processes.Process(
            target=_serve, args=(arguments, theirs, self._fatal_step), daemon=True
        )
        with ours:
            with theirs:
                self.process.start()
            self.url = json.loads(ours.recv())["url"]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def die_after(self, step):
        self._fatal_step.value = STEPS.index(step)

    def kill(self):
        self.process.kill()
        self.process.join()

    def connect_async(self):
        return folkmind.connect_async(self.url, TOKEN, events=[], timeout=120)


class _Highlighter:
    """What the summary worker does, without a process to start after every kill."""

    async def choose(self, texts, importances, count):
        return highlights.choose(texts, importances, count)


def _serve(arguments, pipe, fatal_step):
    def fatal(number, step):
        async def run(*given):
            await step(*given)
            if fatal_step.value == number:
                psutil.Process().kill()

        return run

    for store in (SqliteStore, PostgresStore):
        for number, name in enumerate(STEPS):
            setattr(store, name, fatal(number, getattr(store, name)))
    sidecar.Services = lambda *_, **__: Services(
        _Highlighter(), WordVectors(), language_model=Guard()
    )
    if sys.platform == "win32":
        # Wine never closes a socket whose process is killed in the middle of a send. A client
        # then learns of the kill only from its unanswered pings, as it does of a hosted sidecar's.
        Options.heartbeat = property(lambda options: options.heartbeat_seconds)
    sidecar.print = lambda line, **_: pipe.send(line)
    for name in [name for name in os.environ if name.startswith("FOLKMIND_")]:
        del os.environ[name]
    os.environ["FOLKMIND_TOKEN"] = TOKEN
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    app(arguments)
