"""Shares out a sidecar's time for long calls, which slow everybody while they run."""

import asyncio
import time
from collections.abc import Callable

from folkmind_protocol.operations import OPERATIONS

# So much of each call is free, so that the saves and loads of a small world never add up.
_FREE_SECONDS = 0.05
# Work on a thread or in the database only slows the others. Work on the event loop stops them.
_STALL_WEIGHT = 5
# A game may do this much long work at once, as it does when it starts.
_BURST_SECONDS = 1.0
_MOST_OTHERS = 50
# Within the 30 s that a client waits for a read.
_LONGEST_REST = 20.0
_POLL_SECONDS = 0.1


class LongWork:
    """For one holder of a token, whose long calls run one at a time.

    Past a burst, each second of them makes the next wait a second for each of the `others` who use
    the sidecar. Short calls never wait, except behind a long one.
    """

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._paid_until = self._rest_until = 0.0
        self._found_long: set[str] = set()

    @property
    def rest(self) -> float:
        return max(0.0, self._rest_until - time.monotonic())

    @property
    def is_in_debt(self) -> bool:
        return self._turn.locked() or self._paid_until > time.monotonic()

    def expects(self, op: str) -> bool:
        """Whether a small request of this operation must take a turn."""
        operation = OPERATIONS.get(op)
        is_always_long = operation is not None and (operation.heavy or operation.lengthy)
        return is_always_long or (op in self._found_long and self.rest > 0)

    async def take_turn(self, others: Callable[[], int]) -> Callable[[], None]:
        """Returns what ends the turn."""
        await self._turn.acquire()
        # The others may leave meanwhile, or the sidecar may have to stop.
        while self.rest and others():
            await asyncio.sleep(min(self.rest, _POLL_SECONDS))
        began = time.monotonic()

        def end() -> None:
            self._charge(time.monotonic() - began, others)
            self._turn.release()

        return end

    def note(self, op: str, on_loop: float, on_thread: float, others: Callable[[], int]) -> None:
        """Counts the seconds of a call that may have been long without warning."""
        if self._charge(on_loop * _STALL_WEIGHT + on_thread, others):
            self._found_long.add(op)

    def _charge(self, seconds: float, others: Callable[[], int]) -> bool:
        if seconds <= _FREE_SECONDS:
            return False
        now, price = time.monotonic(), min(others(), _MOST_OTHERS)
        owed = max(0.0, self._paid_until - now) + (seconds - _FREE_SECONDS) * price
        burst = _BURST_SECONDS * price
        self._paid_until = now + min(owed, burst + _LONGEST_REST)
        self._rest_until = self._paid_until - burst
        return True
