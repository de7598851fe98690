"""Finds the handler of an operation."""

from collections.abc import Callable
from typing import Any, TypeVar

from folkmind.world.state import WorldState
from folkmind_protocol.operation import Operation

HandlerT = TypeVar("HandlerT", bound=Callable[[WorldState, Any], Any])

HANDLERS: dict[type[Operation], Callable[..., Any]] = {}


# What applies authored content, kept in the set-up partition, to the empty state of a new game.
NEW_GAME_STEPS: list[Callable[[WorldState], None]] = []


def at_new_game(step: Callable[[WorldState], None]) -> Callable[[WorldState], None]:
    NEW_GAME_STEPS.append(step)
    return step


# What moves a feature's stored times by so many seconds when a world leaves the wall clock.
CLOCK_SWITCH_STEPS: list[Callable[[WorldState, int], None]] = []


def at_clock_switch(step: Callable[[WorldState, int], None]) -> Callable[[WorldState, int], None]:
    """Every character is in memory when the step runs, in `state.characters`."""
    CLOCK_SWITCH_STEPS.append(step)
    return step


def handler(function: HandlerT) -> HandlerT:
    """Registers a function for the operation that its `request` is annotated with.

    A handler never waits, and may be run again if it asks for a cold character. If it raises, its
    changes are undone, which costs a reload: check first where that is easy.
    """
    HANDLERS[function.__annotations__["request"]] = function
    return function
