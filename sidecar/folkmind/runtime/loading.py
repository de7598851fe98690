"""Brings characters into memory and indexes them, in slices that let requests in between."""

import asyncio
import logging
from collections.abc import Callable, Iterable

from folkmind.world.character import Character, loading_order
from folkmind.world.kinds import MEMORY, TALLY
from folkmind.world.records import AGENT, Record
from folkmind.world.state import NotLoaded, WorldState
from folkmind.world.store import WorldStore
from folkmind_protocol.errors import FolkmindError

_log = logging.getLogger(__name__)

# Each is about a millisecond of work.
_LOADED_PER_SLICE = 128
_INDEXED_PER_SLICE = 16
# A real pause, not only a pass of the event loop, so that the store's thread gets the interpreter.
_BACKGROUND_PAUSE = 0.001


class CharacterLoader:
    """Serves one `WorldState`, and is stopped with it."""

    def __init__(
        self, state: WorldState, store: WorldStore, on_loaded: Callable[[str], None]
    ) -> None:
        self._state = state
        self._store = store
        self._on_loaded = on_loaded
        self._waiting: dict[str, None] = {}
        self._loads: dict[str, asyncio.Task[None]] = {}
        self._background: asyncio.Task[None] | None = None
        self._pace = state.services.background_loading
        self._stopped = False

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def schedule(self, names: Iterable[str], *, first: bool = False) -> None:
        wanted = dict.fromkeys(name for name in names if self._needs_work(name))
        if first:
            self._waiting = wanted | self._waiting
        else:
            self._waiting.update(wanted)
        if self._waiting and not self._background:
            self._background = asyncio.create_task(self._run())

    async def demand(self, needed: NotLoaded) -> None:
        """Loads characters for a request, at full speed and ahead of the background."""
        with self._pace.paused():
            if needed.memory_id:
                partitions = await self._store.holders(MEMORY.name, needed.memory_id)
                names = [partition.removeprefix(AGENT) for partition in partitions]
                self._state.note_stored_holders(needed.memory_id, names)
            for name in needed.names:
                await self._load_once(name)
                while needed.indexed and self._needs_work(name):
                    self._state.characters[name].catch_up(_INDEXED_PER_SLICE)
                    await asyncio.sleep(0)

    def stop(self) -> None:
        self._stopped = True
        self._waiting.clear()

    def _needs_work(self, name: str) -> bool:
        character = self._state.characters.get(name)
        unfinished = character.backlog > 0 if character else self._state.is_unloaded(name)
        return unfinished and not self._stopped

    async def _run(self) -> None:
        while self._waiting:
            async with self._pace.one_at_a_time:
                if self._waiting and not self._pace.must_pause:
                    await self._step(next(iter(self._waiting)))
                await asyncio.sleep(_BACKGROUND_PAUSE)
        self._background = None

    async def _step(self, name: str) -> None:
        if not self._needs_work(name):
            del self._waiting[name]
        elif character := self._state.characters.get(name):
            character.catch_up(_INDEXED_PER_SLICE)
        else:
            try:
                await self._load_once(name)
            except Exception as error:
                expected = isinstance(error, FolkmindError)
                if not (expected and self._stopped):  # Its world was closed meanwhile.
                    _log.error("Could not load %r: %s", name, error, exc_info=not expected)
                self._waiting.pop(name, None)

    async def _load_once(self, name: str) -> None:
        if self._stopped or not self._state.is_unloaded(name):
            return
        if name not in self._loads:
            self._loads[name] = asyncio.create_task(self._load(name))
            self._loads[name].add_done_callback(lambda _: self._loads.pop(name))
        await asyncio.shield(self._loads[name])

    async def _load(self, name: str) -> None:
        records: list[Record] = []
        async for page in self._store.load(AGENT + name):
            if self._stopped:
                return
            records.extend(page)
        records.sort(key=loading_order)
        tally = self._state.records.get(TALLY, name)
        language = self._state.settings.language
        character = Character(name, language, tally["added"] if tally else 0)
        for start in range(0, len(records), _LOADED_PER_SLICE):
            character.load(records[start : start + _LOADED_PER_SLICE])
            await asyncio.sleep(0)
        if self._stopped:
            return
        if language != self._state.settings.language:
            character.set_language(self._state.settings.language)
        self._state.characters[name] = character
        self._on_loaded(name)


_releases: set[asyncio.Task[None]] = set()


def release_gradually(characters: dict[str, Character]) -> None:
    """Empties `characters`. Freeing a large world all at once would stall every other."""
    leaving = list(characters.values())
    characters.clear()

    async def release() -> None:
        while leaving:
            await asyncio.sleep(_BACKGROUND_PAUSE)
            leaving.pop()

    task = asyncio.create_task(release())
    _releases.add(task)
    task.add_done_callback(_releases.discard)
