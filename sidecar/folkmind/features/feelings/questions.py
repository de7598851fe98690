"""The hot reads of a watched character's feelings."""

from folkmind.features.feelings.records import axes_of, felt_toward
from folkmind.world.questions import ANY, Question, Questions
from folkmind.world.state import WorldState
from folkmind_protocol.operations.feelings import GetFeeling, GetFeelings


def about(state: WorldState, agent: str) -> Questions:
    axes = axes_of(state)
    for other in (ANY, *felt_toward(state, state.reading(agent))):
        yield Question(GetFeelings, (agent, other))
        for axis in axes:
            yield Question(GetFeeling, (agent, other, axis))
