"""Where a world's days begin and end."""

import math
from typing import NamedTuple

from folkmind.memory.ranking import DAY


class Calendar(NamedTuple):
    """Without a `day_length`, a day is the 24 hours up to now, wherever midnight may be."""

    day_length: float = 0.0
    midnight: float = 0.0

    def days_ago(self, timestamp: float, now: float) -> int:
        if not self.day_length:
            return int((now - timestamp) // DAY)
        return self._day(now) - self._day(timestamp)

    def span(self, youngest: float, oldest: float, now: float) -> tuple[float, float]:
        """The times after the first, up to the second, that have these ages in 24-hour days."""
        scale = (self.day_length or DAY) / DAY
        return now - oldest * scale, now - youngest * scale

    def days(self, youngest: float, oldest: float, now: float) -> tuple[float, float]:
        """Like `span`, but on a calendar the ages count back from the coming midnight."""
        if not self.day_length:
            return self.span(youngest, oldest, now)
        start, end = self.span(
            youngest, oldest, self.midnight + (self._day(now) + 1) * self._length
        )
        # Timestamps are whole seconds, and midnight belongs to the day that it begins.
        return math.ceil(start) - 1, math.ceil(end) - 1

    @property
    def _length(self) -> float:
        return max(self.day_length, 1.0)

    def _day(self, time: float) -> int:
        return int((time - self.midnight) // self._length)
