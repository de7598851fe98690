"""A world's general settings."""

from folkmind.features.settings import handlers
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    handlers=handlers_in(handlers),
    settings={"world": lambda state: state.settings.model_dump()},
)
