"""Numbers that change with time, in a form that the addon can work out too."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_TOO_SMALL_TO_COMPARE = 1e-290
# So that rounding cannot make two curves cross before the time that was worked out.
_SAFETY = 0.999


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

    def plus(self, other: "Curve") -> "Curve":
        """For two with the same half-life."""
        return self._replace(terms=self.terms + other.terms)


def order_ends_at(curves: Sequence[Curve], now: float) -> float:
    """Until when curves that fade to 0, and are now sorted by falling size, surely stay so."""
    sizes = [abs(curve.at(now)) for curve in curves]
    rates = [1 / curve.half_life if curve.half_life else 0.0 for curve in curves]
    moments = [[since for _, since in curve.terms] for curve in curves]
    lasts = math.inf
    for at, (size, rate) in enumerate(zip(sizes, rates, strict=True)):
        if rate and max(moments[at], default=now) > now:
            return now
        if rate and size:
            lasts = min(lasts, math.log2(size / _TOO_SMALL_TO_COMPARE) / rate)
        if at == 0 or not size:
            continue
        if rates[at - 1] > rate:
            lasts = min(lasts, math.log2(sizes[at - 1] / size) / (rates[at - 1] - rate))
        elif rate and math.isclose(sizes[at - 1], size) and moments[at - 1] != moments[at]:
            return now  # Rounding decides.
    return now + max(lasts, 0.0) * _SAFETY
