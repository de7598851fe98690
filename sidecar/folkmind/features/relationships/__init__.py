"""The score that two characters share."""

from folkmind.features.relationships import handlers, records
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(records.RELATIONSHIP,),
    handlers=handlers_in(handlers),
    on_character_forgotten=records.forget_scores,
    on_character_renamed=records.rename,
)
