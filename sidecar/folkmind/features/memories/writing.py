"""Adding, changing and forgetting memories."""

from folkmind.features.memories import facts
from folkmind.memory import summaries
from folkmind.memory.entries import from_given
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory, NewMemory
from folkmind_protocol.operations import memories as messages


@handler
def add_memory(state: WorldState, request: messages.AddMemory) -> str:
    return _add(state, request.agent, [request.memory])[0]


@handler
def add_memories(state: WorldState, request: messages.AddMemories) -> list[str]:
    return _add(state, request.agent, request.memories)


def _add(state: WorldState, agent: str, given: list[NewMemory]) -> list[str]:
    given = [facts.completed(state, memory) for memory in given]
    character = state.editing(agent)
    given_ids = {memory.id for memory in given}

    def is_taken(memory_id: str) -> bool:
        return memory_id in given_ids or character.uses_id(memory_id)

    now = state.now
    memories = [from_given(memory, memory.id or state.mint_id(is_taken), now) for memory in given]
    character.editor.add(memories, now, state.settings.memory_limit)
    return [memory.id for memory in memories]


@handler
def update_memory(state: WorldState, request: messages.UpdateMemory) -> None:
    changes = {name: value for name, value in request.changes if value is not None}
    if changes.pop("id", request.id) != request.id:
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, "update_memory: an id cannot be changed")
    facts.require_valid(state, changes.get("facts", ()))
    editor = state.editing(request.agent).editor
    editor.update(request.id, changes, state.now, state.settings.memory_limit)


@handler
def forget_memory(state: WorldState, request: messages.ForgetMemory) -> None:
    state.editing(request.agent).editor.forget(request.id)


@handler
def forget_agent(state: WorldState, request: messages.ForgetAgent) -> None:
    """What was authored for it still counts as applied, so the next start does not revive it."""
    state.require_secrets(request.op)
    if state.remove(request.agent):
        state.events.append(messages.AgentForgotten(request.agent))


@handler
def consolidate_old_memories(state: WorldState, request: messages.ConsolidateOldMemories) -> None:
    state.editing(request.agent).editor.consolidate_old(state.now, state.settings.memory_limit)


@handler
def summarize_memories_by_week(
    state: WorldState, request: messages.SummarizeMemoriesByWeek
) -> list[Memory]:
    now = state.now
    return summaries.by_week(
        from_given(facts.completed(state, each), "", now) for each in request.memories
    )
