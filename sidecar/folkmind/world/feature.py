"""How a feature declares what it adds to a world."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Protocol, TypeAlias, TypeVar

from folkmind.world.character import Character
from folkmind.world.hooks import Hooks
from folkmind.world.host import Component, Host
from folkmind.world.questions import Questions
from folkmind.world.records import Kind
from folkmind.world.state import WorldState
from folkmind_protocol.operation import Operation

HandlerT = TypeVar("HandlerT", bound=Callable[..., Any])

Handlers: TypeAlias = dict[type[Operation], Callable[..., Any]]
# Gives the slow work that a request needs first, or None. The work's result goes to the handler,
# as a third argument. The state may have changed by then.
Preparation: TypeAlias = Callable[[WorldState, Any], Callable[[], Awaitable[Any]] | None]
JobResult: TypeAlias = Callable[[WorldState], None]


class Job(Protocol):
    """Slow work on characters that no request waits for."""

    def pending(self, character: Character) -> int:
        """How many pieces of this work the character has left."""

    async def work(self, character: Character) -> JobResult:
        """Does a piece, and returns the write that stores it.

        The character may change or go meanwhile, so that write must look it up again by name.
        """


@dataclass(frozen=True, kw_only=True)
class Feature(Hooks[WorldState]):
    kinds: Sequence[Kind[Any]] = ()
    handlers: Handlers = field(default_factory=dict)
    preparations: Mapping[type[Operation], Preparation] = field(default_factory=dict)
    # For an admin: the kinds of record that make up each sort of definition, and the settings.
    definitions: Mapping[str, Sequence[Kind[Any]]] = field(default_factory=dict)
    settings: Mapping[str, Callable[[WorldState], dict[str, Any]]] = field(default_factory=dict)
    # At least so many bytes would be stored by `on_new_game`. It must be quick.
    new_game_bytes: Callable[[WorldState], int] | None = None
    # By name, so that a later feature can do a job in place of an earlier one.
    jobs: Callable[[Host], Mapping[str, Job]] | None = None
    component: Callable[[Host], Component] | None = None
    # Every hot read about a watched character, with `ANY` for the arguments that are not listed.
    character_questions: Callable[[WorldState, str], Questions] | None = None
    # The hot reads about no character, which a game gets while it watches anybody.
    world_questions: Callable[[WorldState], Questions] | None = None


def handler(function: HandlerT) -> HandlerT:
    """Marks a function as the answer to the operation that its `request` is annotated with.

    A handler never waits, and is run again if it asks for a character that is not loaded. If it
    raises, its changes are undone, which costs a reload: check first where that is easy. A read
    that cannot be answered yet returns a future. A long one is run on a thread, with the world to
    itself, so a feature's function must not use the event loop.
    """
    vars(function)["handles"] = function.__annotations__["request"]
    return function


def handlers_in(*owners: object) -> Handlers:
    """The handlers in these modules, or that are methods of these objects."""
    found: Handlers = {}
    for owner in owners:
        home = owner if isinstance(owner, ModuleType) else type(owner)
        for name, member in vars(home).items():
            if hasattr(member, "handles"):
                found[member.handles] = getattr(owner, name)
    return found
