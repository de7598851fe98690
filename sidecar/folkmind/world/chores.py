"""Slow work on characters that no request waits for."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from itertools import islice
from typing import Protocol, TypeAlias

import numpy as np

from folkmind.memory.entries import gist
from folkmind.memory.summaries import HIGHLIGHTS
from folkmind.search.meaning import embedded_text, to_text
from folkmind.world.character import Character
from folkmind.world.kinds import EMBEDDING, Embedding
from folkmind.world.lull import Lull
from folkmind.world.services import Highlighter, SentenceModel
from folkmind.world.state import WorldState
from folkmind_protocol.errors import FolkmindError

_log = logging.getLogger(__name__)

_EMBEDDED_AT_ONCE = 8

Change: TypeAlias = Callable[[WorldState], None]


class Chore(Protocol):
    def pending(self, character: Character) -> int:
        """How many pieces of this work the character has left."""

    async def prepare(self, character: Character) -> Change:
        """Does a piece. The character may change meanwhile, which the result must allow for."""


class ChoreRunner:
    """Works through one chore for one `WorldState`. Stopping it discards the work in hand."""

    def __init__(
        self, chore: Chore, apply: Callable[[Change], Awaitable[None]], delay: float
    ) -> None:
        self._chore = chore
        self._apply = apply
        self._delay = delay
        self._waiting: dict[str, Character] = {}
        self._task: asyncio.Task[None] | None = None

    @property
    def pending(self) -> int:
        return sum(map(self._chore.pending, self._waiting.values()))

    def notice(self, character: Character) -> None:
        if self._chore.pending(character):
            self._waiting[character.name] = character
            self._task = self._task or asyncio.create_task(self._run())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def _run(self) -> None:
        await asyncio.sleep(self._delay)
        self._delay = 0
        while self._waiting:
            name, character = next(iter(self._waiting.items()))
            try:
                if self._chore.pending(character):
                    await self._apply(await self._chore.prepare(character))
            except Exception as error:
                # The character's next write, or the next start, tries again.
                expected = isinstance(error, FolkmindError)
                _log.warning("Background work on %r failed: %s", name, error, exc_info=not expected)
                del self._waiting[name]
            else:
                # To the back of the line, so that one busy character starves no other.
                del self._waiting[name]
                self.notice(character)
        self._task = None


class SummaryChore:
    """Gives draft summaries their final text."""

    def __init__(self, highlighter: Highlighter) -> None:
        self._highlighter = highlighter

    def pending(self, character: Character) -> int:
        return len(character.keeper.drafts)

    async def prepare(self, character: Character) -> Change:
        keeper = character.keeper
        summary_id = next(iter(keeper.drafts))
        sources = keeper.sources(summary_id)
        chosen = await self._highlighter.choose(
            [gist(memory) for memory in sources],
            [memory.importance for memory in sources],
            HIGHLIGHTS,
        )

        def finish(state: WorldState) -> None:
            if summary_id in keeper.drafts and keeper.sources(summary_id) == sources:
                state.editing(character.name)
                keeper.finish_summary(summary_id, [sources[position] for position in chosen])

        return finish


class EmbeddingChore:
    """Gives memories their sentence vectors."""

    def __init__(self, model: SentenceModel) -> None:
        self._model = model

    def pending(self, character: Character) -> int:
        if self._model.is_loading:
            return 1
        model = self._model.identity
        return len(character.embeddings.missing(model)) if model else 0

    async def prepare(self, character: Character) -> Change:
        await self._model.loaded()
        model, table = self._model.identity, character.table
        # The newest first, since they are the likeliest to be asked about.
        missing = reversed(character.embeddings.missing(model)) if model else iter(())
        memories = table.at(np.fromiter(islice(missing, _EMBEDDED_AT_ONCE), np.intp))
        texts = [embedded_text(memory) for memory in memories]
        vectors = await self._model.embed(texts) if texts else []

        def store(state: WorldState) -> None:
            for memory, text, vector in zip(memories, texts, vectors, strict=True):
                current = table.get(memory.id)
                if current and embedded_text(current) == text:
                    character.embeddings.put(table.row_of[memory.id], model, vector)
                    stored = Embedding(model=model, vector=to_text(vector))
                    state.records.changes[character.partition, EMBEDDING.name, memory.id] = stored

        return store


def chores_for(state: WorldState, lull: Lull) -> Iterator[Chore]:
    services = state.services
    summaries: Chore | None = SummaryChore(services.highlighter) if services.highlighter else None
    if services.language_model:
        from folkmind.world import model_chores  # Here, to keep it out of start-up.

        adviser = model_chores.Adviser(state, services.language_model, lull)
        summaries = summaries and model_chores.ModelSummaryChore(adviser, summaries)
        yield model_chores.ReflectionChore(adviser)
    if summaries:
        yield summaries
    if services.sentence_model:
        yield EmbeddingChore(services.sentence_model)
