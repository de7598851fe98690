"""Background work on memories: the final text of summaries, and sentence vectors."""

from itertools import islice

import numpy as np

from folkmind.memory.entries import gist
from folkmind.memory.summaries import HIGHLIGHTS, quotable
from folkmind.search.meaning import embedded_text, to_text
from folkmind.world.character import Character
from folkmind.world.feature import Job, JobResult
from folkmind.world.host import Host
from folkmind.world.kinds import EMBEDDING, Embedding
from folkmind.world.services import Highlighter, SentenceModel
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory

SUMMARIES = "summaries"
_EMBEDDED_AT_ONCE = 8


def jobs_for(host: Host) -> dict[str, Job]:
    services = host.state.services
    jobs: dict[str, Job] = {}
    if services.highlighter:
        jobs[SUMMARIES] = SummaryJob(services.highlighter)
    if services.sentence_model:
        jobs["embeddings"] = EmbeddingJob(services.sentence_model)
    return jobs


def finishing(name: str, summary_id: str, sources: list[Memory], text: list[Memory]) -> JobResult:
    """Gives a draft its `text`, unless its sources have changed since that was chosen."""

    def finish(state: WorldState) -> None:
        editor = character.editor if (character := state.loaded(name)) else None
        if editor and summary_id in editor.drafts and editor.sources(summary_id) == sources:
            state.editing(name).editor.finish_summary(summary_id, text)

    return finish


class SummaryJob:
    """Gives draft summaries their final text."""

    def __init__(self, highlighter: Highlighter) -> None:
        self._highlighter = highlighter

    def pending(self, character: Character) -> int:
        return len(character.editor.drafts)

    async def work(self, character: Character) -> JobResult:
        editor = character.editor
        summary_id = next(iter(editor.drafts))
        sources = editor.sources(summary_id)
        offered = quotable(sources)
        chosen = await self._highlighter.choose(
            [gist(memory) for memory in offered],
            [memory.importance for memory in offered],
            HIGHLIGHTS,
        )
        return finishing(character.name, summary_id, sources, [offered[at] for at in chosen])


class EmbeddingJob:
    """Gives memories their sentence vectors."""

    def __init__(self, model: SentenceModel) -> None:
        self._model = model

    def pending(self, character: Character) -> int:
        if self._model.is_loading:
            return 1
        model = self._model.identity
        return len(character.embeddings.missing(model)) if model else 0

    async def work(self, character: Character) -> JobResult:
        await self._model.loaded()
        name, model = character.name, self._model.identity
        # The newest first, since they are the likeliest to be asked about.
        missing = reversed(character.embeddings.missing(model)) if model else iter(())
        memories = character.table.at(np.fromiter(islice(missing, _EMBEDDED_AT_ONCE), np.intp))
        texts = [embedded_text(memory) for memory in memories]
        vectors = await self._model.embed(texts) if texts else []

        def store(state: WorldState) -> None:
            current = state.loaded(name)
            for memory, text, vector in zip(memories, texts, vectors, strict=True):
                now = current.table.get(memory.id) if current else None
                if current and now and embedded_text(now) == text:
                    current.embeddings.put(current.table.row_of[memory.id], model, vector)
                    stored = Embedding(model=model, vector=to_text(vector))
                    state.records.changes[current.partition, EMBEDDING.name, memory.id] = stored

        return store
