"""What characters believe, which follows from the facts in their memories."""

from folkmind.features.beliefs import (
    handlers,
    other_minds,
    promises,
    questions,
    recall,
    records,
    renaming,
    standings,
    times,
)
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(*records.KINDS, *other_minds.KINDS, *promises.KINDS),
    handlers=handlers_in(handlers),
    character_questions=questions.about,
    on_memories_changed=standings.follow_memories,
    on_memories_forgotten=other_minds.forget,
    disbelieved=recall.disbelieved,
    on_write=promises.raise_due,
    next_alarm=promises.next_due,
    on_clock_shift=times.shift,
    on_character_forgotten=promises.forget_all,
    on_character_renamed=renaming.rename,
)
