"""The requests that need slow work, away from the event loop, before they touch the state."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeAlias

from folkmind.world.handlers import HANDLERS
from folkmind.world.handlers.block_tools import searched_query
from folkmind.world.handlers.imports import known_names, merge
from folkmind.world.handlers.search import EmbeddedQuery
from folkmind.world.state import WorldState
from folkmind_protocol.operation import Operation
from folkmind_protocol.operations.blocks import CallTool
from folkmind_protocol.operations.prompts import BuildPrompt
from folkmind_protocol.operations.saves import ImportFiles
from folkmind_protocol.operations.search import ExplainSearch, SearchMemories

_Searching: TypeAlias = SearchMemories | ExplainSearch | CallTool | BuildPrompt


def needs_preparation(request: object, state: WorldState) -> bool:
    if isinstance(request, _Searching):
        model = state.services.sentence_model
        by_meaning = model and model.identity and state.settings.semantic_weight
        return bool(by_meaning and _query(request))
    return isinstance(request, ImportFiles)


async def prepare(request: Operation, state: WorldState) -> Callable[[WorldState], Any]:
    """Returns what is left to do, for whichever state the world has by then."""
    if isinstance(request, ImportFiles):
        from folkmind.importing.files import read_files  # Here, to keep it out of start-up.

        imported = await asyncio.to_thread(read_files, request.files, known_names(state))
        return lambda current: merge(current, imported)
    model = state.services.sentence_model
    assert model and isinstance(request, _Searching)
    query = EmbeddedQuery(model.identity, await model.embed_query(_query(request)))
    return lambda current: HANDLERS[type(request)](current, request, query)


def _query(request: _Searching) -> str:
    if isinstance(request, BuildPrompt):
        return request.context.query
    return searched_query(request) if isinstance(request, CallTool) else request.query
