"""A world's turns with the language model, which run beside its requests and hold none up."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

from folkmind.dialogue.chat import LanguageModel, Meter
from folkmind.dialogue.conduct import Conduct
from folkmind.features.conversation.between_turns import BetweenTurns
from folkmind.features.conversation.records import NO_MODEL, charge, conduct_for
from folkmind.features.conversation.speaking import Speaking
from folkmind.world.callers import Caller
from folkmind.world.failures import as_folkmind_error, not_retryable
from folkmind.world.feature import handler
from folkmind.world.host import Host
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.conversation import (
    MAX_OPEN_TURNS,
    CancelTurn,
    Converse,
    Reply,
    ReplyFailed,
    ReplyFinished,
    ReplyStreamed,
    WaitForReply,
)
from folkmind_protocol.validation import quoted

_log = logging.getLogger(__name__)

_Commit: TypeAlias = Awaitable[FolkmindError | None]
_Outcome: TypeAlias = tuple[Reply, _Commit]

_ENDINGS_KEPT = 256
_KeptT = TypeVar("_KeptT")


@dataclass(eq=False)
class _OpenTurn:
    id: str
    request: Converse
    conduct: Conduct
    caller: Caller
    sees_secrets: bool
    ending: asyncio.Future[Reply | FolkmindError] = field(default_factory=asyncio.Future)
    shown: str = ""
    # Ends in the step in which it stores the turn, so stopping it stores nothing.
    talk: asyncio.Task[_Outcome] | None = None
    stopped_by: FolkmindError | None = None

    def say(self, text: str) -> None:
        # An SDK may swallow a cancellation, so a stopped turn is also refused at its last word.
        if self.stopped_by:
            raise asyncio.CancelledError
        if text != self.shown:
            piece, self.shown = text.removeprefix(self.shown), text
            self.caller.push(ReplyStreamed(self.id, self.request.agent, piece, text))

    def stop(self, cause: FolkmindError) -> None:
        self.stopped_by = self.stopped_by or cause
        if self.talk:
            self.talk.cancel()


class _EndedTurn(NamedTuple):
    ending: Reply | FolkmindError
    sees_secrets: bool


class Turns:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._open: dict[str, _OpenTurn] = {}
        self._endings: dict[str, _EndedTurn] = {}
        # The addon chooses an id, and waits for it before it learns that the turn never began.
        self._refusals: dict[str, FolkmindError] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        # A character's turns take place in order, so that each knows the one before.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.between_turns = BetweenTurns()

    @handler
    def wait_for_reply(
        self, state: WorldState, request: WaitForReply
    ) -> Reply | FolkmindError | asyncio.Future[Reply | FolkmindError]:
        turn = self._open.get(request.id) or self._endings.get(request.id)
        # Its reply may draw on a secret.
        if turn is None or (turn.sees_secrets and not state.sees_secrets):
            return self._refusals.get(request.id) or _unknown(request.id)
        if isinstance(turn, _OpenTurn) and state.caller:
            turn.caller = state.caller
        return turn.ending

    @handler
    def cancel_turn(self, state: WorldState, request: CancelTurn) -> None:
        turn = self._open.get(request.id)
        if turn and (state.sees_secrets or not turn.sees_secrets):
            turn.stop(FolkmindError(ErrorCode.TURN_CANCELLED, "The turn was cancelled."))

    def interrupt(self, cause: str) -> None:
        for turn in self._open.values():
            turn.stop(FolkmindError(ErrorCode.TURN_INTERRUPTED, f"{cause} Nothing was stored."))

    async def close(self) -> None:
        self.interrupt("The sidecar is stopping.")
        await asyncio.gather(*self._tasks)

    @handler
    def converse(self, state: WorldState, request: Converse) -> str:
        self._refusals.pop(request.id, None)
        try:
            return self._begin(state, request)
        except FolkmindError as error:
            _keep(self._refusals, request.id, FolkmindError(error.code, error.message))
            raise

    def _begin(self, state: WorldState, request: Converse) -> str:
        model, caller = state.services.language_model, state.caller
        assert caller
        if request.options.speaks_first != (not request.text.strip()) or request.text.isspace():
            raise FolkmindError(
                ErrorCode.INVALID_ARGUMENT,
                "converse: text must not be blank. Only with the option speaks_first, it must be"
                " empty.",
            )
        conduct = conduct_for(state, request)
        if model is None:
            raise FolkmindError(ErrorCode.NO_MODEL, NO_MODEL)
        if request.id in self._open or request.id in self._endings:
            message = f"A turn already has the id {quoted(request.id)}. Leave `id` empty."
            raise FolkmindError(ErrorCode.ID_CONFLICT, message)
        if len(self._open) >= MAX_OPEN_TURNS:
            message = f"{MAX_OPEN_TURNS} turns are open. Wait for one to end, or cancel it."
            raise FolkmindError(ErrorCode.BUSY, message)
        turn = _OpenTurn(request.id or uuid4().hex, request, conduct, caller, caller.sees_secrets)
        self._open[turn.id] = turn
        self.between_turns.end()
        task = asyncio.create_task(self._run(turn, model, self._host.committed()))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return turn.id

    async def _run(self, turn: _OpenTurn, model: LanguageModel, entered: _Commit) -> None:
        # Only once the ledger has the call on disk, so that no replay can run it again.
        if refusal := await entered:
            self._close(turn, not_retryable(refusal))
            return
        agent, meter = turn.request.agent, Meter()
        ending: Reply | FolkmindError
        try:
            ending, stored = await self._talk(turn, model, meter)
            if failure := await stored:
                raise failure
        except Exception as error:
            ending = not_retryable(as_folkmind_error(error))
            if not turn.stopped_by:
                _log.warning("A turn of %r failed: %s", agent, ending)
            with suppress(FolkmindError):
                await self._host.perform(lambda state: charge(state, agent, meter))
        _keep(self._endings, turn.id, _EndedTurn(ending, turn.sees_secrets))
        if isinstance(ending, FolkmindError):
            error_fields = {"code": ending.code, "message": ending.message}
            turn.caller.push(ReplyFailed(turn.id, agent, error_fields))
        else:
            turn.caller.push(ReplyFinished(turn.id, agent, ending))
        self._close(turn, ending)

    async def _talk(self, turn: _OpenTurn, model: LanguageModel, meter: Meter) -> _Outcome:
        async def talk() -> _Outcome:
            async with self._locks.setdefault(turn.request.agent, asyncio.Lock()):
                speaking = Speaking(
                    self._host,
                    model,
                    turn.request,
                    turn.conduct,
                    meter,
                    turn.say,
                    sees_secrets=turn.sees_secrets,
                )
                return await speaking.take_turn(), self._host.committed()

        if not turn.stopped_by:
            turn.talk = asyncio.create_task(talk())
            await asyncio.wait([turn.talk])
            if not turn.talk.cancelled():
                return turn.talk.result()
        raise turn.stopped_by or FolkmindError(ErrorCode.TURN_INTERRUPTED, "The turn was ended.")

    def _close(self, turn: _OpenTurn, ending: Reply | FolkmindError) -> None:
        del self._open[turn.id]
        if not self._open:
            self.between_turns.begin()
        turn.ending.set_result(ending)


def _keep(latest: dict[str, _KeptT], turn_id: str, ending: _KeptT) -> None:
    latest[turn_id] = ending
    if len(latest) > _ENDINGS_KEPT:
        del latest[next(iter(latest))]


def _unknown(turn_id: str) -> FolkmindError:
    return FolkmindError(
        ErrorCode.TURN_INTERRUPTED,
        f"The sidecar knows no turn {quoted(turn_id)}. It has restarted since, or converse was"
        f" refused, or the id is wrong or over {_ENDINGS_KEPT} turns old.",
    )
