"""Puts the sidecar together and runs it until it is told to stop."""

import asyncio
import gc
import json
import logging
import os
import signal
import sys
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import replace

from folkmind.llm.model import ServedModel
from folkmind.runtime.worlds import Worlds
from folkmind.server import lifetime
from folkmind.server.instances import AlreadyRunning, claim_folder
from folkmind.server.listener import listening
from folkmind.server.logs import start_logging
from folkmind.server.options import Options
from folkmind.storage.lock import leave_address, locked, name_owner
from folkmind.storage.sqlite import SqliteStorage
from folkmind.workers.highlighter import HighlighterProcess
from folkmind.workers.sentence_model import ThreadedSentenceModel
from folkmind.workers.tokenizer import load_token_counter
from folkmind.world.background_loading import BackgroundLoading
from folkmind.world.services import Services
from folkmind.world.store import Storage
from folkmind_protocol import VERSION, limits
from folkmind_protocol.errors import FolkmindError

if sys.platform == "win32":
    from folkmind.server.windows_loop import new_event_loop
else:
    from asyncio import new_event_loop

_log = logging.getLogger(__name__)

# How long a read may wait for a background thread to hand over the interpreter (default: 5 ms).
_SWITCH_SECONDS = 0.001
# A request waits so long after each system call. With many worlds, they would pile up.
_HOSTED_SWITCH_SECONDS = 0.0001
# A full collection walks every memory and stalls reads for frames on end, so it is made rare.
_COLLECTOR_THRESHOLDS = (700, 10, 1000)


def run(options: Options) -> None:
    lifetime.fill_missing_streams()
    ready: dict[str, str] = {}
    try:
        options.check()
        if options.game_instances and options.exit_with and options.data and not options.database:
            folder = claim_folder(options.data, options.exit_with, options.game_instances)
            if folder != options.data:
                options, ready = replace(options, data=folder), {"own_folder": str(folder)}
        _run_in_folder(options, ready)
    except FolkmindError as error:
        if options.game_instances:
            # The addon reads standard error in the system's code page, as a launcher writes it.
            refusal = {"error": error.message, "code": error.code}
            print(json.dumps(refusal | {"is_running": isinstance(error, AlreadyRunning)}))
        raise


def _run_in_folder(options: Options, ready: dict[str, str]) -> None:
    folder = None if options.database else options.data
    with locked(folder, "a sidecar") if folder else nullcontext():
        start_logging(options.data, options.log_format)
        sys.setswitchinterval(_HOSTED_SWITCH_SECONDS if options.is_hosted else _SWITCH_SECONDS)
        gc.set_threshold(*_COLLECTOR_THRESHOLDS)
        if options.is_hosted:
            _allow_open_files()
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            runner.run(_serve(options, ready))


async def _serve(options: Options, ready: dict[str, str]) -> None:
    """`ready` has more fields for the line that says where it listens."""
    stopped = _stop_event(options.exit_with)
    count_tokens = load_token_counter(options.tokenizer) if options.tokenizer else None
    highlighter = HighlighterProcess()
    model = ServedModel(options.model) if options.model else None
    services = Services(
        highlighter,
        ThreadedSentenceModel(options.embedding_model) if options.embedding_model else None,
        count_tokens=count_tokens,
        language_model=model,
        reflects_by_default=not options.secrets,
        background_loading=BackgroundLoading(is_hosted=options.is_hosted),
    )
    storage, quota = _storage(options), options.world_limits
    worlds = Worlds(storage, services, int(quota.megabytes * limits.MIB), quota.slots)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(storage.close)
        stack.push_async_callback(highlighter.close)
        if model:
            stack.push_async_callback(model.close)
        stack.push_async_callback(worlds.close)
        metrics = None
        if options.metrics_port is not None:
            from folkmind.server.metrics import Metrics

            metrics = Metrics(worlds)
            served = metrics.served(options.metrics_host, options.metrics_port)
            ready["metrics"] = stack.enter_context(served)
        url = await stack.enter_async_context(listening(worlds, options, metrics))
        await storage.start(options.public_url or url)
        evicting = worlds.evict_idle(options.idle_seconds, also_connected=options.is_hosted)
        stack.callback(asyncio.create_task(evicting).cancel)
        if options.data and not options.database:
            name_owner(options.data, f"the sidecar at {url}")
            # A token that the user chose may open more than this sidecar, so it is not written.
            if not (options.is_hosted or os.environ.get("FOLKMIND_TOKEN")):
                leave_address(options.data, url, options.token)
        # A host's standard output goes to its logs, where no token belongs.
        token = options.token if options.exit_with or not options.secrets else ""
        print(json.dumps({"url": url, "token": token} | ready), flush=True)
        place = "PostgreSQL" if options.database else options.data
        _log.info("Folkmind %s serves %s at %s", VERSION, place, url)
        await stopped.wait()
        if model:
            model.stop()
    _log.info("Stopped")


def _storage(options: Options) -> Storage:
    if not options.database:
        assert options.data
        return SqliteStorage(options.data)
    from folkmind.storage.postgres import PostgresStorage

    lease, connections = options.lease_seconds, options.database_connections
    return PostgresStorage(options.database, lease_seconds=lease, connections=connections)


def _allow_open_files() -> None:
    """Each connection is a file, and the usual limit is 1,024."""
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _stop_event(exit_with: int | None) -> asyncio.Event:
    stopped = asyncio.Event()
    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        with suppress(RuntimeError):  # The loop has already closed.
            loop.call_soon_threadsafe(stopped.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":
            signal.signal(number, stop)
        else:
            loop.add_signal_handler(number, stop)
    if exit_with is not None:
        lifetime.when_input_closes(stop)
        lifetime.when_process_ends(exit_with, stop)
    return stopped
