"""Worlds"""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol import limits
from folkmind_protocol.events import Event
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.settings import WorldSettings
from folkmind_protocol.values import Name


class WorldInfo(TypedDict):
    """A world's state of affairs.

    `clock` is "wall" or "game". `cold_agents` are still being loaded or indexed. `pending_jobs` is
    0 once that and all other background work is done. `commits` counts from when the world was
    opened.
    """

    name: str
    clock: str
    settings: dict[str, Any]
    cold_agents: int
    pending_jobs: int
    commits: int


class ConfigureWorld(Operation, scope=Scope.ADMIN, call=Call.QUEUED):
    """Changes the given settings and keeps the others."""

    settings: WorldSettings


class GetWorldInfo(Operation, scope=Scope.READ, returns=WorldInfo):
    """Returns the world's name, clock and settings, and what it is busy with."""


class ListWorlds(Operation, scope=Scope.ADMIN, writes=False, returns=list[str], needs_state=False):
    """Returns the names of the sidecar's worlds, sorted."""


class PreloadAgents(Operation, scope=Scope.READ, call=Call.QUEUED):
    """Brings these characters into memory before the others, after a start or a load."""

    names: Annotated[list[Name], Field(max_length=limits.MAX_COUNT)]


class Flush(Operation, scope=Scope.WRITE, bulk=True, quota_exempt=True, any_epoch=True):
    """Waits until every earlier write of this client is on disk."""


@dataclass
class SettingsChanged(Event):
    """The world's settings changed. These are all of them."""

    settings: dict[str, Any]
