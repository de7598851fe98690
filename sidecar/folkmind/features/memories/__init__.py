"""What characters remember: adding, authoring, listing, searching and consolidating it."""

from folkmind.features.memories import (
    authored,
    facts,
    jobs,
    origins,
    reading,
    renaming,
    search,
    times,
    writing,
)
from folkmind.world.feature import Feature, handlers_in
from folkmind_protocol.operations.search import ExplainSearch, SearchMemories

FEATURE = Feature(
    kinds=(origins.LINK, authored.APPLIED, authored.DEFINITIONS, facts.ATTRIBUTES),
    handlers=handlers_in(writing, authored, reading, search, renaming),
    preparations={SearchMemories: search.embed_query, ExplainSearch: search.embed_query},
    jobs=jobs.jobs_for,
    on_new_game=authored.apply_all,
    on_clock_shift=times.shift_memories,
    on_memories_forgotten=origins.mark_forgotten,
    on_character_renamed=renaming.rename,
    reserves_secret_id=origins.is_secret_lie,
    definitions={"memories": [authored.DEFINITIONS], "attributes": [facts.ATTRIBUTES]},
    settings={"attributes": facts.defined_attributes},
    new_game_bytes=authored.new_game_bytes,
)
