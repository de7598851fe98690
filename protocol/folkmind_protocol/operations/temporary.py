"""Temporary characters"""

from pydantic import Field

from folkmind_protocol.memories import NewMemories
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.operations.knowledge import Agents
from folkmind_protocol.values import Name


class AddTemporaryAgent(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Makes a character that is not part of the game's cast, with its first memories.

    When `forget_agent` removes it, all that was defined for it goes too, so no new game brings it
    back. The call does nothing if the character is already there, and fails if a lasting character
    has the name. A `FolkmindCharacter` with `temporary` makes these calls for you.
    """

    agent: Name
    memories: NewMemories = Field(default_factory=list)


class ForgetTemporaryAgents(
    Operation, scope=Scope.WRITE, call=Call.QUEUED, bulk=True, quota_exempt=True
):
    """Does `forget_agent` for every temporary character, except those in `keep`.

    Use it at the start and after a load, for those that a crash or a slot has left behind.
    """

    keep: Agents = Field(default_factory=list)
