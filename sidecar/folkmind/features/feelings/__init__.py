"""What one character feels toward another, and why."""

from folkmind.features.feelings import handlers, history, questions, records
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(records.AXES, records.ATTITUDE, history.CHANGE, history.PAGE),
    handlers=handlers_in(handlers),
    character_questions=questions.about,
    on_clock_shift=records.shift_feelings,
    on_memories_forgotten=records.keep_causes_secret,
    on_character_renamed=records.rename,
    definitions={"feeling_axes": [records.AXES]},
    settings={"feeling_axes": records.defined_axes},
)
