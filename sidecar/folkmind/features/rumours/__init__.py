"""How a memory spreads: witnesses, telling, lies, gossip and the lore of groups."""

from folkmind.features.rumours import groups, handlers, telling
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(
        telling.GOSSIP_SETTINGS,
        groups.LORE,
        groups.FOUNDERS,
        groups.LORE_APPLIED,
        groups.MEMBERSHIPS,
    ),
    handlers=handlers_in(handlers, groups),
    on_new_game=groups.found_all,
    on_character_forgotten=groups.leave_all_groups,
)
