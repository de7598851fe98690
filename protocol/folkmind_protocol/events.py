"""What the sidecar pushes. The addon raises each as the signal of the same name."""

from dataclasses import dataclass
from typing import Any, ClassVar

from folkmind_protocol.memories import Memory
from folkmind_protocol.operation import snake_case
from folkmind_protocol.operations.saves import ImportReport

EVENTS: dict[str, type["Event"]] = {}


class Event:
    """A pushed message. On the wire its fields are a list, in order, which may grow."""

    event: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.event = snake_case(cls.__name__)
        EVENTS[cls.event] = cls


@dataclass
class MemoryAdded(Event):
    """A character has a new memory."""

    agent: str
    memory: Memory


@dataclass
class MemoryRetrieved(Event):
    """This client's own listing, search or prompt drew on these memories."""

    agent: str
    memories: list[Memory]


@dataclass
class MemoryUpdated(Event):
    """A memory was edited, or a summary was rewritten."""

    agent: str
    memory: Memory


@dataclass
class MemoryForgotten(Event):
    """A memory was removed."""

    agent: str
    id: str


@dataclass
class MemoriesConsolidated(Event):
    """Memories left a character's active set for these summaries."""

    agent: str
    summaries: list[Memory]


@dataclass
class RelationshipUpdated(Event):
    """A pair's score was updated."""

    agent1: str
    agent2: str
    score: int


@dataclass
class TimeChanged(Event):
    """The game time was set or advanced."""

    seconds: float


@dataclass
class SettingsChanged(Event):
    """The world's settings changed. These are all of them."""

    settings: dict[str, Any]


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
