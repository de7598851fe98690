"""What a world can do, one folder to a feature."""

from folkmind.features import (
    archive,
    beliefs,
    blocks,
    clock,
    conversation,
    feelings,
    imports,
    memories,
    prompts,
    relationships,
    rumours,
    settings,
    temporary,
)

# Hooks run in this order, which a new game depends on: the clock dates what is authored, and a
# character's own backstory comes before the lore of its groups. Rumours refute memories, so
# beliefs are concluded after them. What others keep of a temporary character is removed last.
FEATURES = (
    clock.FEATURE,
    settings.FEATURE,
    memories.FEATURE,
    relationships.FEATURE,
    feelings.FEATURE,
    rumours.FEATURE,
    beliefs.FEATURE,
    blocks.FEATURE,
    archive.FEATURE,
    prompts.FEATURE,
    conversation.FEATURE,
    imports.FEATURE,
    temporary.FEATURE,
)
