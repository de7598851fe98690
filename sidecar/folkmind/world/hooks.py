"""Where a feature can take part in what happens elsewhere in a world."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from folkmind.memory.editor import Edit
from folkmind.world.character import Character
from folkmind.world.renaming import Renaming
from folkmind_protocol.memories import Memory

# Always `WorldState`, which cannot be imported here because it runs these hooks.
StateT = TypeVar("StateT")


@dataclass(frozen=True, kw_only=True)
class Hooks(Generic[StateT]):
    """What a feature does when something happens elsewhere. Each runs within that write."""

    # Gets the empty state of a new game, and that of the game which ends.
    on_new_game: Callable[[StateT, StateT], None] | None = None
    # Moves stored times by so many seconds, when a world leaves the wall clock. It gets every
    # character, ready to be changed.
    on_clock_shift: Callable[[StateT, list[Character], int], None] | None = None
    # Gets a character, with its secrets, and edits of its memories. It may make more of them, which
    # only later features get.
    on_memories_changed: Callable[[StateT, Character, list[Edit]], None] | None = None
    # Runs at the end of every write. On the wall clock, an empty one is made at `next_alarm`.
    on_write: Callable[[StateT], None] | None = None
    next_alarm: Callable[[StateT], float | None] | None = None
    # Gets a character with the memories that it has lost, and may change its other records.
    on_memories_forgotten: Callable[[Character, list[Memory]], None] | None = None
    # Removes what is kept of a character outside its partition. Returns whether there was any.
    on_character_forgotten: Callable[[StateT, str], bool] | None = None
    # Gets every character, ready to be changed. These run in reverse order, so each still sees the
    # old name in what it builds on.
    on_character_renamed: Callable[[StateT, list[Character], Renaming], None] | None = None
    # The ids of a character's memories that it has stopped believing, near the given ones.
    disbelieved: Callable[[StateT, Character, list[Memory]], Iterable[str]] | None = None
    # Whether a memory id stands for a secret that is not among the character's memories.
    reserves_secret_id: Callable[[Character, str], bool] | None = None
