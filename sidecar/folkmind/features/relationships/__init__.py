"""The score that two characters share."""

from folkmind.features.relationships import handlers, questions, records
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(records.RELATIONSHIP,),
    handlers=handlers_in(handlers),
    character_questions=questions.about,
    world_questions=questions.of_world,
    on_character_forgotten=records.forget_scores,
    on_character_renamed=records.rename,
)
