"""Listing and counting memories."""

from bisect import bisect_left, bisect_right

import numpy as np

from folkmind.memory import ranking
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.operations import retrieval as messages
from folkmind_protocol.validation import quoted


@handler
def get_memory(state: WorldState, request: messages.GetMemory) -> Memory | None:
    return state.reading(request.agent).table.get(request.id)


@handler
def get_memories(state: WorldState, request: messages.GetMemories) -> list[Memory]:
    return _most_salient(state, request.agent, request.filter, request.count)


@handler
def get_memories_since(state: WorldState, request: messages.GetMemoriesSince) -> list[Memory]:
    cutoff = state.now - request.hours_ago * ranking.HOUR
    conditions = MemoryFilter.model_construct(after_timestamp=cutoff)
    return _most_salient(state, request.agent, conditions, request.count)


@handler
def get_memories_with_agent(
    state: WorldState, request: messages.GetMemoriesWithAgent
) -> list[Memory]:
    conditions = MemoryFilter(participant=request.other_agent)
    return _most_salient(state, request.agent, conditions, request.count)


def _most_salient(
    state: WorldState, agent: str, conditions: MemoryFilter, count: int
) -> list[Memory]:
    table = state.reading(agent).table
    half_life = state.settings.half_life_hours
    rows = ranking.most_salient(table, table.select(conditions), count, state.now, half_life)
    return state.retrieve(agent, table.at(rows))


@handler
def get_recent_memories(state: WorldState, request: messages.GetRecentMemories) -> list[Memory]:
    table = state.reading(request.agent).table
    rows = ranking.newest(table, np.flatnonzero(table.active), request.count)
    return state.retrieve(request.agent, table.at(rows))


@handler
def get_memory_page(state: WorldState, request: messages.GetMemoryPage) -> messages.MemoryPage:
    if request.cursor and not request.cursor.isdecimal():
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"cursor should be empty or come from the page before, got {quoted(request.cursor)}",
        )
    character = state.reading(request.agent)
    rows = character.table.select(request.filter)
    if request.newest_first:
        rows = rows[::-1]
        if request.cursor:
            rows = rows[rows < bisect_left(character.orders, int(request.cursor))]
    elif request.cursor:
        rows = rows[rows >= bisect_right(character.orders, int(request.cursor))]
    page = rows[: request.count]
    cursor = str(character.orders[page[-1]]) if len(page) < len(rows) else ""
    return messages.MemoryPage(memories=character.table.at(page), cursor=cursor)


@handler
def count_memories(state: WorldState, request: messages.CountMemories) -> int:
    # A tally counts secrets too.
    if request.filter.model_fields_set - {"include_consolidated"} or not state.sees_secrets:
        return len(state.reading(request.agent).table.select(request.filter))
    tally = state.tally(request.agent)
    if tally is None:
        return 0
    return tally["total"] if request.filter.include_consolidated else tally["active"]


@handler
def list_agents(state: WorldState, request: messages.ListAgents) -> list[str]:
    if state.sees_secrets:
        return state.agents()
    return [each.name for each in state.reading_all(state.agents()) if len(each.table)]
