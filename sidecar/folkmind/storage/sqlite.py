"""The default store: SQLite files in a data folder."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from folkmind.storage.disk import PARTIAL_SUFFIX, explaining_failures, file_name
from folkmind.storage.pages import gradually
from folkmind.storage.slots import DamagedSlot, with_way_out
from folkmind.storage.world_folder import NAME_FILE, WorldFolder
from folkmind.world.records import ChangeSet, Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.saves import Slot

ResultT = TypeVar("ResultT")


class SqliteStore:
    """Each world has a thread of its own, so that one world's save holds up no other."""

    def __init__(self, folder: WorldFolder) -> None:
        self._folder = folder
        self._thread = ThreadPoolExecutor(1, "folkmind-store")
        self._is_closed = False

    async def open(self) -> int:
        return await self._run(self._folder.open)

    async def load(self, partition: str | None) -> AsyncIterator[list[Record]]:
        async for page in gradually(await self._run(lambda: self._folder.pages(partition))):
            yield page

    async def holders(self, kind: str, key: str) -> list[str]:
        return await self._run(lambda: self._folder.holders(kind, key))

    async def find(self, kind: str, key: str) -> list[Record]:
        return await self._run(lambda: self._folder.find(kind, key))

    async def size(self) -> int:
        return await self._run(self._folder.size)

    async def commit(self, changes: ChangeSet, fence: int) -> None:
        await self._run(lambda: self._folder.commit(changes, fence))

    async def snapshot(self, slot: str, game_time: float, real_time: float, fence: int) -> None:
        await self._run(lambda: self._folder.snapshot(slot, game_time, real_time, fence))

    async def restore(self, source: str | Sequence[Record], changes: ChangeSet, fence: int) -> None:
        await self._run(lambda: self._folder.restore(source, changes, fence))

    async def list_slots(self) -> list[Slot]:
        return await self._run(self._folder.list_slots)

    async def read_slot(self, slot: str) -> list[Record]:
        return await self._run(lambda: self._folder.read_slot(slot))

    async def write_slot(
        self, slot: str, game_time: float, real_time: float, records: Sequence[Record], fence: int
    ) -> None:
        await self._run(lambda: self._folder.write_slot(slot, game_time, real_time, records, fence))

    async def delete_slot(self, slot: str, fence: int) -> None:
        await self._run(lambda: self._folder.delete_slot(slot, fence))

    async def close(self, *, remove: bool = False) -> None:
        with suppress(FolkmindError):  # All that was committed is in the journal.
            await self._run(self._folder.remove if remove else self._folder.leave)
        self._is_closed = True
        self._thread.shutdown(wait=False)

    async def _run(self, work: Callable[[], ResultT]) -> ResultT:
        if self._is_closed:
            message = f"The world in {self._folder.path} was closed. Connect again."
            raise FolkmindError(ErrorCode.STORAGE_FAILED, message, retryable=True)
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._guarded, work)

    def _guarded(self, work: Callable[[], ResultT]) -> ResultT:
        try:
            with explaining_failures(self._folder.path):
                return work()
        except FolkmindError as error:
            if error.code != ErrorCode.DAMAGED:
                raise
            if not isinstance(error, DamagedSlot):
                self._folder.damage = error
            try:
                slots = self._folder.list_slots()
            except FolkmindError:
                raise error from None
            raise with_way_out(error, slots) from error


class SqliteStorage:
    """The data folder's lock keeps other processes out, so it never loses a world."""

    is_available = True

    def __init__(self, data: Path) -> None:
        self._worlds = data / "worlds"

    async def start(self, url: str) -> None:
        """Each world opens its own file."""

    async def close(self) -> None:
        """Each world closes its own file."""

    def store(self, world: str, on_lost: Callable[[], None] = lambda: None) -> SqliteStore:
        return SqliteStore(self.folder(world))

    def folder(self, world: str) -> WorldFolder:
        return WorldFolder(self._worlds / file_name(world), world)

    def folders(self) -> list[WorldFolder]:
        with explaining_failures(self._worlds):
            paths = [path for path in self._worlds.glob("*") if path.is_dir()]
            found = [WorldFolder(p, _name_in(p)) for p in paths if p.suffix != PARTIAL_SUFFIX]
        return sorted(found, key=lambda folder: folder.name)

    async def list_worlds(self) -> list[str]:
        return [each.name for each in await asyncio.to_thread(self.folders) if not each.is_new]


def _name_in(folder: Path) -> str:
    path = folder / NAME_FILE
    return path.read_bytes().decode(errors="replace") if path.exists() else folder.name
