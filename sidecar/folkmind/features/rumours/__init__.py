"""How a memory spreads: witnesses, telling, lies, gossip and the lore of groups."""

from folkmind.features.rumours import groups, handlers, questions, refuting, settings
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(
        settings.GOSSIP_SETTINGS,
        groups.LORE,
        groups.FOUNDERS,
        groups.LORE_APPLIED,
        groups.MEMBERSHIPS,
    ),
    handlers=handlers_in(handlers, groups),
    character_questions=questions.about,
    on_new_game=groups.found_all,
    on_memories_changed=refuting.follow_memories,
    on_character_forgotten=groups.leave_all_groups,
    on_character_renamed=groups.rename,
    definitions={"group": [groups.LORE, groups.FOUNDERS]},
    settings={"gossip": settings.gossip_settings},
    new_game_bytes=groups.new_game_bytes,
)
