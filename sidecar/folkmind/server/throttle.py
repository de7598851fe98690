"""Paces one world's requests. Nothing is refused: its connections are read more slowly."""

import time

from folkmind_protocol.operations import OPERATIONS

# A game may make this many seconds' worth of requests at once, as it does when it starts.
_BURST_SECONDS = 5
# The part of the sidecar's time that one world may keep taking.
_TIME_SHARE = 0.25
# A heavy operation's work is mostly in the database, where the time does not show.
_HEAVY_SECONDS = 1


class Throttle:
    def __init__(self, requests_per_second: float) -> None:
        self._interval = 1 / requests_per_second
        self._paid_until = 0.0

    @property
    def wait(self) -> float:
        return max(0.0, self._paid_until - time.monotonic() - _BURST_SECONDS)

    def charge(self, message: object, began: float) -> float:
        """Counts a message taken since `began`. Returns how long to wait before the next."""
        now = time.monotonic()
        cost = max(self._interval, (now - began) / _TIME_SHARE)
        op = message.get("op") if isinstance(message, dict) else None
        if isinstance(op, str) and op in OPERATIONS and OPERATIONS[op].heavy:
            cost += _HEAVY_SECONDS
        self._paid_until = max(self._paid_until, now) + cost
        return self.wait
