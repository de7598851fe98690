"""Numbers that change with time, in a form that the addon can work out too."""

import math
from typing import NamedTuple


class Curve(NamedTuple):
    """A base, plus amounts that each halve from a moment on, kept within a range.

    `terms` are (amount, moment). `half_life` is in seconds, and 0 means that nothing fades.
    """

    terms: tuple[tuple[float, float], ...]
    half_life: float
    base: float = 0.0
    low: float = -math.inf
    high: float = math.inf

    def at(self, now: float) -> float:
        value = self.base
        for amount, since in self.terms:
            fades = self.half_life and now > since
            value += amount * 0.5 ** ((now - since) / self.half_life) if fades else amount
        return max(self.low, min(self.high, value))
