"""Keeps a world's state in memory true to its store, and the background work that goes with it."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from folkmind.features import FEATURES
from folkmind.runtime.alarm import Alarm
from folkmind.runtime.commits import CommitQueue
from folkmind.runtime.eviction import CharacterEvictor, release_gradually
from folkmind.runtime.jobs import JobRunner
from folkmind.runtime.ledger import Ledger
from folkmind.runtime.loading import CharacterLoader
from folkmind.runtime.quota import Quota
from folkmind.world.feature import Job
from folkmind.world.host import ComponentT, ResultT
from folkmind.world.kinds import TALLY
from folkmind.world.records import AGENT, REPLAY, SETUP, WORLD, ChangeSet, Record
from folkmind.world.services import Services
from folkmind.world.state import Effects, NotLoaded, WorldState
from folkmind.world.store import WorldStore
from folkmind_protocol import limits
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
        self.queue = CommitQueue(store, publish, self.evict, self._on_failed_commit)
        self.quota = Quota(store, max_bytes, max_slots, lambda: self.state.records.count(TALLY))
        # Held while the state is being replaced or is on a thread, when nothing may touch it.
        self.lock = asyncio.Lock()
        self.is_stale = True
        self.on_write: Callable[[Effects], None] = lambda _: None
        self.on_reload: Callable[[], None] = lambda: None
        # How many watchers and waiting calls need each character to stay loaded.
        self._kept: Counter[str] = Counter()
        self._runners: list[JobRunner] = []
        self._alarm = Alarm(self)
        # From `delete_world` until something is stored again.
        self.is_deleted = False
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
                self.queue_effects(self.take_effects(None))
            except Exception:
                self.undo()
                raise
            self.state.retrieved = None
            return result

        return await self.when_loaded(write)

    async def when_loaded(self, work: Callable[[], ResultT]) -> ResultT:
        async def run() -> ResultT:
            return work()

        return await self.retry_with_loads(run)

    async def retry_with_loads(self, work: Callable[[], Awaitable[ResultT]]) -> ResultT:
        """Runs `work` until it has the characters that it needs. They stay until it ends."""
        kept: list[str] = []
        try:
            while True:
                await self.until_ready()
                try:
                    return await work()
                except NotLoaded as needed:
                    kept += needed.names
                    self.keep(needed.names)
                    await self.loader.demand(needed)
        finally:
            self.release(kept)

    async def until_ready(self) -> None:
        while not self.is_ready:
            async with self.lock:
                await self.refresh()

    async def has_ledger(self) -> bool:
        """Waits until it is ready, which a damaged world never is."""
        try:
            await self.until_ready()
        except FolkmindError as error:
            if error.code != ErrorCode.DAMAGED:
                raise
        return self.is_ready

    async def setup_to_rewrite(self) -> ChangeSet:
        """The copy in memory, if the store's has been damaged since it was read."""
        with suppress(FolkmindError):
            await self._read(SETUP)
            return {}
        return {record[:3]: record.value for record in self.state.records.in_partition(SETUP)}

    async def until_unlocked(self) -> None:
        while self.lock.locked():
            async with self.lock:
                pass

    def keep(self, names: Iterable[str]) -> None:
        """These are not evicted until they are released as often."""
        self._kept.update(names)

    def release(self, names: Iterable[str]) -> None:
        for name in names:
            self._kept[name] -= 1
            if not self._kept[name]:
                del self._kept[name]
        self.evict()

    def evict(self, *, everybody: bool = False) -> None:
        if self.is_ready:
            budget = self.state.settings.ram_megabytes * limits.MIB
            self._evictor.evict_to(0 if everybody else budget)

    def take_effects(self, write: Operation | None) -> Effects:
        """What a handler has changed, with only the characters that now have background work.

        It may run on the handler's thread, so all that grows with the write is done here.
        """
        effects = self.state.take_effects()
        try:
            self.quota.charge(write, effects.changes)
        except FolkmindError:
            self.state.discard(effects.partitions)
            raise
        partitions = (each for each in effects.partitions if each.startswith(AGENT))
        self._evictor.measure(each.removeprefix(AGENT) for each in partitions)
        unfinished = [
            character
            for character in effects.characters
            if character.backlog or any(each.pending_for(character.name) for each in self._runners)
        ]
        return effects._replace(characters=unfinished)

    def queue_effects(self, effects: Effects) -> None:
        """Sends them on their way to the store."""
        self.queue.add(effects)
        self.is_deleted &= not effects.changes
        self.on_write(effects)
        self._alarm.follow_state()
        self.loader.schedule(character.name for character in effects.characters)
        for character in effects.characters:
            self._notice(character.name)

    def undo(self) -> None:
        """Drops what a handler changed before it failed."""
        if self.state.abandon():
            self.invalidate()

    def invalidate(self) -> None:
        """Marks the state as no longer to be trusted. The next call reloads it."""
        self.is_stale = True
        self.loader.stop()
        self._alarm.stop()
        for runner in self._runners:
            runner.stop()
        self._runners = []
        self.on_reload()

    async def refresh(self, *, allow_damage: bool = False) -> None:
        """Reloads a stale state, keeping the characters that are still true to the store."""
        if not self.is_stale:
            return
        await self.queue.drain()
        try:
            self.queue.fence = self.queue.fence or await self.store.open()
            ledger = Ledger(await self._read(REPLAY), self.quota.ledger_bytes)
            records = await self._read(SETUP) + await self._read(WORLD)
            await self.quota.measure()
        except FolkmindError as error:
            if not (allow_damage and error.code == ErrorCode.DAMAGED):
                raise
            _log.error("%s", error)
            # A new game needs the set-up, and the epoch must go on rising.
            with suppress(FolkmindError):
                self._adopt(self.state.reloaded(await self._read(SETUP)))
            with suppress(FolkmindError):
                self.queue.ledger = Ledger(await self._read(REPLAY), self.quota.ledger_bytes)
            return
        self._adopt(self.state.reloaded(records))
        self.queue.ledger = ledger
        jobs: dict[str, Job] = {}
        for feature in FEATURES:
            jobs.update(feature.jobs(self) if feature.jobs else {})
        self._runners = [
            JobRunner(job, self, self._job_delay, self.until_unlocked) for job in jobs.values()
        ]
        self._job_delay = 0.0
        self.is_stale = False
        self._alarm.follow_state()
        self.loader.schedule(self.state.characters)
        for name in self.state.characters:
            self._notice(name)

    async def close(self) -> None:
        for component in self.components:
            await component.close()
        async with self.lock:
            self.invalidate()
            await self.queue.drain()
            await self.store.close(remove=self.is_deleted)
            release_gradually(self.state.characters)
            # A world and its parts refer to each other, and full collections are rare.
            self._adopt(self.state.reloaded(()))
            self.queue.ledger = Ledger(())

    def _adopt(self, state: WorldState) -> None:
        self.state = state
        self.loader = CharacterLoader(state, self.store, self._notice, self.until_unlocked)
        self._evictor = CharacterEvictor(state, self._must_stay, self._has_jobs)

    def _must_stay(self, name: str) -> bool:
        return name in self._kept or self.queue.has_changes_of(AGENT + name)

    def _has_jobs(self, name: str) -> bool:
        return any(runner.has_work_for(name) for runner in self._runners)

    def _notice(self, name: str) -> None:
        self._evictor.measure([name])
        for runner in self._runners:
            runner.notice(name)

    def _on_failed_commit(self, partitions: set[str]) -> None:
        self._job_delay = _JOB_DELAY
        self.state.discard(partitions)
        self.invalidate()

    async def _read(self, partition: str) -> list[Record]:
        return [record async for page in self.store.load(partition) for record in page]
