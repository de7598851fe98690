"""A world's time: the wall clock, or game time."""

from folkmind.features.clock import handlers
from folkmind.world.feature import Feature, handlers_in
from folkmind.world.questions import Question
from folkmind_protocol.operations.clock import GetTime

FEATURE = Feature(
    handlers=handlers_in(handlers),
    world_questions=lambda _: [Question(GetTime, ())],
    on_new_game=handlers.wind_back,
)
