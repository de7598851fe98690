"""Adding temporary characters, and clearing them away."""

from folkmind.features.memories import authored
from folkmind.features.temporary.records import ALIVE, DECLARED, is_in_use, is_temporary
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations import temporary as messages
from folkmind_protocol.operations.memories import AgentForgotten
from folkmind_protocol.validation import quoted


@handler
def add_temporary_agent(state: WorldState, request: messages.AddTemporaryAgent) -> None:
    state.require_secrets(request.op)  # As forget_agent does, without which it could never go.
    agent = request.agent
    if is_in_use(state, agent) and not is_temporary(state, agent):
        raise FolkmindError(
            ErrorCode.ID_CONFLICT,
            f"{quoted(agent)} is a lasting character. Give the temporary one a name of its own.",
        )
    if not state.records.get(ALIVE, agent):
        first = authored.by_id(state, agent, request.memories)
        authored.catch_up(state, agent, first, {}, withdraw_others=False)
    state.records.put(ALIVE, agent, True)
    state.records.put(DECLARED, agent, True)


@handler
def forget_temporary_agents(state: WorldState, request: messages.ForgetTemporaryAgents) -> None:
    marked = {name for kind in (ALIVE, DECLARED) for name, _ in state.records.items(kind)}
    if leaving := sorted(marked.difference(request.keep)):
        state.require_secrets(request.op)
        state.expect_long_work()
        state.reading_all(leaving)
    for agent in leaving:
        state.remove(agent)
        state.events.append(AgentForgotten(agent))
