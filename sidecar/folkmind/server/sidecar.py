"""Puts the sidecar together and runs it until it is told to stop."""

import asyncio
import gc
import json
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from folkmind.llm.options import ModelOptions
from folkmind.server import lifetime
from folkmind.server.listener import HOST, listening
from folkmind.server.logs import start_logging
from folkmind.storage.lock import locked, name_owner
from folkmind.storage.sqlite import SqliteStorage
from folkmind.workers.highlighter import HighlighterProcess
from folkmind.workers.tokenizer import load_token_counter
from folkmind.world.services import SentenceModel, Services
from folkmind.world.worlds import Worlds
from folkmind_protocol import VERSION
from folkmind_protocol.errors import ErrorCode, FolkmindError

_log = logging.getLogger(__name__)

# How long a read may wait for a background thread to hand over the interpreter (default: 5 ms).
_SWITCH_SECONDS = 0.001
# A full collection walks every memory and stalls reads for frames on end, so it is made rare.
_COLLECTOR_THRESHOLDS = (700, 10, 1000)


@dataclass(frozen=True)
class Options:
    data: Path
    token: str
    port: int = 0
    exit_with: int | None = None
    origins: Sequence[str] = ()
    embedding_model: str = ""
    tokenizer: Path | None = None
    model: ModelOptions | None = None


def run(options: Options) -> None:
    with locked(options.data, "a sidecar"):
        start_logging(options.data)
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.set_threshold(*_COLLECTOR_THRESHOLDS)
        asyncio.run(_serve(options))


async def _serve(options: Options) -> None:
    stopped = _stop_event(options.exit_with)
    count_tokens = load_token_counter(options.tokenizer) if options.tokenizer else None
    highlighter = HighlighterProcess()
    sentence_model = _sentence_model(options.embedding_model)
    model = None
    if options.model:
        from folkmind.llm.model import ServedModel

        model = ServedModel(options.model)
    services = Services(
        highlighter, sentence_model, count_tokens=count_tokens, language_model=model
    )
    worlds = Worlds(SqliteStorage(options.data), services)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(highlighter.close)
        if model:
            stack.push_async_callback(model.close)
        stack.push_async_callback(worlds.close)
        try:
            server = listening(worlds, options.token, options.port, options.origins)
            url = await stack.enter_async_context(server)
        except OSError as error:
            message = f"Cannot listen on {HOST}:{options.port}: {error.strerror}. Try --port 0."
            raise FolkmindError(ErrorCode.UNAVAILABLE, message) from None
        name_owner(options.data, f"the sidecar at {url}")
        print(json.dumps({"url": url, "token": options.token}), flush=True)
        _log.info("Folkmind %s serves %s at %s", VERSION, options.data, url)
        await stopped.wait()
        if model:
            model.stop()
    _log.info("Stopped")


def _sentence_model(name: str) -> SentenceModel | None:
    if not name:
        return None
    from folkmind.workers.sentence_model import ThreadedSentenceModel

    return ThreadedSentenceModel(name)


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
