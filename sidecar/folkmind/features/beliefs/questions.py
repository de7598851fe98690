"""The hot reads of a watched character's own beliefs.

What it supposes of other minds is left out: that grows with every witness of every fact.
"""

from folkmind.features.beliefs.mind import Mind
from folkmind.features.memories.facts import ATTRIBUTES
from folkmind.world.questions import ANY, Question, Questions
from folkmind.world.state import WorldState
from folkmind_protocol.facts import IDENTITY
from folkmind_protocol.operations.beliefs import Believes, GetBelief


def about(state: WorldState, agent: str) -> Questions:
    defined = state.records.get(ATTRIBUTES)
    for attribute in (*defined, IDENTITY) if defined else (ANY,):
        yield Question(Believes, (agent, ANY, attribute, ANY))
        yield Question(GetBelief, (agent, ANY, attribute, ""))
    mind = Mind(state, state.reading(agent))
    for topic in mind.topics():
        yield Question(GetBelief, (agent, *topic, ""))
        if defined and topic[1] not in defined:
            yield Question(Believes, (agent, *topic, ANY))
        for verdict in mind.verdicts(*topic):
            if verdict.status == "held":
                (_, value), _ = verdict.side
                for each in mind.names_of(value) if isinstance(value, str) else (value,):
                    yield Question(Believes, (agent, *topic, each))
