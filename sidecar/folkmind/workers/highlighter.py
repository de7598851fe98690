"""Starts the summary worker when it is needed, and ends it when it is idle."""

import asyncio
import os
import subprocess
import time
from contextlib import suppress

import msgpack

from folkmind.own_command import HIDDEN_WINDOW, own_command
from folkmind_protocol.errors import ErrorCode, FolkmindError

_IDLE_SECONDS = 20
_ANSWER_SECONDS = 120
_RETRY_SECONDS = 10
# One thread leaves the other cores to the game, and makes the result repeatable.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class HighlighterProcess:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._lock = asyncio.Lock()
        self._idle_timer: asyncio.TimerHandle | None = None
        self._retry_at = 0.0

    async def choose(self, texts: list[str], importances: list[float], count: int) -> list[int]:
        # Shielded, so that a caller who gives up leaves no stray answer for the next one.
        exchange = asyncio.ensure_future(self._exchange(msgpack.packb([texts, importances, count])))
        exchange.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(exchange)

    async def close(self) -> None:
        process = self._process
        self._end()
        if process:
            await process.wait()

    async def _exchange(self, request: bytes) -> list[int]:
        async with self._lock:
            await asyncio.sleep(self._retry_at - time.monotonic())
            if self._idle_timer:
                self._idle_timer.cancel()
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    chosen = await self._ask(request)
            except (OSError, EOFError) as error:
                self._end()
                self._retry_at = time.monotonic() + _RETRY_SECONDS
                message = f"the summary worker gave no answer ({error!r}), so drafts stay for now"
                raise FolkmindError(ErrorCode.INTERNAL, message) from error
            self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._end)
            return chosen

    async def _ask(self, request: bytes) -> list[int]:
        if self._process is None or self._process.returncode is not None:
            self._process = await asyncio.create_subprocess_exec(
                *own_command("summary-worker", str(os.getpid())),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD,
                creationflags=HIDDEN_WINDOW,
            )
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        requests.write(request)
        await requests.drain()
        unpacker = msgpack.Unpacker()
        while data := await answers.read(4096):
            unpacker.feed(data)
            for chosen in unpacker:
                return list(chosen)
        raise EOFError

    def _end(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            if self._process.stdin:
                self._process.stdin.close()
            self._process = None
