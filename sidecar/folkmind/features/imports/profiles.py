"""Defines the personas, passages and lore that cards, cast sheets and lorebooks hold."""

from typing import TYPE_CHECKING, Any

from folkmind.features.blocks import records as blocks
from folkmind.features.blocks.handlers import define_block
from folkmind.features.memories.authored import DEFINITIONS, define
from folkmind.features.rumours.groups import FOUNDERS, LORE, define_group, list_group_members
from folkmind.importing.profiles import PASSAGE_PREFIX
from folkmind.world.state import WorldState
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.operations.blocks import BlockOptions, DefineBlock
from folkmind_protocol.operations.knowledge import DefineGroup, ListGroupMembers
from folkmind_protocol.operations.saves import ImportReport
from folkmind_protocol.validation import quoted

if TYPE_CHECKING:
    from folkmind.importing.files import Imported

_PERSONA = "persona"
# So that a character can still add to a long persona during play.
_SPARE_LENGTH = 500


def affected(state: WorldState, imported: "Imported") -> list[str]:
    groups = (ListGroupMembers(group=group) for group in imported.groups)
    members = [name for group in groups for name in list_group_members(state, group)]
    return [*imported.profiles, *members]


def merge(state: WorldState, imported: "Imported", report: ImportReport) -> None:
    for agent, profile in imported.profiles.items():
        if profile.persona:
            _define_persona(state, agent, profile.persona, report)
        added = _define_passages(state, agent, profile.memories)
        report["memories"] += added
        report["already_present"] += max(0, len(profile.memories) - added)
    for name, group in imported.groups.items():
        before = state.records.get(LORE, name) or []
        members = [*(state.records.get(FOUNDERS, name) or ()), *group.members]
        lore = _not_passages(before) + group.lore
        define_group(
            state, DefineGroup.model_construct(group=name, lore=lore, members=members, replace=True)
        )
        added = len({memory.id for memory in group.lore} - {fields["id"] for fields in before})
        report["lore"] += added
        report["already_present"] += len(group.lore) - added


def _define_passages(state: WorldState, agent: str, passages: list[NewMemory]) -> int:
    before = state.records.get(DEFINITIONS, agent) or []
    wanted = _not_passages(before) + passages
    if {fields["id"] for fields in before} <= {memory.id for memory in wanted}:
        return define(state, agent, passages)
    return define(state, agent, wanted, replace=True)


def _not_passages(definitions: list[dict[str, Any]]) -> list[NewMemory]:
    """What the game has defined stays. The passages of an earlier import give way to the new."""
    kept = (each for each in definitions if not each["id"].startswith(PASSAGE_PREFIX))
    return [NewMemory.model_validate(fields) for fields in kept]


def _define_persona(state: WorldState, agent: str, text: str, report: ImportReport) -> None:
    if blocks.is_shared(state, agent, _PERSONA):
        report["warnings"].append(f"{quoted(agent)} shares a persona with others, and keeps it.")
        return
    before, block = (
        blocks.wording_of(state, agent, _PERSONA),
        blocks.block_of(state, agent, _PERSONA),
    )
    assert block  # Every character has the standard blocks.
    if before["value"] == text:
        report["already_present"] += 1
        return
    needed = len(text) + _SPARE_LENGTH
    options = BlockOptions(
        description=before.get("description"),
        limit=needed if needed > block["limit"] else before.get("limit"),
        read_only=block["read_only"],
    )
    define_block(state, DefineBlock(agent=agent, label=_PERSONA, value=text, options=options))
    report["personas"] += 1
