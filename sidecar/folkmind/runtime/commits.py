"""Takes accepted writes to the store in order, and answers them once they are there."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from folkmind.runtime.calls import Call
from folkmind.runtime.ledger import Ledger
from folkmind.world.failures import as_folkmind_error, not_retryable
from folkmind.world.records import ChangeSet
from folkmind.world.state import Effects
from folkmind.world.store import WorldStore
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.events import Event

_log = logging.getLogger(__name__)

# Work on the store that must see every earlier write and no later one. Gives a result and events.
Action: TypeAlias = Callable[[], Awaitable[tuple[Any, list[Event]]]]

REPLAYED = object()
# A frame that is already in the socket reaches its handler in so many passes of the event loop.
_PASSES_TO_READ = 2
_EVENTS_PER_SLICE = 64
_CHANGES_PER_SLICE = 2048


@dataclass
class _Batch:
    changes: ChangeSet = field(default_factory=dict)
    partitions: set[str] = field(default_factory=set)
    events: list[Event] = field(default_factory=list)
    answers: list[tuple[Call, Any]] = field(default_factory=list)
    action: tuple[Call, Action] | None = None
    watchers: list[asyncio.Future[FolkmindError | None]] = field(default_factory=list)

    @property
    def stands_alone(self) -> bool:
        call = self.action and self.action[0]
        return bool(call and not call.stamp and not getattr(call.request, "needs_state", True))


class CommitQueue:
    """Writes that arrive while one commit runs all share the next."""

    def __init__(
        self,
        store: WorldStore,
        publish: Callable[[Event], None],
        on_stored: Callable[[], None],
        on_failure: Callable[[set[str]], None],
    ) -> None:
        """`on_failure` gets the partitions whose changes were lost."""
        self.ledger = Ledger(())
        self.commits = 0
        # From the store's `open`, and 0 until then.
        self.fence = 0
        self._store = store
        self._publish = publish
        self._on_stored = on_stored
        self._on_failure = on_failure
        self._being_stored: set[str] = set()
        self._batches: deque[_Batch] = deque()
        self._runner: asyncio.Task[None] | None = None

    def add(self, effects: Effects) -> None:
        batch = self._open_batch()
        if batch.changes:
            batch.changes.update(effects.changes)
        else:
            batch.changes = effects.changes  # Copying a very large one would hold others up.
        batch.partitions |= effects.partitions
        batch.events.extend(effects.events)

    def has_changes_of(self, partition: str) -> bool:
        """Whether the store still lacks some."""
        waiting = (partition in batch.partitions for batch in self._batches)
        return partition in self._being_stored or any(waiting)

    def answer_after_commit(self, call: Call, outcome: Any) -> None:
        self._open_batch().answers.append((call, outcome))

    def committed(self) -> Awaitable[FolkmindError | None]:
        """Ends once all that was added is in the store, or with the reason why it is not."""
        watcher = asyncio.get_running_loop().create_future()
        self._open_batch().watchers.append(watcher)
        return asyncio.shield(watcher)

    def add_action(self, call: Call, action: Action) -> None:
        self._append(_Batch(action=(call, action)))

    async def drain(self) -> None:
        while self._runner:
            await asyncio.shield(self._runner)

    def _open_batch(self) -> _Batch:
        if not self._batches or self._batches[-1].action:
            self._append(_Batch())
        return self._batches[-1]

    def _append(self, batch: _Batch) -> None:
        self._batches.append(batch)
        if not self._runner:
            self._runner = asyncio.create_task(self._run())

    async def _run(self) -> None:
        # A game sends its queued writes just ahead of a blocking read. That read goes first, or
        # it would lose the interpreter to the store's thread at each of its array operations.
        for _ in range(_PASSES_TO_READ):
            await asyncio.sleep(0)
        while self._batches:
            batch = self._batches.popleft()
            self._being_stored = batch.partitions
            if action := batch.action:
                await self._act(batch, *action)
            try:
                await self._commit(batch)
            except Exception as error:
                # What an action did is done, also if the ledger could not note it.
                self._fail([] if action else [batch], as_folkmind_error(error))
                if not action:
                    continue
            await self._deliver(batch)
        self._runner = None

    async def _act(self, batch: _Batch, call: Call, action: Action) -> None:
        try:
            outcome, batch.events = await action()
        except Exception as error:
            outcome = not_retryable(as_folkmind_error(error))
        batch.action = None
        batch.answers.append((call, outcome))

    async def _commit(self, batch: _Batch) -> None:
        batch.changes |= self.ledger.record(
            (call.stamp, outcome)
            for call, outcome in batch.answers
            if call.stamp and outcome is not REPLAYED
        )
        if batch.changes:
            await self._store.commit(batch.changes, self.fence)
            self.commits += 1

    async def _deliver(self, batch: _Batch) -> None:
        self._being_stored = set()
        events = batch.events[::-1]
        batch.events.clear()
        # A large batch is sent and freed in slices.
        while events or len(batch.changes) > _CHANGES_PER_SLICE:
            for _ in range(min(len(events), _EVENTS_PER_SLICE)):
                self._publish(events.pop())
            for _ in range(min(len(batch.changes), _CHANGES_PER_SLICE)):
                batch.changes.popitem()
            if events or batch.changes:
                await asyncio.sleep(0)
        self._on_stored()
        for call, outcome in batch.answers:
            replayed = call.stamp if outcome is REPLAYED else None
            call.answer(self.ledger.outcome(replayed) if replayed else outcome)
        for watcher in batch.watchers:
            watcher.set_result(None)

    def _fail(self, batches: list[_Batch], error: FolkmindError) -> None:
        """Also fails all that wait, except the calls that need neither them nor the ledger."""
        _log.error("A commit failed: %s", error)
        batches += [batch for batch in self._batches if not batch.stands_alone]
        self._batches = deque(batch for batch in self._batches if batch.stands_alone)
        self._being_stored = set()
        self._on_failure({partition for batch in batches for partition in batch.partitions})
        for batch in batches:
            for call, _ in [*batch.answers, *filter(None, [batch.action])]:
                call.answer(error)
            for watcher in batch.watchers:
                watcher.set_result(error)
