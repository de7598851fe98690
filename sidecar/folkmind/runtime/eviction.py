"""Keeps a world's loaded characters within its budget of RAM."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable

from folkmind.world.character import Character
from folkmind.world.state import WorldState

# It makes a little more room than is needed, so that it does not sort after every load.
_FILL_AFTER_EVICTING = 0.95
_RELEASE_SECONDS = 0.001
_ROWS_RELEASED_AT_ONCE = 1000
# So many characters that are needed again so soon after leaving show that the budget is too small.
_QUICK_RETURNS = 100
_QUICK_RETURN_SECONDS = 10

_log = logging.getLogger(__name__)


class CharacterEvictor:
    """Serves one `WorldState`. The character that was used longest ago leaves first."""

    def __init__(
        self,
        state: WorldState,
        must_stay: Callable[[str], bool],
        has_jobs: Callable[[str], bool],
    ) -> None:
        self._state = state
        self._must_stay = must_stay
        self._has_jobs = has_jobs
        self._sizes: dict[str, int] = {}
        self._total = 0
        self._left_at: dict[str, float] = {}
        self._quick_returns = 0
        self.measure(state.characters)

    def measure(self, names: Iterable[str]) -> None:
        """For characters that have come, gone or changed."""
        for name in names:
            self._total -= self._sizes.pop(name, 0)
            if character := self._state.characters.get(name):
                self._sizes[name] = size = character.estimate_bytes()
                self._total += size
                if name in self._left_at:
                    self._count_return(time.monotonic() - self._left_at.pop(name))

    def _count_return(self, seconds_away: float) -> None:
        if seconds_away < _QUICK_RETURN_SECONDS:
            self._quick_returns += 1
            if self._quick_returns == _QUICK_RETURNS:
                _log.warning(
                    "The characters in use do not fit in RAM, so they are loaded again and again,"
                    " and calls are slow. Raise the world setting ram_megabytes."
                )

    def evict_to(self, budget: float) -> None:
        if self._total <= budget:
            return
        characters = self._state.characters
        free = [each for name, each in characters.items() if not self._must_stay(name)]
        free.sort(key=lambda character: character.used_at)
        if budget and free:
            free.pop()  # One that is larger than the budget must not be loaded for each call.
        free.sort(key=lambda character: self._has_jobs(character.name))
        leaving = {}
        for character in free:
            if self._total <= budget * _FILL_AFTER_EVICTING:
                break
            leaving[character.name] = self._state.unload(character.name)
            self.measure([character.name])
            self._left_at[character.name] = time.monotonic()
        release_gradually(leaving)


_releases: set[asyncio.Task[None]] = set()


def release_gradually(characters: dict[str, Character]) -> None:
    """Empties `characters`. Freeing a large world all at once would stall every other."""
    leaving = list(characters.values())
    characters.clear()

    async def release() -> None:
        while leaving:
            await asyncio.sleep(_RELEASE_SECONDS)
            rows = 0
            while leaving and rows < _ROWS_RELEASED_AT_ONCE:
                rows += len(leaving.pop().table) + 10

    if leaving:
        task = asyncio.create_task(release())
        _releases.add(task)
        task.add_done_callback(_releases.discard)
