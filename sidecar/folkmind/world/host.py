"""What a world offers to work that outlasts a request."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from folkmind.world.state import WorldState
from folkmind_protocol.errors import FolkmindError

ResultT = TypeVar("ResultT")


class Host(Protocol):
    async def perform(self, work: Callable[[WorldState], ResultT]) -> ResultT:
        """Runs `work` as one write. It waits only for a cold character or a reload."""

    def committed(self) -> Awaitable[FolkmindError | None]:
        """Ends once all writes so far are on disk, or with the reason why they are not."""
