"""Every operation and event. Written by `python -m folkmind_protocol.generate`; do not edit."""

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Operation
from folkmind_protocol.operations import (
    administration,
    archive,
    beliefs,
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
    temporary,
    worlds,
)

MODULES = (
    administration,
    archive,
    beliefs,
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
    temporary,
    worlds,
)
OPERATIONS = {each.op: each for each in Operation.__subclasses__()}
EVENTS = {each.event: each for each in Event.__subclasses__()}
