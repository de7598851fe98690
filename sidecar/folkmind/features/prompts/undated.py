"""Finds the authored memories that were given no time. Their timestamps say only when they came."""

from folkmind.features.memories.authored import APPLIED, DEFINITIONS
from folkmind.features.rumours.groups import LORE, LORE_APPLIED
from folkmind.world.character import Character
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory


def undated_among(state: WorldState, character: Character, memories: list[Memory]) -> set[str]:
    """Their ids. One that play has reworded is no longer its author's."""
    name, records = character.name, state.records
    origins = [(records.get(APPLIED, name) or {}, records.get(DEFINITIONS, name))]
    origins += [
        (ids, records.get(LORE, each)) for each, ids in character.records.items(LORE_APPLIED)
    ]
    undated: set[str] = set()
    for applied, definitions in origins:
        if contents := {each.id: each.content for each in memories if each.id in applied}:
            undated.update(
                fields["id"]
                for fields in definitions or ()
                if contents.get(fields["id"]) == fields["content"] and "timestamp" not in fields
            )
    return undated
