"""Runs the features' background jobs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from folkmind.world.feature import Job
from folkmind.world.host import Host
from folkmind_protocol.errors import FolkmindError

_log = logging.getLogger(__name__)


class JobRunner:
    """Works through one job for one `WorldState`. Stopping it discards the work in hand.

    It holds names and not characters, since a name may pass to a new character at any wait.
    """

    def __init__(
        self, job: Job, host: Host, delay: float, until_unlocked: Callable[[], Awaitable[None]]
    ) -> None:
        self._until_unlocked = until_unlocked
        self._job = job
        self._host = host
        self._delay = delay
        self._waiting: dict[str, None] = {}
        self._in_hand = ""
        self._task: asyncio.Task[None] | None = None

    @property
    def pending(self) -> int:
        return sum(map(self.pending_for, {*self._waiting, self._in_hand}))

    def has_work_for(self, name: str) -> bool:
        return name in self._waiting or name == self._in_hand

    def notice(self, name: str) -> None:
        if self.pending_for(name):
            self._waiting[name] = None
            self._task = self._task or asyncio.create_task(self._run())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def pending_for(self, name: str) -> int:
        character = self._host.state.characters.get(name)
        return self._job.pending(character) if character else 0

    async def _run(self) -> None:
        await asyncio.sleep(self._delay)
        self._delay = 0
        while self._waiting:
            await self._until_unlocked()
            name = self._in_hand = next(iter(self._waiting))
            del self._waiting[name]
            try:
                if self.pending_for(name):
                    result = await self._job.work(self._host.state.characters[name])
                    # A change of state cancels this task, so its work never reaches the new one.
                    await self._host.perform(result)
            except Exception as error:
                # The character's next write, or the next start, tries again.
                expected = isinstance(error, FolkmindError)
                _log.warning("Background work on %r failed: %s", name, error, exc_info=not expected)
            else:
                # To the back of the line, so that one busy character starves no other.
                self._waiting.pop(name, None)
                self.notice(name)
        self._in_hand, self._task = "", None
