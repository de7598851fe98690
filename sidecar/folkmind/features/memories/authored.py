"""Authored memories: defined once for the game, applied once to each playthrough."""

import hashlib
import json
from typing import Any

from pydantic_core import to_json
from typing_extensions import TypedDict

from folkmind.features.memories import facts
from folkmind.memory.editor import MemoryEditor
from folkmind.memory.entries import from_fields, given_fields
from folkmind.world.character import Character
from folkmind.world.feature import handler
from folkmind.world.records import SETUP, WORLD, Kind
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory, NewMemory
from folkmind_protocol.operations.memories import DefineMemories
from folkmind_protocol.validation import quoted
from folkmind_protocol.values import Name

# Its time, its order and its digests.
_BYTES_BESIDE_A_COPY = 100

Definitions = dict[str, dict[str, Any]]


class Definition(NewMemory):
    id: Name


class Applied(TypedDict):
    """Digests of an authored memory's definition, and of the memory before play touched it."""

    definition: str
    memory: str


APPLIED: Kind[dict[str, Applied]] = Kind("applied", WORLD, dict[Name, Applied], Name)
DEFINITIONS: Kind[list[dict[str, Any]]] = Kind("definitions", SETUP, list[Definition], Name)


@handler
def define_memories(state: WorldState, request: DefineMemories) -> None:
    define(state, request.agent, request.memories, replace=request.replace)


def define(state: WorldState, agent: str, given: list[NewMemory], *, replace: bool = False) -> int:
    """Returns how many memories were added to the playthrough."""
    known = {d["id"]: d for d in state.records.get(DEFINITIONS, agent) or ()}
    definitions = by_id(state, agent, given) | out_of_reach(state, known)
    with state.seeing_secrets():
        added = _apply(state, agent, definitions, withdraw_others=replace)
    kept = {} if replace else known
    state.records.put(DEFINITIONS, agent, list((kept | definitions).values()) or None)
    return added


def out_of_reach(state: WorldState, known: Definitions) -> Definitions:
    """The definitions that the caller can neither reword nor withdraw, since it cannot see them."""
    if state.sees_secrets:
        return {}
    return {memory_id: fields for memory_id, fields in known.items() if fields.get("secret")}


def apply_all(state: WorldState, ended: WorldState) -> None:
    for agent, definitions in sorted(state.records.items(DEFINITIONS)):
        _apply(state, agent, {d["id"]: d for d in definitions}, withdraw_others=False)


def new_game_bytes(state: WorldState) -> int:
    return sum(copy_bytes(definitions) for _, definitions in state.records.items(DEFINITIONS))


def copy_bytes(definitions: list[dict[str, Any]]) -> int:
    """The least that one character's copy of these takes."""
    return len(to_json(definitions)) + _BYTES_BESIDE_A_COPY * len(definitions)


def by_id(state: WorldState, agent: str, given: list[NewMemory]) -> Definitions:
    definitions: Definitions = {}
    for memory in (facts.completed(state, each) for each in given):
        memory_id = memory.id or f"authored-{digest(memory.content)}"
        fields = memory.model_dump(exclude_defaults=True) | {"id": memory_id}
        if definitions.setdefault(memory_id, fields)["content"] != memory.content:
            raise FolkmindError(
                ErrorCode.ID_CONFLICT,
                f"Two authored memories of {quoted(agent)} have the id {quoted(memory_id)}."
                " Give each its own.",
            )
    return definitions


def _apply(state: WorldState, agent: str, wanted: Definitions, *, withdraw_others: bool) -> int:
    applied = dict(state.records.get(APPLIED, agent) or {})
    added = catch_up(state, agent, wanted, applied, withdraw_others=withdraw_others)
    state.records.put(APPLIED, agent, applied or None)
    return len(added)


def catch_up(
    state: WorldState,
    agent: str,
    wanted: Definitions,
    applied: dict[str, Applied],
    *,
    withdraw_others: bool,
) -> list[Memory]:
    """Brings a character, and `applied` with it, up to the definitions. Returns what was added."""
    due = {
        memory_id: fields
        for memory_id, fields in wanted.items()
        if memory_id not in applied or applied[memory_id]["definition"] != digest(fields)
    }
    withdrawn = [memory_id for memory_id in applied if withdraw_others and memory_id not in wanted]
    if not due and not withdrawn:
        return []  # The usual case at a game's start, and it loads nobody.
    editor = state.editing(agent).editor
    now, limit = state.now, state.settings.memory_limit
    for memory_id in withdrawn:
        if _untouched(editor, memory_id, applied.pop(memory_id)):
            editor.forget(memory_id)
    new = []
    for memory_id, fields in due.items():
        current = editor.table.get(memory_id)
        timestamp = current.timestamp if current else int(now // 1)
        memory = from_fields({"timestamp": timestamp} | fields)
        if memory_id not in applied:
            new += [] if current else [memory]
        elif _untouched(editor, memory_id, applied[memory_id]):
            editor.update(memory_id, given_fields(memory), now, limit)
        applied[memory_id] = Applied(definition=digest(fields), memory=_memory_digest(memory))
    editor.add(new, now, limit)
    return new


def still_applied(
    character: Character, applied: dict[str, Applied], renaming: Renaming
) -> dict[str, Applied]:
    """A new name is not play's doing, so the game can still reword these memories."""
    editor = character.editor
    return applied | {
        memory_id: Applied(
            definition=each["definition"],
            memory=_memory_digest(renaming.memory(editor.require(memory_id))),
        )
        for memory_id, each in applied.items()
        if _untouched(editor, memory_id, each)
    }


def _untouched(editor: MemoryEditor, memory_id: str, applied: Applied) -> bool:
    memory = editor.table.get(memory_id)
    return memory is not None and _memory_digest(memory) == applied["memory"]


def _memory_digest(memory: Memory) -> str:
    # Consolidation, refuting and a shift of time change no wording. Defaults are left out so that
    # a field added in a later version changes no digest.
    defaults = Memory._field_defaults
    plain = memory._replace(timestamp=0, active=True, summary_id="", refuted=False)._asdict()
    return digest({name: value for name, value in plain.items() if value != defaults.get(name)})


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
