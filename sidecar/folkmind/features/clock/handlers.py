"""The world's clock."""

import math

from folkmind.world.feature import handler
from folkmind.world.kinds import CLOCK, GameClock
from folkmind.world.state import WorldState
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.clock import AdvanceTime, GetTime, SetTime, TimeChanged


@handler
def set_time(state: WorldState, request: SetTime) -> None:
    clock = state.records.get(CLOCK)
    if clock is None:
        leave_wall_clock(state, request.seconds, shift_memories=request.shift_memories)
    start = clock["start"] if clock else request.seconds
    set_clock(state, GameClock(now=request.seconds, start=start))


@handler
def advance_time(state: WorldState, request: AdvanceTime) -> None:
    clock = state.records.get(CLOCK)
    if clock is None:
        raise FolkmindError(
            ErrorCode.WRONG_CLOCK,
            "This world runs on the wall clock, which cannot be advanced. Call set_time first. The"
            " game_time setting does not reach a world that holds memories until new_game.",
        )
    now = clock["now"] + request.seconds
    _require_in_range(now)
    set_clock(state, GameClock(now=now, start=clock["start"]))


@handler
def get_time(state: WorldState, request: GetTime) -> float:
    return state.follow(None)


def set_clock(state: WorldState, clock: GameClock) -> None:
    state.records.put(CLOCK, "", clock)
    state.events.append(TimeChanged(clock["now"]))


def leave_wall_clock(state: WorldState, game_time: float, *, shift_memories: bool) -> None:
    if state.agents() and not shift_memories:
        raise FolkmindError(
            ErrorCode.WRONG_CLOCK,
            "This world has memories dated by the wall clock, and game time would make their ages"
            " wrong. Call set_time(seconds, true) to shift them so that they keep their ages.",
        )
    seconds = math.floor(game_time) - math.floor(state.now)
    with state.seeing_secrets():
        everyone = state.editing_all(sorted(state.tallies()))
        for hook in filter(None, (each.on_clock_shift for each in state.hooks)):
            hook(state, everyone, seconds)


def wind_back(state: WorldState, ended: WorldState) -> None:
    clock = ended.records.get(CLOCK)
    if state.settings.game_time:
        state.records.put(CLOCK, "", GameClock(now=state.settings.start_time, start=None))
    elif clock and clock["start"] is not None:
        state.records.put(CLOCK, "", GameClock(now=clock["start"], start=clock["start"]))


def _require_in_range(seconds: float) -> None:
    if abs(seconds) > limits.MAX_SECONDS:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"seconds would lead to the time {seconds}; the limit is {limits.MAX_SECONDS}",
        )
