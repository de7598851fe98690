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

_Agents = Annotated[list[Name], Field(max_length=limits.MAX_COUNT)]


class WorldInfo(TypedDict):
    """A world's present state.

    `clock` is "wall" (real time) or "game". `cold_agents` is the number of characters that are
    still being preloaded or indexed. `pending_jobs` is 0 when that and all other background work is
    done. `commits` counts the commits since the world was opened.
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
    """Returns the world's name, clock and settings, and how much background work is left."""


class ListWorlds(Operation, scope=Scope.ADMIN, writes=False, returns=list[str], needs_state=False):
    """Returns the names of the sidecar's worlds, sorted."""


class PreloadAgents(Operation, scope=Scope.READ, call=Call.QUEUED):
    """Loads these characters and prepares their searches, so that their first calls are fast.

    The answer comes when they are ready, or when they fill the setting `ram_megabytes`. Other calls
    do not wait for it.
    """

    names: _Agents


class WatchAgents(Operation, scope=Scope.READ, call=Call.QUEUED):
    """Keeps these characters loaded, and keeps the answers to all their hot reads in the addon.

    The answer comes when they are ready. They stay watched through loads and reconnections.
    """

    names: _Agents


class UnwatchAgents(Operation, scope=Scope.READ, call=Call.QUEUED):
    """Stops watching these characters, however often they were watched."""

    names: _Agents


class Flush(
    Operation, scope=Scope.WRITE, bulk=True, quota_exempt=True, any_epoch=True, in_play=True
):
    """Waits until every earlier write of this client is on disk."""


@dataclass
class SettingsChanged(Event):
    """The world's settings changed. `settings` has all of them, not only the changed ones."""

    settings: dict[str, Any]
