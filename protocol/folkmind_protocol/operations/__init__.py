"""Every operation, one module to an area. Importing this package fills `OPERATIONS`."""

from folkmind_protocol.operation import OPERATIONS
from folkmind_protocol.operations import (
    archive,
    blocks,
    clock,
    conversation,
    feelings,
    knowledge,
    memories,
    prompts,
    relationships,
    retrieval,
    saves,
    search,
    worlds,
)

AREAS = (
    memories,
    retrieval,
    search,
    relationships,
    feelings,
    knowledge,
    archive,
    blocks,
    prompts,
    conversation,
    clock,
    saves,
    worlds,
)

__all__ = ["AREAS", "OPERATIONS"]
