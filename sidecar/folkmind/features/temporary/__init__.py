"""Spawned characters, which leave nothing behind."""

from folkmind.features.temporary import handlers, records
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(records.ALIVE, records.DECLARED),
    handlers=handlers_in(handlers),
    on_character_forgotten=records.withdraw,
    on_character_renamed=records.rename,
)
