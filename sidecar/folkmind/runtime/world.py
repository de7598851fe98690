"""One world at work: takes calls in order, runs each one's handler, and answers it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from folkmind.runtime import replacements
from folkmind.runtime.administration import AdministrationHandlers
from folkmind.runtime.calls import Call
from folkmind.runtime.commits import REPLAYED
from folkmind.runtime.eviction import release_gradually
from folkmind.runtime.live_state import LiveState
from folkmind.runtime.registry import HANDLERS, PREPARATIONS
from folkmind.runtime.revocations import is_revoked
from folkmind.runtime.slots import SlotHandlers
from folkmind.runtime.status import StatusHandlers
from folkmind.runtime.watchers import Watchers
from folkmind.world.callers import Caller, ConnectedCaller
from folkmind.world.failures import as_folkmind_error, not_retryable
from folkmind.world.feature import handlers_in
from folkmind.world.services import Services
from folkmind.world.state import Effects, NotLoaded, TakesLong
from folkmind.world.store import WorldStore
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.events import Event
from folkmind_protocol.operation import Operation

_log = logging.getLogger(__name__)

_PREPARATIONS = {**PREPARATIONS, **replacements.PREPARATIONS}


class _Execution(NamedTuple):
    """`outcome` is an exception, a result, a future of one, or an `Action` that will give one."""

    outcome: Any
    effects: Effects | None = None
    has_failed: bool = False


class World:
    def __init__(
        self,
        name: str,
        store: WorldStore,
        services: Services,
        max_bytes: int = 0,
        max_slots: int = 0,
        list_worlds: Callable[[], Awaitable[list[str]]] | None = None,
    ) -> None:
        self.name = name
        self.callers: set[ConnectedCaller] = set()
        # When it was last opened, called or left, by the monotonic clock.
        self.used_at = time.monotonic()
        live = self._live = LiveState(store, services, self._publish, max_bytes, max_slots)
        self._loop: asyncio.AbstractEventLoop
        self.watchers = Watchers(live)
        self._status = StatusHandlers(name, live, list_worlds)
        self._own_handlers = handlers_in(
            replacements,
            replacements.NewGameHandler(live.quota),
            SlotHandlers(live),
            AdministrationHandlers(self.callers),
            self._status,
            self.watchers,
            *live.components,
        )

    @property
    def epoch(self) -> int:
        return self._live.queue.ledger.epoch

    @property
    def is_deleted(self) -> bool:
        return self._live.is_deleted

    def has_revoked(self, subject: str, issued_at: float) -> bool:
        return is_revoked(self._live.state, subject, issued_at)

    async def open(self) -> None:
        """A damaged world opens too. Its calls fail, except those that can replace it."""
        async with self._live.lock:
            await self._live.refresh(allow_damage=True)

    async def close(self) -> None:
        for caller in self.callers:
            self.leave(caller)
        self.watchers.close()
        await self._live.close()

    def leave(self, caller: Caller) -> None:
        """Ends what the world does for a caller that will make no more calls."""
        self.watchers.leave(caller)
        self._status.leave(caller)

    def unload_characters(self) -> None:
        """Frees the memory of all that are not watched, unless there is work to do."""
        if self._live.is_ready and not self._live.pending_jobs:
            self._live.evict(everybody=True)

    def attempt(self, call: Call) -> bool:
        """Takes a call if that needs no waiting, as is usual. Otherwise use `submit`."""
        request = call.request
        if not self._live.is_ready:
            return False
        if isinstance(request, Operation) and (
            request.replacing or self._preparation(request) or self._wants_measuring(request)
        ):
            return False
        try:
            self._take(call)
        except (NotLoaded, TakesLong):
            return False
        return True

    async def submit(self, call: Call) -> None:
        """Returns once the call has taken effect. Its answer may come later."""
        request, live = call.request, self._live
        try:
            if isinstance(request, FolkmindError):
                await live.when_loaded(partial(self._take, call))
            elif request.replacing:
                async with live.lock:
                    await self._replace(call, request)
            elif not request.needs_state:
                if call.stamp and not await live.has_ledger():
                    call.stamp = None
                await live.until_unlocked()
                self._take(call)
            else:
                if self._wants_measuring(request):
                    async with live.lock:
                        await live.queue.drain()
                        await live.quota.measure()
                await live.until_ready()
                prepared = await self._prepare(call, request)
                await live.retry_with_loads(partial(self._take_anywhere, call, *prepared))
        except Exception as error:
            call.answer(as_folkmind_error(error))

    def _wants_measuring(self, request: Operation) -> bool:
        return request.writes and self._live.quota.wants_measuring(request)

    def _preparation(self, request: Operation) -> Callable[[], Awaitable[Any]] | None:
        prepare = _PREPARATIONS.get(type(request))
        return prepare(self._live.state, request) if prepare else None

    async def _prepare(self, call: Call, request: Operation) -> tuple[Any, ...]:
        """Returns the handler's further arguments. A failure becomes the call's answer."""
        try:
            return (await work(),) if (work := self._preparation(request)) else ()
        except FolkmindError as error:
            call.request = error
            return ()

    def _run(self, request: Operation, *prepared: Any) -> Any:
        handle = self._own_handlers.get(type(request)) or HANDLERS[type(request)]
        return handle(self._live.state, request, *prepared)

    def _take(self, call: Call, *prepared: Any) -> None:
        if not self._is_answered_by_ledger(call):
            self._loop = asyncio.get_running_loop()
            # The handlers of the runtime and of components use the event loop.
            must_be_quick = type(call.request) in HANDLERS
            began = time.monotonic()
            self._conclude(call, self._execute(call, prepared, must_be_quick=must_be_quick))
            call.seconds_on_loop = time.monotonic() - began

    async def _take_anywhere(self, call: Call, *prepared: Any) -> None:
        with suppress(TakesLong):
            return self._take(call, *prepared)
        live, state = self._live, self._live.state
        async with live.lock:
            if live.state is not state or live.is_stale:  # It changed during the wait for the lock.
                raise NotLoaded([])
            began = time.monotonic()
            execution = await asyncio.to_thread(self._execute, call, prepared, must_be_quick=False)
            call.seconds_on_thread += time.monotonic() - began
            if live.is_stale:  # An earlier commit has failed, and this call was built on it.
                live.state.discard(execution.effects.partitions if execution.effects else ())
                live.undo()
                raise NotLoaded([])
        return self._conclude(call, execution)

    def _execute(self, call: Call, prepared: tuple[Any, ...], *, must_be_quick: bool) -> _Execution:
        """The part of a call that may run on a thread."""
        request, live, state = call.request, self._live, self._live.state
        state.caller, state.sees_secrets = call.caller, call.caller.sees_secrets
        state.on_progress = lambda event: self._loop.call_soon_threadsafe(call.caller.push, event)
        state.must_be_quick = must_be_quick
        try:
            if call.stamp and (isinstance(request, FolkmindError) or not request.any_epoch):
                live.queue.ledger.require_current(call.stamp)
            if isinstance(request, FolkmindError):
                raise request
            if call.is_large or request.lengthy:
                state.expect_long_work()
            if not call.stamp:
                return _Execution(self._run(request, *prepared))
            live.quota.require_room(request)
            return _Execution(self._run(request, *prepared), live.take_effects(request))
        except (NotLoaded, TakesLong) as signal:
            return _Execution(signal.with_traceback(None), has_failed=True)
        except Exception as error:
            return _Execution(as_folkmind_error(error), has_failed=True)
        finally:
            state.caller, state.sees_secrets = None, True
            state.on_progress, state.must_be_quick = None, False

    def _conclude(self, call: Call, execution: _Execution) -> None:
        outcome, effects, has_failed = execution
        live, state, queue = self._live, self._live.state, self._live.queue
        if has_failed:
            live.undo()
            if not isinstance(outcome, FolkmindError):
                raise outcome
        elif effects:
            live.queue_effects(effects)
        elif call.holds and isinstance(call.request, Operation):
            self.watchers.ask(call.caller, call.request)
        if call.stamp:
            queue.ledger.accept(call.stamp)
        if retrieved := state.retrieved:
            state.retrieved = None
            call.caller.push(retrieved)
        if callable(outcome):
            live.is_deleted &= not call.stamp
            queue.add_action(call, outcome)
        elif call.stamp:
            queue.answer_after_commit(call, outcome)
        elif isinstance(outcome, asyncio.Future):
            outcome.add_done_callback(lambda done: call.answer(done.result()))
        else:
            call.answer(outcome)

    def _is_answered_by_ledger(self, call: Call) -> bool:
        """Deals with a write that is out of order or was applied before."""
        if call.stamp is None:
            return False
        if call.stamp.seq <= call.stamp.oldest:
            call.caller.halted_by = None
        if call.caller.halted_by:
            call.answer(call.caller.halted_by)
        elif self._live.queue.ledger.is_replay(call.stamp):
            self._live.queue.answer_after_commit(call, REPLAYED)
        else:
            return False
        return True

    async def _replace(self, call: Call, request: Operation) -> None:
        assert call.stamp is not None
        live = self._live
        await live.queue.drain()
        await live.refresh(allow_damage=True)
        if self._is_answered_by_ledger(call):
            return
        ledger = live.queue.ledger
        try:
            ledger.require_current(call.stamp)
            prepared = await self._prepare(call, request)
            if isinstance(call.request, FolkmindError):
                raise call.request
            made = await asyncio.to_thread(self._replacement, request, *prepared)
            source, changes, event, deletes_world = made
            for slot in await live.store.list_slots() if deletes_world else ():
                await live.store.delete_slot(slot["name"], live.queue.fence)
            if not deletes_world:
                changes = await live.setup_to_rewrite() | changes
            live.invalidate()
            ledger.raise_epoch(call.stamp.client)
            changes |= ledger.record([(call.stamp, None)])
            await live.store.restore(source, changes, live.queue.fence)
        except FolkmindError as error:
            await self._refuse(call, not_retryable(error))
            return
        live.is_deleted = deletes_world
        for component in live.components:
            component.interrupt(f"The world was replaced by {request.op}.")
        release_gradually(live.state.characters)
        for caller in list(self.callers):
            caller.announce_epoch(ledger.epoch)
        self._publish(event)
        call.answer(None)
        try:
            await live.refresh()
        except FolkmindError as error:
            _log.error("Could not read the world after replacing it: %s", error)

    def _replacement(self, request: Operation, *prepared: Any) -> replacements.Replacement:
        """A slot is never refused: it kept to the quota when it was saved."""
        made: replacements.Replacement = self._run(request, *prepared)
        if not (isinstance(made.source, str) or made.deletes_world):
            self._live.quota.require_room_for(self._live.state, made.source, made.changes)
        return made

    async def _refuse(self, call: Call, error: FolkmindError) -> None:
        """Through the ledger where possible, so that a replay gets the same answer."""
        with suppress(FolkmindError):
            await self._live.refresh()
        if self._live.is_stale:
            call.answer(error)
        else:
            call.request = error
            self._take(call)

    def _publish(self, event: Event) -> None:
        for caller in list(self.callers):
            caller.push(event)
