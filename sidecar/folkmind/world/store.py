"""What a world needs of the place where it is kept."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Protocol

from folkmind.world.records import ChangeSet, Record
from folkmind_protocol.operations.saves import Slot


class WorldStore(Protocol):
    """One world's records and slots. Each change is atomic and durable when it returns.

    Failures are `FolkmindError`s. A change with any fence but the latest is refused.
    """

    async def open(self) -> int:
        """Takes the world over, making it if it is new, and returns the fence.

        Raises `redirect` or `busy`, both retryable, while another process owns it.
        """

    def load(self, partition: str | None) -> AsyncIterator[list[Record]]:
        """Yields one partition's records, or with None all, in sorted pages."""

    async def holders(self, kind: str, key: str) -> list[str]:
        """The partitions that have this record, sorted."""

    async def find(self, kind: str, key: str) -> list[Record]:
        """This record of every partition that has it."""

    async def size(self) -> int:
        """About the bytes of the live records, without the slots. It reads them all."""

    async def commit(self, changes: ChangeSet, fence: int) -> None: ...

    async def snapshot(self, slot: str, game_time: float, real_time: float, fence: int) -> None:
        """Saves what is committed as a slot."""

    async def restore(self, source: str | Sequence[Record], changes: ChangeSet, fence: int) -> None:
        """Replaces all but the kept partitions with a slot or with records, then applies `changes`.

        It also works on a world that is too damaged to open, whose file it sets aside.
        """

    async def list_slots(self) -> list[Slot]: ...

    async def read_slot(self, slot: str) -> list[Record]:
        """A slot's records, sorted and in today's format."""

    async def write_slot(
        self, slot: str, game_time: float, real_time: float, records: Sequence[Record], fence: int
    ) -> None:
        """Saves records from elsewhere as a slot."""

    async def delete_slot(self, slot: str, fence: int) -> None: ...

    async def close(self, *, remove: bool = False) -> None:
        """Gives the world up, or with `remove` deletes all that is left of it.

        It never raises, also if the store was never opened or is lost.
        """


class Storage(Protocol):
    """All the worlds of a sidecar."""

    @property
    def is_available(self) -> bool:
        """False while its worlds may be another's, as when the database is away. Does no I/O."""

    async def start(self, url: str) -> None:
        """`url` is where other sidecars send the clients of this one's worlds. A tool has none."""

    async def close(self) -> None: ...

    def store(self, world: str, on_lost: Callable[[], None] = lambda: None) -> WorldStore:
        """`on_lost` is called once, on the event loop, if the open store may have lost its world.

        That is before the method that noticed raises. From then on, all raise a retryable error.
        """

    async def list_worlds(self) -> list[str]: ...
