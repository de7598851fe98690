"""Keeps a world's state in memory true to its store, and the background work that goes with it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from folkmind.features import FEATURES
from folkmind.runtime.commits import CommitQueue
from folkmind.runtime.jobs import JobRunner
from folkmind.runtime.ledger import Ledger
from folkmind.runtime.loading import CharacterLoader, release_gradually
from folkmind.runtime.quota import Quota
from folkmind.world.feature import Job
from folkmind.world.host import ComponentT, ResultT
from folkmind.world.records import AGENT, REPLAY, SETUP, WORLD, Record
from folkmind.world.services import Services
from folkmind.world.state import NotLoaded, WorldState
from folkmind.world.store import WorldStore
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.events import Event
from folkmind_protocol.operation import Operation

_log = logging.getLogger(__name__)

# After a failed commit, so that background writes do not spin on a full disk.
_JOB_DELAY = 1.0


class LiveState:
    def __init__(
        self,
        store: WorldStore,
        services: Services,
        publish: Callable[[Event], None],
        max_bytes: int,
        max_slots: int,
    ) -> None:
        self.store = store
        self.queue = CommitQueue(store, publish, self._on_failed_commit)
        self.quota = Quota(store, max_bytes, max_slots, lambda: len(self.state.characters))
        # Held while the state is being replaced, when no call may touch it.
        self.lock = asyncio.Lock()
        self.is_stale = True
        self._runners: list[JobRunner] = []
        self._job_delay = 0.0
        self._adopt(WorldState((), services, FEATURES))
        self.components = [each.component(self) for each in FEATURES if each.component]

    @property
    def is_ready(self) -> bool:
        return not (self.is_stale or self.lock.locked())

    @property
    def pending_jobs(self) -> int:
        return self.loader.waiting + sum(runner.pending for runner in self._runners)

    def component(self, sort: type[ComponentT]) -> ComponentT:
        return next(each for each in self.components if isinstance(each, sort))

    def committed(self) -> Awaitable[FolkmindError | None]:
        return self.queue.committed()

    async def perform(self, work: Callable[[WorldState], ResultT]) -> ResultT:
        def write() -> ResultT:
            try:
                result = work(self.state)
                self.queue_effects(None)
            except Exception:
                self.undo()
                raise
            self.state.retrieved = None
            return result

        return await self.when_loaded(write)

    async def when_loaded(self, work: Callable[[], ResultT]) -> ResultT:
        while True:
            await self.until_ready()
            try:
                return work()
            except NotLoaded as needed:
                await self.loader.demand(needed)

    async def until_ready(self) -> None:
        while not self.is_ready:
            async with self.lock:
                await self.refresh()

    def queue_effects(self, write: Operation | None) -> None:
        """Sends what a handler has changed on its way to the store."""
        changes, events, characters = self.state.take_effects()
        try:
            self.quota.charge(write, changes)
        except FolkmindError:
            self._discard({partition for partition, _, _ in changes})
            raise
        self.queue.add(changes, events)
        self.loader.schedule(character.name for character in characters)
        for character in characters:
            self._notice(character.name)

    def undo(self) -> None:
        """Drops what a handler changed before it failed."""
        if self.state.abandon():
            self.invalidate()

    def invalidate(self) -> None:
        """Marks the state as no longer to be trusted. The next call reloads it."""
        self.is_stale = True
        self.loader.stop()
        for runner in self._runners:
            runner.stop()
        self._runners = []

    async def refresh(self, *, allow_damage: bool = False) -> None:
        """Reloads a stale state, keeping the characters that are still true to the store."""
        if not self.is_stale:
            return
        await self.queue.drain()
        try:
            self.queue.fence = self.queue.fence or await self.store.open()
            ledger = Ledger(await self._read(REPLAY))
            records = await self._read(SETUP) + await self._read(WORLD)
            await self.quota.measure()
        except FolkmindError as error:
            if not (allow_damage and error.code == ErrorCode.DAMAGED):
                raise
            _log.error("%s", error)
            return
        self._adopt(self.state.reloaded(records))
        self.queue.ledger = ledger
        jobs: dict[str, Job] = {}
        for feature in FEATURES:
            jobs.update(feature.jobs(self) if feature.jobs else {})
        self._runners = [JobRunner(job, self, self._job_delay) for job in jobs.values()]
        self._job_delay = 0.0
        self.is_stale = False
        self.loader.schedule(self.state.agents())
        for name in self.state.characters:
            self._notice(name)

    async def close(self) -> None:
        for component in self.components:
            await component.close()
        async with self.lock:
            self.invalidate()
            await self.queue.drain()
            await self.store.close()
            release_gradually(self.state.characters)
            # A world and its parts refer to each other, and full collections are rare.
            self._adopt(self.state.reloaded(()))
            self.queue.ledger = Ledger(())

    def _adopt(self, state: WorldState) -> None:
        self.state = state
        self.loader = CharacterLoader(state, self.store, self._notice)

    def _notice(self, name: str) -> None:
        for runner in self._runners:
            runner.notice(name)

    def _on_failed_commit(self, partitions: set[str]) -> None:
        self._job_delay = _JOB_DELAY
        self._discard(partitions)

    def _discard(self, partitions: set[str]) -> None:
        """Forgets what is in memory of partitions whose changes will not reach the store."""
        self.invalidate()
        for partition in partitions:
            if partition.startswith(AGENT):
                self.state.characters.pop(partition.removeprefix(AGENT), None)

    async def _read(self, partition: str) -> list[Record]:
        return [record async for page in self.store.load(partition) for record in page]
