"""The kinds of record in a playthrough and in a game's set-up. These are the stored format."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from folkmind.social.knowledge import Link
from folkmind.world.records import AGENT, SETUP, WORLD, Kind, pair_key
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.operations.relationships import RELATIONSHIP_MAX, RELATIONSHIP_MIN
from folkmind_protocol.settings import WorldSettings
from folkmind_protocol.values import Flag, Integer, Label, Name, Seconds, Text, Timestamp


class StoredMemory(NewMemory):
    """A memory's fields but its id, which is the key. Those at their default are left out."""

    id: None = None
    timestamp: Timestamp
    active: Flag = True
    summary_id: Label = ""
    order: Integer
    draft: Flag = False


class Definition(NewMemory):
    id: Name


class Tally(TypedDict):
    """What can be said of a character without loading it. `added` numbers its next memory."""

    active: Integer
    total: Integer
    added: Integer


class GameClock(TypedDict):
    """`start` is where a new game begins, or None if that is the `start_time` setting."""

    now: Seconds
    start: Seconds | None


class Applied(TypedDict):
    """Digests of an authored memory's definition, and of the memory before play touched it."""

    definition: str
    memory: str


class Embedding(TypedDict):
    """A memory's sentence vector, under the memory's id. `model` is a digest of its maker."""

    model: Name
    vector: Text


def _sorted_pair(key: str) -> str:
    match json.loads(key) if key.startswith('["') else None:
        case [str(first), str(second)] if first < second and key == pair_key(first, second):
            return key
    raise ValueError('should be two names in sorted order, such as ["Mara", "Tom"]')


_Score = Annotated[Integer, Field(ge=RELATIONSHIP_MIN, le=RELATIONSHIP_MAX)]

MEMORY: Kind[dict[str, Any]] = Kind("memory", AGENT, StoredMemory, Name)
EMBEDDING: Kind[Embedding] = Kind("embedding", AGENT, Embedding, Name)
LINK: Kind[Link] = Kind("link", AGENT, Link, Name)
TALLY: Kind[Tally] = Kind("tally", WORLD, Tally, Name)
CLOCK: Kind[GameClock] = Kind("clock", WORLD, GameClock)
IDS_MINTED: Kind[int] = Kind("ids_minted", WORLD, Integer)
RELATIONSHIP: Kind[int] = Kind(
    "relationship", WORLD, _Score, Annotated[str, AfterValidator(_sorted_pair)]
)
APPLIED: Kind[dict[str, Applied]] = Kind("applied", WORLD, dict[Name, Applied], Name)
DEFINITIONS: Kind[list[dict[str, Any]]] = Kind("definitions", SETUP, list[Definition], Name)
SETTINGS: Kind[dict[str, Any]] = Kind("settings", SETUP, WorldSettings)
