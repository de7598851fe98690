"""Moves memories in time, when a world leaves the wall clock."""

from folkmind.features.memories.origins import LINK
from folkmind.social import knowledge
from folkmind.world.character import Character
from folkmind.world.state import WorldState
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory


def shift_memories(state: WorldState, characters: list[Character], seconds: int) -> None:
    def shifted(memory: Memory) -> Memory:
        facts = (
            fact if fact["due"] is None else fact | {"due": fact["due"] + seconds}
            for fact in memory.facts
        )
        return memory._replace(timestamp=memory.timestamp + seconds, facts=tuple(facts))

    times = (
        time
        for character in characters
        for memory in character.table
        for time in (memory.timestamp, *(fact["due"] for fact in memory.facts))
        if time is not None
    )
    if any(abs(time + seconds) > limits.MAX_SECONDS for time in times):
        # Without the time itself, which may be a secret's.
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"seconds would shift a memory's time past the limit of {limits.MAX_SECONDS}",
        )
    for character in characters:
        character.editor.rewrite(shifted)
        for memory_id, link in list(character.records.items(LINK)):
            character.records.put(LINK, memory_id, knowledge.shifted(link, seconds))
    state.silence_memory_events()
