"""Searching memories."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias

from folkmind.memory.bbcode import without_bbcode
from folkmind.memory.table import SUMMARY_CATEGORY, MemoryTable
from folkmind.search.index import Search, SearchIndex
from folkmind.search.meaning import Meaning, Vector
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.search import ExplainSearch, SearchExplanation, SearchMemories

_MOST_REPEATS = 3


class EmbeddedQuery(NamedTuple):
    model: str
    vector: Vector


Embedding: TypeAlias = Callable[[], Awaitable[EmbeddedQuery]]


def embedding_of(state: WorldState, query: str) -> Embedding | None:
    """The slow work that a search by meaning needs first. None if words alone will serve."""
    model = state.services.sentence_model
    if not (model and model.identity and state.settings.semantic_weight and query):
        return None

    async def embed() -> EmbeddedQuery:
        return EmbeddedQuery(model.identity, await model.embed_query(without_bbcode(query)))

    return embed


def embed_query(state: WorldState, request: SearchMemories | ExplainSearch) -> Embedding | None:
    return embedding_of(state, request.query)


@handler
def search_memories(
    state: WorldState, request: SearchMemories, embedded: EmbeddedQuery | None = None
) -> list[Memory]:
    index, search = prepare_search(state, request, embedded)
    return state.retrieve(request.agent, believed_first(state, request.agent, index, search))


@handler
def explain_search(
    state: WorldState, request: ExplainSearch, embedded: EmbeddedQuery | None = None
) -> list[SearchExplanation]:
    index, search = prepare_search(state, request, embedded)
    believed_first(state, request.agent, index, search)
    return index.explain(search)


def believed_first(
    state: WorldState, agent: str, index: SearchIndex, search: Search
) -> list[Memory]:
    """Searches again if it found what is not believed. Weighing every fact would cost more."""
    found = index.search(search)
    for _ in range(_MOST_REPEATS):
        if not any(memory.facts for memory in found):
            break
        hooks = filter(None, (each.disbelieved for each in state.hooks))
        ids = {id_ for hook in hooks for id_ in hook(state, state.reading(agent), found)}
        if ids.issubset(search.disbelieved):
            break
        search.disbelieved = ids.union(search.disbelieved)
        found = index.search(search)
    return found


def prepare_search(
    state: WorldState, request: SearchMemories | ExplainSearch, embedded: EmbeddedQuery | None
) -> tuple[SearchIndex, Search]:
    search = Search(request.query, request.count, request.filter, state.now, state.settings)
    if request.filter.category != SUMMARY_CATEGORY:
        character = state.searching(request.agent)
        if embedded:
            search.meaning = Meaning(character.embeddings.of(embedded.model), embedded.vector)
        return character.index, search
    # The lasting index leaves summaries out, since they would repeat their sources in every result.
    table = state.reading(request.agent).table
    summaries = MemoryTable()
    for memory in table.at(table.select(request.filter, consolidated_by_default=True)):
        summaries.append(memory)
    return SearchIndex(summaries, state.settings.language), search
