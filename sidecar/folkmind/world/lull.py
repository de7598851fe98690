"""Lets background questions give way to turns, as a local model answers one at a time."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

ResultT = TypeVar("ResultT")


class Lull:
    """The times when no turn is open."""

    def __init__(self) -> None:
        self._holds = asyncio.Event()
        self._holds.set()
        self._work: set[asyncio.Task[Any]] = set()

    def begin(self) -> None:
        self._holds.set()

    def end(self) -> None:
        self._holds.clear()
        for task in self._work:
            task.cancel()

    async def use(self, work: Callable[[], Coroutine[Any, Any, ResultT]]) -> ResultT:
        """Runs `work` within one lull, starting it again in the next if a turn cuts in."""
        while True:
            while not self._holds.is_set():
                await self._holds.wait()
            task = asyncio.create_task(work())
            self._work.add(task)
            try:
                await asyncio.wait([task])
            finally:
                task.cancel()
                self._work.discard(task)
            if not task.cancelled():
                return task.result()
