"""Saves"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.values import Name


class Slot(TypedDict):
    """A saved slot: the world's time and the Unix time at which it was saved, and its bytes.

    A slot that is too damaged to describe has `damaged` set, and its file's name as `name`.
    """

    name: str
    game_time: float
    real_time: float
    size_bytes: int
    damaged: bool


class ImportReport(TypedDict):
    """What an import added, how much it found already there, and what it had to leave out."""

    memories: int
    relationships: int
    already_present: int
    warnings: list[str]


class SaveSlot(Operation, scope=Scope.WRITE, bulk=True, quota_exempt=True, heavy=True):
    """Saves the whole world under a name, replacing any slot of that name."""

    name: Name


class LoadSlot(Operation, scope=Scope.WRITE, bulk=True, replacing=True):
    """Puts the whole world back as it was saved. The slot stays as it is."""

    name: Name


class ListSlots(Operation, scope=Scope.READ, returns=list[Slot], bulk=True, needs_state=False):
    """Returns the world's slots, the last saved first."""


class DeleteSlot(Operation, scope=Scope.WRITE, bulk=True, quota_exempt=True):
    """Deletes a slot."""

    name: Name


class NewGame(Operation, scope=Scope.WRITE, bulk=True, replacing=True):
    """Empties the world, winds game time back to its start and applies authored memories again.

    Slots and settings stay.
    """


class ExportWorld(Operation, scope=Scope.ADMIN, writes=False, returns=str, bulk=True, heavy=True):
    """Returns the whole world as one checksummed ASCII string, for the game's own save file."""


class ImportWorld(Operation, scope=Scope.ADMIN, bulk=True, replacing=True):
    """Replaces the world with one from `export_world`, or with the text of `folkmind export`."""

    data: Annotated[str, Field(strict=True)]


class ImportFiles(Operation, scope=Scope.ADMIN, returns=ImportReport, bulk=True):
    """Adds Microverse-style JSON files and CSV backstories, given as file name to bytes.

    Importing twice adds nothing, and an import that fails changes nothing.
    """

    files: dict[Name, bytes]


@dataclass
class SlotSaved(Event):
    """A slot is on disk."""

    slot: str


@dataclass
class SlotDeleted(Event):
    """A slot was deleted."""

    slot: str


@dataclass
class WorldLoaded(Event):
    """The whole world was replaced. `cause` is "load_slot", "new_game" or "import_world"."""

    cause: str
    slot: str


@dataclass
class FilesImported(Event):
    """Files were imported. This stands in for a signal for each memory."""

    report: ImportReport
