"""How tracked numbers move."""

from collections.abc import Mapping
from typing import Literal

from folkmind.archive.contents import Reading, Track

Direction = Literal["rising", "stable", "falling"]

# As shares of the number: a change too small to speak of, and the pace assumed at the start.
_NEGLIGIBLE = 0.05
_FIRST_PACE = 0.15
# As multiples of the usual change: where a jump begins, and where it counts in full.
_SLIGHT_JUMP = 2
_FULL_JUMP = 6
_PACE_SMOOTHING = 0.2


def advanced(
    track: Track | None, now: Reading, turns: int, word_values: Mapping[str, float]
) -> tuple[Track, float]:
    """The track after a new reading, and how much of a jump that was, from 0 to 1."""
    if track is None:
        return Track(start=now, now=now, pace=None), 0.0
    before, after = _worth(track["now"], word_values), _worth(now, word_values)
    if before is None or after is None:
        return Track(start=track["start"], now=now, pace=track["pace"]), float(track["now"] != now)
    change = abs(after - before) / turns
    pace = track["pace"]
    if pace is None:
        usual, pace = _FIRST_PACE * max(abs(before), 1), change
    else:
        usual = max(pace, _NEGLIGIBLE / _SLIGHT_JUMP * max(abs(before), abs(after)), 1e-9)
        pace += _PACE_SMOOTHING * (change - pace)
    jump = (change / usual - _SLIGHT_JUMP) / (_FULL_JUMP - _SLIGHT_JUMP)
    # Few digits, so that a trip through Godot's JSON changes nothing.
    moved = Track(start=track["start"], now=now, pace=float(f"{pace:.4g}") if pace > 1e-9 else 0.0)
    return moved, max(0.0, min(1.0, jump))


def direction(then: Reading, now: Reading, word_values: Mapping[str, float]) -> Direction | None:
    """None where a word of unknown worth makes it impossible to say."""
    before, after = _worth(then, word_values), _worth(now, word_values)
    if before is None or after is None:
        return "stable" if then == now else None
    if abs(after - before) <= _NEGLIGIBLE * max(abs(before), abs(after)):
        return "stable"
    return "rising" if after > before else "falling"


def _worth(reading: Reading, word_values: Mapping[str, float]) -> float | None:
    return word_values.get(reading) if isinstance(reading, str) else reading
