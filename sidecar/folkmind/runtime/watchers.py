"""A world's clients that watch characters or hold answers, and what is sent to them when."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from folkmind.runtime.held_answers import EVERYBODY, HeldAnswers
from folkmind.runtime.live_state import LiveState
from folkmind.world.callers import Caller
from folkmind.world.failures import as_folkmind_error, not_retryable
from folkmind.world.feature import handler
from folkmind.world.kinds import CLOCK
from folkmind.world.questions import Question
from folkmind.world.state import Effects, WorldState
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operation import Operation
from folkmind_protocol.operations.worlds import UnwatchAgents, WatchAgents
from folkmind_protocol.wire import Tag

# Past this, the rest of an update lets other requests in between.
_SLICE_SECONDS = 0.004
# Most writes are followed by an answer within this time, and that sends their changes anyway.
_DELAY_SECONDS = 0.004
# On the wall clock, an answer that has no curve is made again at most this often.
_TICK_SECONDS = 0.1
_RETRY_SECONDS = 1.0
_MOST_ASKED = 50_000
_MOST_ASKED_BY_A_PLAYER = 5_000


@dataclass(eq=False)
class _Watcher:
    names: set[str] = field(default_factory=set)
    # Those of `names` that are still to be loaded, in order.
    loading: dict[str, None] = field(default_factory=dict)
    waits: list[tuple[set[str], asyncio.Future[FolkmindError | None]]] = field(default_factory=list)
    # These are for a client that has said `hold`.
    held: HeldAnswers | None = None
    send: Callable[[list[Any]], None] = lambda _: None
    generation: int = 0
    # Whether it was last told that its answers are current, and the game time that it was told.
    told: tuple[bool, float | None] | None = None

    @property
    def unsent(self) -> dict[str, None]:
        return self.held.unsent if self.held else self.loading

    @property
    def has_work(self) -> bool:
        return self.held.has_work if self.held else bool(self.loading)


class Watchers:
    def __init__(self, live: LiveState) -> None:
        self._live = live
        self._watchers: dict[Caller, _Watcher] = {}
        self._is_due = False
        self._game_time: float | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._tick: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None
        live.on_write, live.on_reload = self._note_write, self._note_reload

    @handler
    def watch_agents(
        self, state: WorldState, request: WatchAgents
    ) -> asyncio.Future[FolkmindError | None]:
        assert state.caller
        watcher = self._watchers.setdefault(state.caller, _Watcher())
        self._watch(watcher, request.names, is_held=False)
        done = asyncio.get_running_loop().create_future()
        watcher.waits.append(({*request.names, EVERYBODY}, done))
        return done

    @handler
    def unwatch_agents(self, state: WorldState, request: UnwatchAgents) -> None:
        if state.caller and (watcher := self._watchers.get(state.caller)):
            self._unwatch(watcher, watcher.names.intersection(request.names))
            self._send_soon()

    def hold(
        self, caller: Caller, send: Callable[[list[Any]], None], generation: int, names: list[str]
    ) -> None:
        """Starts afresh with a client that holds answers. It may have old ones of `names`."""
        watcher = self._watchers.setdefault(caller, _Watcher())
        self._unwatch(watcher, set(watcher.names))
        most = _MOST_ASKED if caller.sees_other_worlds else _MOST_ASKED_BY_A_PLAYER
        watcher.held = HeldAnswers(sees_secrets=caller.sees_secrets, most_asked=most)
        watcher.send, watcher.generation, watcher.told = send, generation, None
        self._watch(watcher, names, is_held=True)

    def ask(self, caller: Caller, request: Operation) -> None:
        """Keeps the answer to a hot read current, from now on."""
        watcher = self._watchers.get(caller)
        if watcher and watcher.held and request.hot:
            question = Question(type(request), tuple(vars(request).values()))
            watcher.held.ask(self._live.state, question)
            self._is_due = True

    def leave(self, caller: Caller) -> None:
        if watcher := self._watchers.pop(caller, None):
            self._live.release(watcher.names)
            error = FolkmindError(ErrorCode.BUSY, "The connection is closing.")
            for _, done in watcher.waits:
                done.set_result(error)

    def close(self) -> None:
        for caller in list(self._watchers):
            self.leave(caller)
        for pending in (self._timer, self._tick, self._task):
            if pending:
                pending.cancel()

    def send_changes(self) -> None:
        """Runs before every answer and event, so that no client sees one ahead of its effects."""
        if not self._is_due:
            return
        self._is_due = False
        live, deadline = self._live, time.perf_counter() + _SLICE_SECONDS
        if live.is_ready:
            self._note_game_time()
        for watcher in self._watchers.values():
            if watcher.held:
                if live.is_ready:
                    watcher.held.update(live.state, deadline)
                self._send(watcher, watcher.held)
            self._end_waits(watcher)
        if not self._task and self._find_work():
            self._task = asyncio.create_task(self._work())
        self._set_tick()

    def _watch(self, watcher: _Watcher, names: list[str], *, is_held: bool) -> None:
        new = [name for name in dict.fromkeys(names) if name and name not in watcher.names]
        if len(watcher.names) + len(new) > limits.MAX_COUNT:
            raise FolkmindError(
                ErrorCode.INVALID_ARGUMENT,
                f"A client can watch {limits.MAX_COUNT} characters. Call unwatch_agents for some.",
            )
        watcher.names.update(new)
        self._live.keep(new)
        if not watcher.held:
            watcher.loading.update(dict.fromkeys(new))
        elif new:
            for name in (EVERYBODY, *new):
                watcher.held.watch(name, is_held=is_held)
        self._send_soon(0)

    def _unwatch(self, watcher: _Watcher, names: set[str]) -> None:
        watcher.names -= names
        self._live.release(names)
        for name in names if watcher.names else (*names, EVERYBODY):
            watcher.loading.pop(name, None)
            if watcher.held:
                watcher.held.unwatch(name)

    def _all_held(self) -> Iterable[HeldAnswers]:
        return (watcher.held for watcher in self._watchers.values() if watcher.held)

    def _note_write(self, effects: Effects) -> None:
        for held in self._all_held():
            if not held.is_empty:
                held.note_write(effects)
                self._send_soon()
        self._note_game_time()

    def _note_reload(self) -> None:
        for watcher in self._watchers.values():
            if watcher.held:
                watcher.held.note_reload()
            else:
                watcher.loading = dict.fromkeys(watcher.names)
            self._send_soon()

    def _note_game_time(self) -> None:
        state = self._live.state
        clock = state.records.get(CLOCK)
        if (now := clock["now"] if clock else None) != self._game_time:
            self._game_time = now
            for held in self._all_held():
                held.note_time(state.now)

    def _send_soon(self, seconds: float = _DELAY_SECONDS) -> None:
        self._is_due = True
        if not self._timer:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        self.send_changes()

    def _set_tick(self) -> None:
        if self._tick:
            self._tick.cancel()
        expiry = min((held.next_expiry for held in self._all_held()), default=math.inf)
        if self._game_time is None and expiry < math.inf:
            seconds = max(expiry - self._live.state.services.wall_clock(), _TICK_SECONDS)
            loop = asyncio.get_running_loop()
            due = loop.time() + seconds
            # Or a client that calls often would put the tick off for ever.
            due = min(due, self._tick.when()) if self._tick else due
            self._tick = loop.call_at(due, self._on_tick)
        else:
            self._tick = None

    def _on_tick(self) -> None:
        self._tick = None
        for held in self._all_held():
            held.note_time(self._live.state.services.wall_clock())
        self._is_due = True
        self.send_changes()

    def _send(self, watcher: _Watcher, held: HeldAnswers) -> None:
        game_time = None if held.is_empty else self._game_time
        told = held.is_current, game_time
        if held.changes or told != watcher.told:
            changes, held.changes, watcher.told = held.changes, [], told
            wall_time = self._live.state.services.wall_clock()
            watcher.send([Tag.HELD, watcher.generation, *told, wall_time, changes])

    def _end_waits(self, watcher: _Watcher) -> None:
        is_current = not watcher.held or watcher.held.is_current
        while (
            watcher.waits and is_current and watcher.unsent.keys().isdisjoint(watcher.waits[0][0])
        ):
            watcher.waits.pop(0)[1].set_result(None)

    def _find_work(self) -> _Watcher | None:
        return next((each for each in self._watchers.values() if each.has_work), None)

    async def _work(self) -> None:
        """Does what needs a load, a reload or more than one slice."""
        while self._find_work():
            try:
                await self._live.when_loaded(self._take_step)
            except Exception as error:
                self._fail_waits(not_retryable(as_folkmind_error(error)))
                await asyncio.sleep(_RETRY_SECONDS)
            await asyncio.sleep(0)
        self._task = None

    def _take_step(self) -> None:
        state = self._live.state
        self._note_game_time()
        for watcher in self._watchers.values():
            if watcher.unsent:
                name = next(iter(watcher.unsent))
                state.reading(name)
                if watcher.held:
                    watcher.held.send_watched(state, name)
                else:
                    del watcher.loading[name]
                break
        self._is_due = True
        self.send_changes()

    def _fail_waits(self, error: FolkmindError) -> None:
        for watcher in self._watchers.values():
            while watcher.waits:
                watcher.waits.pop()[1].set_result(error)
            if name := next(iter(watcher.unsent), None):
                # To the back, so that one damaged character holds up no other.
                watcher.unsent[name] = watcher.unsent.pop(name)
