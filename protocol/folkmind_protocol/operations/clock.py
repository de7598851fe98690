"""Clock"""

from dataclasses import dataclass

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import Duration, Flag, Seconds


class SetTime(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Sets the game time, which from then on moves only when told.

    A world on the wall clock that already holds memories needs `shift_memories`, which moves their
    timestamps so that they keep their ages. On game time, `shift_memories` does nothing.
    """

    seconds: Seconds
    shift_memories: Flag = False


class AdvanceTime(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Moves the game time forward."""

    seconds: Duration


class GetTime(Operation, scope=Scope.READ, returns=float):
    """Returns the world's time in seconds: game time, or else Unix time."""


@dataclass
class TimeChanged(Event):
    """The game time was set or advanced."""

    seconds: float
