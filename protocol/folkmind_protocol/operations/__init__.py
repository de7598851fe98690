"""Every operation, one module to an area. Importing this package fills `OPERATIONS`."""

from folkmind_protocol.operation import OPERATIONS
from folkmind_protocol.operations import (
    clock,
    memories,
    prompts,
    relationships,
    retrieval,
    saves,
    search,
    worlds,
)

AREAS = (memories, retrieval, search, relationships, prompts, clock, saves, worlds)

__all__ = ["AREAS", "OPERATIONS"]
