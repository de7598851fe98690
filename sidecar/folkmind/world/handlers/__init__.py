"""What each operation does to a world's state, one module to an area."""

from folkmind.world.handlers import (
    archive,
    authored,
    block_tools,
    blocks,
    clock,
    conversation,
    feelings,
    groups,
    knowledge,
    memories,
    prompts,
    relationships,
    retrieval,
    search,
    settings,
)
from folkmind.world.handlers.registry import HANDLERS

__all__ = [
    "HANDLERS",
    "archive",
    "authored",
    "block_tools",
    "blocks",
    "clock",
    "conversation",
    "feelings",
    "groups",
    "knowledge",
    "memories",
    "prompts",
    "relationships",
    "retrieval",
    "search",
    "settings",
]
