"""The kinds of record that the state and the characters themselves are made of."""

from typing import Any

from typing_extensions import TypedDict

from folkmind.world.records import AGENT, SETUP, WORLD, Kind
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.settings import WorldSettings
from folkmind_protocol.values import Flag, Integer, Label, Name, Seconds, Text, Timestamp


class StoredMemory(NewMemory):
    """A memory's fields but its id, which is the key. Those at their default are left out."""

    id: None = None
    timestamp: Timestamp
    active: Flag = True
    summary_id: Label = ""
    actor: Label = ""
    refuted: Flag = False
    order: Integer
    draft: Flag = False


class Tally(TypedDict):
    """What can be said of a character without loading it. `added` numbers its next memory."""

    active: Integer
    total: Integer
    added: Integer


class GameClock(TypedDict):
    """`start` is where a new game begins, or None if that is the `start_time` setting."""

    now: Seconds
    start: Seconds | None


class Embedding(TypedDict):
    """A memory's sentence vector, under the memory's id. `model` is a digest of its maker."""

    model: Name
    vector: Text


MEMORY: Kind[dict[str, Any]] = Kind("memory", AGENT, StoredMemory, Name)
EMBEDDING: Kind[Embedding] = Kind("embedding", AGENT, Embedding, Name)
TALLY: Kind[Tally] = Kind("tally", WORLD, Tally, Name)
CLOCK: Kind[GameClock] = Kind("clock", WORLD, GameClock)
IDS_MINTED: Kind[int] = Kind("ids_minted", WORLD, Integer)
# When a memory was last added, on the wall clock.
LATEST_TIME: Kind[int] = Kind("latest_time", WORLD, Integer)
SETTINGS: Kind[dict[str, Any]] = Kind("settings", SETUP, WorldSettings)

SHARED_KINDS = (MEMORY, EMBEDDING, TALLY, CLOCK, IDS_MINTED, LATEST_TIME, SETTINGS)
