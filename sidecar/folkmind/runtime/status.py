"""The operations that ask about a world's work, or steer it."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from folkmind.runtime.commits import Action
from folkmind.runtime.live_state import LiveState
from folkmind.world.callers import Caller
from folkmind.world.failures import as_folkmind_error, not_retryable
from folkmind.world.feature import handler
from folkmind.world.kinds import CLOCK
from folkmind.world.state import WorldState
from folkmind_protocol import limits
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.events import Event
from folkmind_protocol.operations.worlds import (
    Flush,
    GetWorldInfo,
    ListWorlds,
    PreloadAgents,
    WorldInfo,
)


@dataclass(eq=False)
class _Preload:
    caller: Caller
    names: deque[str]
    size: int = 0


class StatusHandlers:
    def __init__(
        self, name: str, live: LiveState, list_worlds: Callable[[], Awaitable[list[str]]] | None
    ) -> None:
        self._name = name
        self._live = live
        self._list_worlds = list_worlds
        self._preloads: list[_Preload] = []

    @handler
    def get_world_info(self, state: WorldState, request: GetWorldInfo) -> WorldInfo:
        preloading = sum(len(preload.names) for preload in self._preloads)
        return WorldInfo(
            name=self._name,
            clock="game" if state.records.get(CLOCK) else "wall",
            settings=state.settings.model_dump(),
            cold_agents=self._live.loader.waiting + preloading,
            pending_jobs=self._live.pending_jobs + preloading,
            commits=self._live.queue.commits,
        )

    @handler
    def list_worlds(self, state: WorldState, request: ListWorlds) -> Action:
        list_all = self._list_worlds if state.caller and state.caller.sees_other_worlds else None

        async def act() -> tuple[list[str], list[Event]]:
            return await list_all() if list_all else [self._name], []

        return act

    @handler
    def preload_agents(
        self, state: WorldState, request: PreloadAgents
    ) -> asyncio.Task[FolkmindError | None]:
        assert state.caller
        preload = _Preload(state.caller, deque(request.names))
        self._preloads.append(preload)
        return asyncio.create_task(self._preload(preload))

    def leave(self, caller: Caller) -> None:
        """Ends a caller's preloads early."""
        for preload in self._preloads:
            if preload.caller is caller:
                preload.names.clear()

    async def _preload(self, preload: _Preload) -> FolkmindError | None:
        def load_next() -> None:
            state = self._live.state
            if preload.names:
                with state.seeing_secrets(preload.caller.sees_secrets):
                    preload.size += state.searching(preload.names[0]).whole.estimate_bytes()
                preload.names.popleft()
            if preload.size >= state.settings.ram_megabytes * limits.MIB:
                preload.names.clear()  # More would only push out the first.

        try:
            while preload.names:
                await self._live.when_loaded(load_next)
                await asyncio.sleep(0)
        except Exception as error:
            return not_retryable(as_folkmind_error(error))
        finally:
            self._preloads.remove(preload)
        return None

    @handler
    def flush(self, state: WorldState, request: Flush) -> None:
        """Like every write, it is answered once all before it are on disk."""
