"""Searching memories."""

from folkmind.memory.table import SUMMARY_CATEGORY, MemoryTable
from folkmind.search.index import SearchIndex
from folkmind.world.handlers.registry import handler
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.search import ExplainSearch, SearchExplanation, SearchMemories


@handler
def search_memories(state: WorldState, request: SearchMemories) -> list[Memory]:
    found = _index(state, request).search(
        request.query, request.count, request.filter, state.now, state.settings
    )
    return state.retrieve(request.agent, found)


@handler
def explain_search(state: WorldState, request: ExplainSearch) -> list[SearchExplanation]:
    return _index(state, request).explain(
        request.query, request.count, request.filter, state.now, state.settings
    )


def _index(state: WorldState, request: SearchMemories | ExplainSearch) -> SearchIndex:
    if request.filter.category != SUMMARY_CATEGORY:
        return state.searching(request.agent).index
    # The lasting index leaves summaries out, since they would repeat their sources in every result.
    table = state.reading(request.agent).table
    summaries = MemoryTable()
    for memory in table.at(table.select(request.filter, consolidated_by_default=True)):
        summaries.append(memory)
    return SearchIndex(summaries, state.settings.language)
