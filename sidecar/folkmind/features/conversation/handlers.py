"""The settings and the token counts of conversation. Turns themselves are in `turns`."""

from folkmind.features.conversation import records
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.operations import conversation as messages


@handler
def get_model_info(state: WorldState, request: messages.GetModelInfo) -> messages.ModelInfo:
    model = state.services.language_model
    name, problem = (model.name, model.problem) if model else ("", records.NO_MODEL)
    return messages.ModelInfo(name=name, usable=not problem, problem=problem)


@handler
def get_token_use(state: WorldState, request: messages.GetTokenUse) -> messages.TokenUse:
    return records.token_use(state, request.agent)


@handler
def reset_token_use(state: WorldState, request: messages.ResetTokenUse) -> None:
    state.records.put(records.SPENT, request.agent, None)


@handler
def set_token_limit(state: WorldState, request: messages.SetTokenLimit) -> None:
    state.records.put(records.TOKEN_LIMIT, request.agent, request.limit or None)


@handler
def configure_conversation(state: WorldState, request: messages.ConfigureConversation) -> None:
    state.records.configure(records.SETTINGS, request.settings)
