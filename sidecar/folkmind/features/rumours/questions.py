"""The hot reads of what a watched character knows."""

from folkmind.world.questions import ANY, Question, Questions, SameAnswer
from folkmind.world.state import WorldState
from folkmind_protocol.operations.knowledge import Knows


def about(state: WorldState, agent: str) -> Questions:
    yield Question(Knows, (agent, ANY))
    yield SameAnswer(Knows, (agent,), state.reading(agent).table.row_of, answer=True)
