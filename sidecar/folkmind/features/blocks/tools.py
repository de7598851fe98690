"""The memory tools, as a model is told of them and calls them."""

from typing import Any

from folkmind.blocks import archival_tools, core_tools, tools
from folkmind.blocks.guidance import system_prompt_addition
from folkmind.blocks.mistakes import Mistake
from folkmind.blocks.tool_calls import ToolCall, read_call
from folkmind.features.blocks.records import block_settings, blocks_of, write_block
from folkmind.features.memories.search import (
    EmbeddedQuery,
    Embedding,
    embedding_of,
    search_memories,
)
from folkmind.features.memories.writing import add_memory
from folkmind.prompt.time_labels import time_label
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind.world.wording import wording_of
from folkmind_protocol.operations.blocks import (
    CallTool,
    GetSystemPromptAddition,
    GetToolsDefinitions,
)
from folkmind_protocol.operations.memories import AddMemory
from folkmind_protocol.operations.search import SearchMemories


@handler
def get_tools_definitions(state: WorldState, request: GetToolsDefinitions) -> list[dict[str, Any]]:
    return tools.definitions(request.format)


@handler
def get_system_prompt_addition(state: WorldState, request: GetSystemPromptAddition) -> str:
    return system_prompt_addition(blocks_of(state, request.agent), block_settings(state))


@handler
def call_tool(state: WorldState, request: CallTool, embedded: EmbeddedQuery | None = None) -> str:
    try:
        return run_tool(state, request.agent, read_call(request.name, request.arguments), embedded)
    except Mistake as mistake:
        return mistake.reply


def embed_query(state: WorldState, request: CallTool) -> Embedding | None:
    try:
        call = read_call(request.name, request.arguments)
    except Mistake:
        return None
    return embedding_of(state, call.texts.get("query", ""))


def run_tool(
    state: WorldState, agent: str, call: ToolCall, embedded: EmbeddedQuery | None = None
) -> str:
    """Returns the text for the model. A `Mistake` is raised before anything has changed."""
    if call.tool is tools.SEARCH:
        return _search(state, agent, call, embedded)
    if call.tool is tools.INSERT:
        add_memory(state, AddMemory(agent=agent, memory=archival_tools.note(call)))
        return archival_tools.STORED
    block, reply = core_tools.decide(call, blocks_of(state, agent), block_settings(state))
    write_block(state, agent, block, editor=agent)
    return reply


def _search(state: WorldState, agent: str, call: ToolCall, embedded: EmbeddedQuery | None) -> str:
    query, now = call.texts["query"], state.now
    request = SearchMemories(agent=agent, query=query, count=call.limit)
    found = search_memories(state, request, embedded)
    wording = wording_of(state)
    return archival_tools.search_reply(query, found, lambda time: time_label(time, now, wording))
