"""Saves"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from folkmind_protocol.events import Event
from folkmind_protocol.operation import Operation, Scope
from folkmind_protocol.values import Name

DEFAULT_PLAYER = "the player"


class Slot(TypedDict):
    """A saved slot.

    `game_time` is the world's time when it was saved, and `real_time` is the Unix time.
    `size_bytes` is its size. `damaged` is true if it fails its checksum. If even its name is lost,
    `name` is the name of its file.
    """

    name: str
    game_time: float
    real_time: float
    size_bytes: int
    damaged: bool


class ImportReport(TypedDict):
    """What an import added, how much was already there, and what it had to leave out."""

    memories: int
    relationships: int
    personas: int
    lore: int
    already_present: int
    warnings: list[str]


class SaveSlot(Operation, scope=Scope.WRITE, bulk=True, quota_exempt=True, heavy=True):
    """Saves the whole world under a name. If a slot has that name already, it is replaced."""

    name: Name


class LoadSlot(Operation, scope=Scope.WRITE, bulk=True, replacing=True):
    """Puts the whole world back as it was when the slot was saved. The slot does not change."""

    name: Name


class ListSlots(Operation, scope=Scope.READ, returns=list[Slot], bulk=True, needs_state=False):
    """Returns the world's slots, the most recently saved first.

    So the first one that is not `damaged` is the newest that can be loaded.
    """


class DeleteSlot(Operation, scope=Scope.WRITE, bulk=True, quota_exempt=True, needs_state=False):
    """Deletes a slot. It also works when the disk is full, or the world is damaged."""

    name: Name


class NewGame(Operation, scope=Scope.WRITE, bulk=True, replacing=True):
    """Empties the world, sets game time back to its start, and adds your defined memories again.

    Slots and settings stay.
    """


class ExportWorld(Operation, scope=Scope.ADMIN, writes=False, returns=str, bulk=True, heavy=True):
    """Returns the whole world as one ASCII string with a checksum, for the game's own save file."""


class ImportWorld(Operation, scope=Scope.ADMIN, bulk=True, replacing=True):
    """Replaces the world with one from `export_world`, or with the text of `folkmind export`."""

    data: Annotated[str, Field(strict=True)]


class ImportFiles(Operation, scope=Scope.ADMIN, returns=ImportReport, bulk=True):
    """Imports spreadsheets, character cards, lorebooks and Microverse-style JSON files.

    Microverse-style files are saved by memory scripts that are modelled on the Godot game
    Microverse. `files` maps each file's name to its bytes. Importing the same files again adds
    nothing. An import that fails changes nothing. `player` replaces `{{user}}` in cards and
    lorebooks.
    """

    files: dict[Name, bytes]
    player: Name = DEFAULT_PLAYER


@dataclass
class SlotSaved(Event):
    """A slot was saved, and is on disk."""

    slot: str


@dataclass
class SlotDeleted(Event):
    """A slot was deleted."""

    slot: str


@dataclass
class WorldLoaded(Event):
    """The whole world was replaced. `cause` is "load_slot", "new_game", "import_world" or
    "delete_world"."""

    cause: str
    slot: str


@dataclass
class FilesImported(Event):
    """Files were imported. There are no separate signals for the imported memories."""

    report: ImportReport
