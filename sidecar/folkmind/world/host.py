"""What a world offers to work that outlasts a request."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from folkmind.world.state import WorldState
from folkmind_protocol.errors import FolkmindError

ResultT = TypeVar("ResultT")


class Component(Protocol):
    """A feature's object that lives as long as a world is open. Its methods may be handlers."""

    def interrupt(self, cause: str) -> None:
        """Ends its work in hand, because another playthrough has taken the world's place."""

    async def close(self) -> None: ...


ComponentT = TypeVar("ComponentT", bound=Component)


class Host(Protocol):
    @property
    def state(self) -> WorldState:
        """To read only, and never to keep across a wait."""

    def component(self, sort: type[ComponentT]) -> ComponentT: ...

    async def perform(self, work: Callable[[WorldState], ResultT]) -> ResultT:
        """Runs `work` as one write. It waits only for a character to load, or a reload."""

    def committed(self) -> Awaitable[FolkmindError | None]:
        """Ends once all writes so far are on disk, or with the reason why they are not."""
