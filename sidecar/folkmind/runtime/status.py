"""The operations that ask about a world's work, or steer it."""

from collections.abc import Awaitable, Callable

from folkmind.runtime.commits import Action
from folkmind.runtime.live_state import LiveState
from folkmind.world.feature import handler
from folkmind.world.kinds import CLOCK
from folkmind.world.state import WorldState
from folkmind_protocol.events import Event
from folkmind_protocol.operations.worlds import (
    Flush,
    GetWorldInfo,
    ListWorlds,
    PreloadAgents,
    WorldInfo,
)


class StatusHandlers:
    def __init__(
        self, name: str, live: LiveState, list_worlds: Callable[[], Awaitable[list[str]]] | None
    ) -> None:
        self._name = name
        self._live = live
        self._list_worlds = list_worlds

    @handler
    def get_world_info(self, state: WorldState, request: GetWorldInfo) -> WorldInfo:
        return WorldInfo(
            name=self._name,
            clock="game" if state.records.get(CLOCK) else "wall",
            settings=state.settings.model_dump(),
            cold_agents=self._live.loader.waiting,
            pending_jobs=self._live.pending_jobs,
            commits=self._live.queue.commits,
        )

    @handler
    def list_worlds(self, state: WorldState, request: ListWorlds) -> Action:
        list_all = self._list_worlds if state.caller and state.caller.sees_other_worlds else None

        async def act() -> tuple[list[str], list[Event]]:
            return await list_all() if list_all else [self._name], []

        return act

    @handler
    def preload_agents(self, state: WorldState, request: PreloadAgents) -> None:
        self._live.loader.schedule(request.names, first=True)

    @handler
    def flush(self, state: WorldState, request: Flush) -> None:
        """Like every write, it is answered once all before it are on disk."""
