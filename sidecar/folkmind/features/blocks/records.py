"""How blocks are kept: a playthrough's edits, laid over the game's definitions.

A block that play has not touched has no record in the playthrough. So a new game has nothing to
apply, and an old slot shows the blocks that the game has gained or reworded since.
"""

from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from folkmind.blocks.labels import STANDARD_LABELS, in_order
from folkmind.world.character import Character
from folkmind.world.records import AGENT, SETUP, WORLD, Kind
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState
from folkmind_protocol import limits
from folkmind_protocol.operations.blocks import (
    BLOCK_EDITS_KEPT,
    Block,
    BlockChanged,
    BlockDeleted,
    BlockDescription,
    BlockLabel,
    BlockLimit,
    BlockSettings,
)
from folkmind_protocol.values import Flag, Label, Name, Text, Timestamp


class Wording(TypedDict):
    """The part of a definition that all who share a block have in common."""

    value: Text
    description: NotRequired[BlockDescription]
    limit: NotRequired[BlockLimit]


class Definition(TypedDict):
    """`wording` is None for a shared block, whose wording is a record of its own."""

    wording: Wording | None
    read_only: Flag


class Step(TypedDict):
    """One change. `before` is None if play had not touched the block until then."""

    before: Text | None
    editor: Label
    timestamp: Timestamp


class Played(TypedDict):
    """What play has made of a block. `description` serves one that has no definition."""

    value: Text
    description: BlockDescription
    history: Annotated[list[Step], Field(max_length=BLOCK_EDITS_KEPT)]


SETTINGS: Kind[dict[str, Any]] = Kind("block_settings", SETUP, BlockSettings)
DEFINITIONS: Kind[dict[str, Definition]] = Kind(
    "block_definitions", SETUP, dict[BlockLabel, Definition], Name
)
SHARED_WORDING: Kind[Wording] = Kind("shared_block_wording", SETUP, Wording, BlockLabel)
OWN: Kind[Played] = Kind("block", AGENT, Played, BlockLabel)
SHARED: Kind[Played] = Kind("shared_block", WORLD, Played, BlockLabel)
# Authored blocks that a character has lost. Here, so that finding a block's holders loads nobody.
DELETED: Kind[list[str]] = Kind("deleted_blocks", WORLD, list[BlockLabel], Name)


def block_settings(state: WorldState) -> BlockSettings:
    return BlockSettings.model_validate(state.records.get(SETTINGS) or {})


def blocks_of(state: WorldState, agent: str) -> list[Block]:
    """A character's blocks, the standard ones first and the rest by label. Changes nothing."""
    own = (label for label, _ in state.reading(agent).records.items(OWN))
    labels = in_order([*own, *definitions_in_force(state, agent)])
    return [block for label in labels if (block := block_of(state, agent, label))]


def block_of(state: WorldState, agent: str, label: str) -> Block | None:
    definition = definitions_in_force(state, agent).get(label)
    played = played_of(state, agent, label)
    if not (definition or played or label in STANDARD_LABELS):
        return None
    wording = wording_of(state, agent, label)
    description = STANDARD_LABELS.get(label) or (played["description"] if played else "")
    return Block(
        label=label,
        value=(played or wording)["value"],
        description=wording.get("description", description),
        limit=wording.get("limit") or block_settings(state).default_limit,
        read_only=bool(definition and definition["read_only"]),
        shared=is_shared(state, agent, label),
    )


def definitions_in_force(state: WorldState, agent: str) -> dict[str, Definition]:
    defined = state.records.get(DEFINITIONS, agent) or {}
    deleted = state.records.get(DELETED, agent)
    return {k: v for k, v in defined.items() if k not in deleted} if deleted else defined


def is_shared(state: WorldState, agent: str, label: str) -> bool:
    definition = definitions_in_force(state, agent).get(label)
    return definition is not None and definition["wording"] is None


def holders(state: WorldState, label: str) -> list[str]:
    """The characters that have the shared block with this label."""
    names = (name for name, _ in state.records.items(DEFINITIONS))
    return sorted(name for name in names if is_shared(state, name, label))


def wording_of(state: WorldState, agent: str, label: str) -> Wording:
    definition = definitions_in_force(state, agent).get(label)
    if definition is None:
        return Wording(value="")
    return definition["wording"] or state.records.get(SHARED_WORDING, label) or Wording(value="")


def played_of(state: WorldState, agent: str, label: str) -> Played | None:
    if is_shared(state, agent, label):
        return state.records.get(SHARED, label)
    return state.reading(agent).records.get(OWN, label)


def put_played(state: WorldState, agent: str, label: str, played: Played | None) -> None:
    if is_shared(state, agent, label):
        state.records.put(SHARED, label, played)
    else:
        state.editing(agent).records.put(OWN, label, played)


def write_block(state: WorldState, agent: str, block: Block, editor: str) -> None:
    """Gives a block this value as a step that can be undone, making the block if it is new."""
    label = block["label"]
    old = block_of(state, agent, label)
    if old and old["value"] == block["value"]:
        return
    played = played_of(state, agent, label)
    step = Step(
        before=played["value"] if played else None, editor=editor, timestamp=int(state.now // 1)
    )
    history = [*(played["history"] if played else ()), step][-BLOCK_EDITS_KEPT:]
    description = played["description"] if played else "" if old else block["description"]
    new = Played(value=block["value"], description=description, history=history)
    put_played(state, agent, label, new)
    announce(state, agent, label, block["value"], editor)


def announce(
    state: WorldState, agent: str, label: str, value: str | None, editor: str = ""
) -> None:
    """Tells of a block's new value, for each of its holders, or with None of its end."""
    if value is None:
        state.events.append(BlockDeleted(agent, label))
        return
    names = holders(state, label) if is_shared(state, agent, label) else [agent]
    state.events.extend(BlockChanged(name, label, value, editor) for name in names)


def shift_histories(state: WorldState, characters: list[Character], seconds: int) -> None:
    def moved(step: Step) -> Step:
        timestamp = max(-limits.MAX_SECONDS, min(step["timestamp"] + seconds, limits.MAX_SECONDS))
        return Step(before=step["before"], editor=step["editor"], timestamp=timestamp)

    own = [(character.records, OWN) for character in characters]
    for records, kind in [*own, (state.records, SHARED)]:
        for label, played in list(records.items(kind)):
            shifted = played.copy()
            shifted["history"] = [moved(step) for step in played["history"]]
            records.put(kind, label, shifted)


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    def renamed(played: Played) -> Played:
        history: list[Step] = [
            {**step, "editor": renaming.mention(step["editor"])} for step in played["history"]
        ]
        return {**played, "history": history}

    renaming.move_definition(state.records, DEFINITIONS)
    renaming.rewrite(state.records, DELETED, renaming.mention)
    renaming.rewrite(state.records, SHARED, value=renamed)
    for character in characters:
        renaming.rewrite(character.records, OWN, value=renamed)
