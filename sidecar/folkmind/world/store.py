"""What a world needs of the place where it is kept."""

from collections.abc import AsyncIterator, Sequence
from typing import Protocol

from folkmind.world.records import ChangeSet, Record
from folkmind_protocol.operations.saves import Slot


class WorldStore(Protocol):
    """One world's records and slots. Each change is atomic and durable when it returns.

    Failures are `FolkmindError`s. A change with any fence but the latest is refused.
    """

    async def open(self) -> int:
        """Takes the world over, making it if it is new, and returns the fence."""

    def load(self, partition: str | None) -> AsyncIterator[list[Record]]:
        """Yields one partition's records, or with None all, in sorted pages."""

    async def holders(self, kind: str, key: str) -> list[str]:
        """The partitions that have this record, sorted."""

    async def commit(self, changes: ChangeSet, fence: int) -> None: ...

    async def snapshot(self, slot: str, game_time: float, real_time: float, fence: int) -> None:
        """Saves what is committed as a slot."""

    async def restore(self, source: str | Sequence[Record], changes: ChangeSet, fence: int) -> None:
        """Replaces all but the kept partitions with a slot or with records, then applies `changes`.

        It also works on a world that is too damaged to open, which it sets aside.
        """

    async def list_slots(self) -> list[Slot]: ...

    async def delete_slot(self, slot: str, fence: int) -> None: ...

    async def close(self) -> None: ...


class Storage(Protocol):
    """All the worlds of a sidecar."""

    def store(self, world: str) -> WorldStore: ...

    async def list_worlds(self) -> list[str]: ...
