"""Prompt text."""

from folkmind.prompt.memories import format_memories
from folkmind.prompt.time_labels import time_label
from folkmind.world.handlers.registry import handler
from folkmind.world.state import WorldState
from folkmind_protocol.operations.prompts import FormatMemoriesForPrompt, FormatTimestamp


@handler
def format_memories_for_prompt(state: WorldState, request: FormatMemoriesForPrompt) -> str:
    text, used = format_memories(
        state.reading(request.agent).table,
        request.context.other_agent,
        state.now,
        state.settings.half_life_hours,
    )
    state.retrieve(request.agent, used)
    return text


@handler
def format_timestamp(state: WorldState, request: FormatTimestamp) -> str:
    return time_label(request.timestamp, state.now)
