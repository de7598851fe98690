"""Clock"""

from dataclasses import dataclass

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import Duration, Flag, Seconds


class SetTime(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Sets the game time. From then on, time moves only when the game moves it.

    If the world uses the wall clock (real time) and already has memories, you must give
    `shift_memories`. It moves their timestamps, so that each memory keeps its age. If the world
    already uses game time, `shift_memories` does nothing.
    """

    seconds: Seconds
    shift_memories: Flag = False


class AdvanceTime(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Moves the game time forward."""

    seconds: Duration


class GetTime(Operation, scope=Scope.READ, returns=float, hot=True):
    """Returns the world's time in seconds: game time if the world uses it, or else Unix time."""


@dataclass
class TimeChanged(Event):
    """The game time was set or advanced."""

    seconds: float
