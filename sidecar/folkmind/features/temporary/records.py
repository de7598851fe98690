"""Which characters are temporary, and what other features keep of them outside their partition."""

from typing import Any

from folkmind.features.blocks import records as blocks
from folkmind.features.memories import authored
from folkmind.features.rumours import groups
from folkmind.world.character import Character
from folkmind.world.records import SETUP, WORLD, Kind
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState
from folkmind_protocol.values import Flag, Name

# There are two marks, since a slot can bring a character back without its definitions, and a load
# or a new game can leave its definitions without the character.
ALIVE: Kind[bool] = Kind("temporary", WORLD, Flag, Name)
DECLARED: Kind[bool] = Kind("temporary_declared", SETUP, Flag, Name)

_KEPT_BY_NAME: tuple[Kind[Any], ...] = (
    ALIVE,
    DECLARED,
    authored.DEFINITIONS,
    authored.APPLIED,
    groups.MEMBERSHIPS,
    blocks.DEFINITIONS,
    blocks.DELETED,
)


def is_temporary(state: WorldState, agent: str) -> bool:
    return bool(state.records.get(ALIVE, agent) or state.records.get(DECLARED, agent))


def is_in_use(state: WorldState, agent: str) -> bool:
    has_records = any(state.records.get(kind, agent) for kind in _KEPT_BY_NAME)
    return has_records or state.tally(agent) is not None


def withdraw(state: WorldState, agent: str) -> bool:
    if not is_temporary(state, agent):
        return False
    for group, founders in list(state.records.items(groups.FOUNDERS)):
        if agent in founders:
            state.records.put(groups.FOUNDERS, group, [n for n in founders if n != agent] or None)
    for kind in _KEPT_BY_NAME:
        state.records.put(kind, agent, None)
    return True


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    renaming.rewrite(state.records, ALIVE, renaming.name)
    renaming.move_definition(state.records, DECLARED)
