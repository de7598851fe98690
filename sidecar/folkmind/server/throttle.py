"""Paces the requests of a world's players. Nothing is refused: a connection is read more slowly."""

import time
from collections.abc import Container

from folkmind.server.long_work import LongWork
from folkmind_protocol.operation import Scope
from folkmind_protocol.operations import OPERATIONS

# A game may make this many seconds' worth of requests at once, as it does when it starts.
_BURST_SECONDS = 5
# The part of the sidecar's time that one world, or one player, may keep taking.
_TIME_SHARE = 0.25
# A heavy operation's work is mostly in the database, where the time does not show.
_HEAVY_SECONDS = 1
_HOLDERS_KEPT = 4096


class Throttle:
    """For one holder of a token. While its `world` is over the rate, it gets only its share."""

    def __init__(self, requests_per_second: float, world: "WorldThrottle | None" = None) -> None:
        self.long_work = LongWork() if world else None
        self._world = world
        self._interval = 1 / requests_per_second
        self._paid_until = 0.0

    @property
    def wait(self) -> float:
        return max(0.0, self._paid_until - time.monotonic() - _BURST_SECONDS)

    @property
    def is_in_debt(self) -> bool:
        owes_rest = self.long_work is not None and self.long_work.is_in_debt
        return owes_rest or self._paid_until > time.monotonic()

    def charge(
        self, message: object, began: float, scopes: Container[str] = frozenset(Scope)
    ) -> float:
        """Counts a message taken since `began`. Returns how long to wait before the next."""
        now = time.monotonic()
        cost = max(self._interval, (now - began) / _TIME_SHARE)
        op = message.get("op") if isinstance(message, dict) else None
        operation = OPERATIONS.get(op) if isinstance(op, str) else None
        if operation and operation.heavy and operation.is_allowed(scopes):
            cost += _HEAVY_SECONDS
        if self._world:
            cost *= self._world.charge(self, cost, now)
        self._paid_until = max(self._paid_until, now) + cost
        return self.wait


class WorldThrottle:
    def __init__(self, requests_per_second: float) -> None:
        self._rate = requests_per_second
        self._paid_until = 0.0
        # Kept after a holder's connections end, or it would gain by connecting anew.
        self._holders: dict[str, Throttle] = {}
        # When each last asked, the longest ago first.
        self._active: dict[Throttle, float] = {}

    def of(self, holder: str, *, is_admin: bool) -> Throttle:
        """An admin has the whole rate, whatever players do."""
        if len(self._holders) > _HOLDERS_KEPT:
            self._holders = {name: each for name, each in self._holders.items() if each.is_in_debt}
        if holder not in self._holders:
            self._holders[holder] = Throttle(self._rate, None if is_admin else self)
        return self._holders[holder]

    def charge(self, holder: Throttle, cost: float, now: float) -> int:
        """Returns among how many the rate must be shared. That is 1 while there is enough."""
        self._active.pop(holder, None)
        self._active[holder] = now
        while self._active[first := next(iter(self._active))] < now - 2 * _BURST_SECONDS:
            del self._active[first]
        self._paid_until = min(max(self._paid_until, now) + cost, now + 2 * _BURST_SECONDS)
        return len(self._active) if self._paid_until > now + _BURST_SECONDS else 1
