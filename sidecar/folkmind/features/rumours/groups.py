"""Groups and their lore, which is copied into each member so that all recall treats it alike."""

from statistics import fmean
from typing import Any

from folkmind.features.feelings.handlers import reasons_toward
from folkmind.features.feelings.records import axes_of, feelings_toward
from folkmind.features.memories.authored import (
    Applied,
    Definition,
    Definitions,
    by_id,
    catch_up,
    copy_bytes,
    digest,
    out_of_reach,
    still_applied,
)
from folkmind.features.memories.origins import LINK
from folkmind.memory.entries import from_fields, given_fields
from folkmind.social import copies, knowledge
from folkmind.social.knowledge import Link
from folkmind.world.character import Character
from folkmind.world.feature import handler
from folkmind.world.records import AGENT, SETUP, WORLD, Kind
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations import knowledge as messages
from folkmind_protocol.values import Label, Name

_LEFT = ""
_FADED_AWAY = 0.05

LORE: Kind[list[dict[str, Any]]] = Kind("lore", SETUP, list[Definition], Name)
FOUNDERS: Kind[list[str]] = Kind("group_founders", SETUP, list[Name], Name)
LORE_APPLIED: Kind[dict[str, Applied]] = Kind("lore_applied", AGENT, dict[Name, Applied], Name)
# For each of a character's groups, a digest of the lore that it was last given, or `_LEFT`.
# Defining the same lore again therefore loads nobody.
MEMBERSHIPS: Kind[dict[str, str]] = Kind("memberships", WORLD, dict[Name, Label], Name)


@handler
def define_group(state: WorldState, request: messages.DefineGroup) -> None:
    group = request.group
    known, founders = _lore(state, group), request.members
    lore = by_id(state, group, request.lore) | out_of_reach(state, known)
    if not request.replace:
        lore = known | lore
        founders = (state.records.get(FOUNDERS, group) or []) + founders
    founders = sorted(set(founders))
    reworded = [fields for memory_id, fields in lore.items() if known.get(memory_id) != fields]
    copies.require_bounded(
        request.op,
        (len(_newcomers(state, group, founders)), list(lore.values())),
        (len(_members(state, group)), reworded),
    )
    _found(state, group, lore, founders)
    state.records.put(LORE, group, list(lore.values()) or None)
    state.records.put(FOUNDERS, group, founders or None)


def found_all(state: WorldState, ended: WorldState) -> None:
    for group, founders in sorted(state.records.items(FOUNDERS)):
        _found(state, group, _lore(state, group), founders)


def new_game_bytes(state: WorldState) -> int:
    return sum(
        len(founders) * copy_bytes(state.records.get(LORE, group) or [])
        for group, founders in state.records.items(FOUNDERS)
    )


@handler
def join_group(state: WorldState, request: messages.JoinGroup) -> None:
    _enrol(state, request.group, _lore(state, request.group), [request.agent])


@handler
def leave_group(state: WorldState, request: messages.LeaveGroup) -> None:
    agent, group = request.agent, request.group
    memberships = _memberships(state, agent)
    if not memberships.get(group):
        return
    if not request.keep_lore:
        character = state.editing(agent).whole  # Secret lore comes and goes with membership.
        _withdraw(state, character, group, list(character.records.get(LORE_APPLIED, group) or ()))
        character.records.put(LORE_APPLIED, group, None)
    state.records.put(MEMBERSHIPS, agent, memberships | {group: _LEFT})
    state.events.append(messages.GroupLeft(agent, group))


def leave_all_groups(state: WorldState, agent: str) -> bool:
    """For a character that is gone, and has no lore to forget. Returns whether it was in any."""
    was_member = bool(_groups(state, agent))
    state.records.put(MEMBERSHIPS, agent, dict.fromkeys(_memberships(state, agent), _LEFT) or None)
    return was_member


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    def with_new_name(founders: list[str]) -> list[str]:
        return sorted({renaming.new if name == renaming.old else name for name in founders})

    renaming.rewrite(state.records, FOUNDERS, value=with_new_name)
    renaming.rewrite(state.records, MEMBERSHIPS, renaming.name)
    for character in characters:
        for group, applied in list(character.records.items(LORE_APPLIED)):
            character.records.put(LORE_APPLIED, group, still_applied(character, applied, renaming))


@handler
def list_groups(state: WorldState, request: messages.ListGroups) -> list[str]:
    return _groups(state, request.agent)


@handler
def list_group_members(state: WorldState, request: messages.ListGroupMembers) -> list[str]:
    return _members(state, request.group)


@handler
def get_reputation(state: WorldState, request: messages.GetReputation) -> messages.Reputation:
    other = request.other
    members = state.reading_all([name for name in _members(state, request.group) if name != other])
    felt = [feelings_toward(state, member, other) for member in members]
    return messages.Reputation(
        axes={
            name: fmean(each[name] for each in felt) if felt else axis.baseline
            for name, axis in axes_of(state).items()
        },
        members=len(members),
        with_reason=sum(
            any(abs(each["remaining"]) >= _FADED_AWAY for each in reasons_toward(state, one, other))
            for one in members
        ),
    )


def _lore(state: WorldState, group: str) -> Definitions:
    return {fields["id"]: fields for fields in state.records.get(LORE, group) or ()}


def _memberships(state: WorldState, agent: str) -> dict[str, str]:
    return state.records.get(MEMBERSHIPS, agent) or {}


def _groups(state: WorldState, agent: str) -> list[str]:
    return sorted(group for group, given in _memberships(state, agent).items() if given != _LEFT)


def _members(state: WorldState, group: str) -> list[str]:
    return sorted(agent for agent, groups in state.records.items(MEMBERSHIPS) if groups.get(group))


def _found(state: WorldState, group: str, lore: Definitions, founders: list[str]) -> None:
    _enrol(state, group, lore, _members(state, group) + _newcomers(state, group, founders))


def _newcomers(state: WorldState, group: str, founders: list[str]) -> list[str]:
    return [agent for agent in founders if group not in _memberships(state, agent)]


def _enrol(state: WorldState, group: str, lore: Definitions, agents: list[str]) -> None:
    """Makes sure that these are members, and have the lore as it now stands."""
    version = digest(lore)
    behind = [agent for agent in agents if _memberships(state, agent).get(group) != version]
    for character in state.editing_all(behind):
        memberships = _memberships(state, character.name)
        with state.seeing_secrets():
            _teach(state, character.whole, group, lore)
        state.records.put(MEMBERSHIPS, character.name, memberships | {group: version})
        if not memberships.get(group):
            state.events.append(messages.GroupJoined(character.name, group))


def _teach(state: WorldState, character: Character, group: str, lore: Definitions) -> None:
    before = character.records.get(LORE_APPLIED, group) or {}
    _withdraw(state, character, group, [memory_id for memory_id in before if memory_id not in lore])
    applied = {memory_id: before[memory_id] for memory_id in before if memory_id in lore}
    for memory in catch_up(state, character.name, lore, applied, withdraw_others=False):
        character.records.put(LINK, memory.id, _lore_link(character.name, memory, group))
    for memory_id, now_applied in applied.items():
        if before.get(memory_id, now_applied)["definition"] != now_applied["definition"]:
            _replace_hearsay(state, character, group, lore[memory_id])
    character.records.put(LORE_APPLIED, group, applied or None)


def _replace_hearsay(
    state: WorldState, character: Character, group: str, fields: dict[str, Any]
) -> None:
    """A member that had only been told this lore gets its new wording like the others."""
    memory, link = character.table.get(fields["id"]), character.records.get(LINK, fields["id"])
    if not (memory and link) or link.get("forgotten") or knowledge.is_own(link, "lore"):
        return
    if link.get("group") == group:
        _rewrite(state, character, group, memory, fields)


def _rewrite(
    state: WorldState, character: Character, group: str, memory: Memory, fields: dict[str, Any]
) -> None:
    lore = from_fields({"timestamp": memory.timestamp} | fields)
    character.editor.update(memory.id, given_fields(lore), state.now, state.settings.memory_limit)
    character.records.put(LINK, memory.id, _lore_link(character.name, lore, group))


def _withdraw(state: WorldState, character: Character, group: str, memory_ids: list[str]) -> None:
    """Spares what the character came by in another way, or also has from another group."""
    for memory_id in memory_ids:
        memory, link = character.table.get(memory_id), character.records.get(LINK, memory_id)
        if not (memory and link and knowledge.is_own(link, "lore")):
            continue
        if link.get("group") != group or link.get("forgotten"):
            continue
        for other in _groups(state, character.name):
            if other != group and (fields := _lore(state, other).get(memory_id)):
                _rewrite(state, character, other, memory, fields)
                break
        else:
            character.editor.forget(memory_id)


def _lore_link(agent: str, memory: Memory, group: str) -> Link:
    # Rewording leaves it the same story, and two members are one source: they had one teacher.
    link = knowledge.originating(agent, memory, "lore").link
    return {**link, "group": group, "story": digest([group, memory.id]), "sources": [group]}
