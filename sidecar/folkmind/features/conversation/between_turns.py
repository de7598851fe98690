"""Lets background questions give way to turns, as a local model answers one at a time."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

ResultT = TypeVar("ResultT")


class BetweenTurns:
    """The times when no turn is open."""

    def __init__(self) -> None:
        self._is_now = asyncio.Event()
        self._is_now.set()
        self._work: set[asyncio.Task[Any]] = set()

    def begin(self) -> None:
        self._is_now.set()

    def end(self) -> None:
        self._is_now.clear()
        for task in self._work:
            task.cancel()

    async def run(self, work: Callable[[], Coroutine[Any, Any, ResultT]]) -> ResultT:
        """Runs `work` while no turn is open. If one begins, `work` starts again after it."""
        while True:
            while not self._is_now.is_set():
                await self._is_now.wait()
            task = asyncio.create_task(work())
            self._work.add(task)
            try:
                await asyncio.wait([task])
            finally:
                task.cancel()
                self._work.discard(task)
            if not task.cancelled():
                return task.result()
