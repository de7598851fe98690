"""An exchange as a memory, from which later turns read it back."""

from folkmind.dialogue.chat import Exchange
from folkmind.memory import ranking
from folkmind.memory.entries import one_line
from folkmind.memory.table import MemoryTable
from folkmind_protocol import limits
from folkmind_protocol.memories import MemoryFilter, NewMemory
from folkmind_protocol.operations.conversation import Converse

TAG = "dialogue"
# After so long a silence a conversation is over, and is recalled like any other memory.
_CONVERSATION_SECONDS = 3600


def as_memory(request: Converse, reply: str) -> NewMemory:
    content = "\n".join(
        [
            _prefix(request.speaker) + one_line(request.text),
            _prefix(request.agent) + one_line(reply),
        ]
    )
    return NewMemory(
        content=content[: limits.MAX_TEXT_LENGTH],
        participants=[request.speaker],
        tags=[TAG],
        importance=request.options.importance,
        location=request.options.location,
        secret=request.options.secret,
    )


def recent(table: MemoryTable, request: Converse, count: int, now: float) -> dict[str, Exchange]:
    """By memory id, oldest first. What the game has edited or forgotten is so here too."""
    wanted = MemoryFilter.model_construct(
        participant=request.speaker, tags=[TAG], after_timestamp=now - _CONVERSATION_SECONDS
    )
    speaker, agent = _prefix(request.speaker), _prefix(request.agent)
    found = {}
    for memory in reversed(table.at(ranking.newest(table, table.select(wanted), count))):
        said, _, reply = memory.content.partition("\n")
        if said.startswith(speaker) and reply.startswith(agent):
            found[memory.id] = Exchange(said.removeprefix(speaker), reply.removeprefix(agent))
    return found


def _prefix(name: str) -> str:
    return f"{one_line(name)}: "
