"""Changes to a character's memories by somebody who may not read its secrets."""

from collections.abc import Iterable

from folkmind.memory.editor import MemoryEditor
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory
from folkmind_protocol.validation import quoted


class PublicEditor(MemoryEditor):
    """Works on another editor's table. No secret can be named, and no answer depends on its text.

    Consolidation still takes in secrets, since they share the active set.
    """

    def __init__(self, editor: MemoryEditor) -> None:
        vars(self).update(vars(editor))

    def add(self, memories: Iterable[Memory], now: float, limit: int) -> None:
        new = []
        for memory in memories:
            if self.table.is_secret(memory.id):
                give_way(self.agent, memory)
            else:
                new.append(memory)
        super().add(new, now, limit)

    def require(self, memory_id: str) -> Memory:
        if self.table.is_secret(memory_id):
            raise self._not_found(memory_id)
        return super().require(memory_id)


def give_way(agent: str, memory: Memory) -> None:
    """For a memory whose id is a hidden secret's. Comparing the two would confirm a guess.

    A secret is taken for a repeat, and left out. Anything else is refused.
    """
    if not memory.secret:
        raise FolkmindError(
            ErrorCode.ID_CONFLICT,
            f"The id {quoted(memory.id)} is not free for {quoted(agent)}. Use another id.",
        )
