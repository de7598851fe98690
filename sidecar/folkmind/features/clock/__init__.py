"""A world's time: the wall clock, or game time."""

from folkmind.features.clock import handlers
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(handlers=handlers_in(handlers), on_new_game=handlers.wind_back)
