"""Makes an empty write when a feature waits for a time on the wall clock, which moves by itself."""

import asyncio
from contextlib import suppress

from folkmind.world.host import Host
from folkmind.world.kinds import CLOCK
from folkmind_protocol.errors import FolkmindError

# For a time that passed while the world was closed, so that its game can listen first.
_SHORTEST_WAIT = 1.0


class Alarm:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._time: float | None = None
        self._task: asyncio.Task[None] | None = None

    def follow_state(self) -> None:
        state = self._host.state
        times = (each.next_alarm(state) for each in state.hooks if each.next_alarm)
        time = min((each for each in times if each is not None), default=None)
        if time != self._time:
            self.stop()
            if time is not None and state.records.get(CLOCK) is None:
                self._time = time
                self._task = asyncio.create_task(self._ring(time - state.now))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._time = self._task = None

    async def _ring(self, seconds: float) -> None:
        await asyncio.sleep(max(seconds, _SHORTEST_WAIT))
        self._time = self._task = None
        with suppress(FolkmindError):  # The next write does the same.
            await self._host.perform(lambda state: None)
