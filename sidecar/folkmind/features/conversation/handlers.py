"""The settings and the token counts of conversation. Turns themselves are in `turns`."""

from folkmind.features.conversation import records
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.operations.conversation import (
    ConfigureConversation,
    GetModelInfo,
    GetTokenUse,
    ModelInfo,
    ResetTokenUse,
    SetTokenLimit,
    TokenUse,
)


@handler
def get_model_info(state: WorldState, request: GetModelInfo) -> ModelInfo:
    model = state.services.language_model
    name, problem = (model.name, model.problem) if model else ("", records.NO_MODEL)
    return ModelInfo(name=name, usable=not problem, problem=problem)


@handler
def get_token_use(state: WorldState, request: GetTokenUse) -> TokenUse:
    return records.token_use(state, request.agent)


@handler
def reset_token_use(state: WorldState, request: ResetTokenUse) -> None:
    state.records.put(records.SPENT, request.agent, None)


@handler
def set_token_limit(state: WorldState, request: SetTokenLimit) -> None:
    state.records.put(records.TOKEN_LIMIT, request.agent, request.limit or None)


@handler
def configure_conversation(state: WorldState, request: ConfigureConversation) -> None:
    kept = state.records.get(records.SETTINGS) or {}
    given = request.settings.model_dump(exclude_unset=True)
    state.records.put(records.SETTINGS, "", kept | given or None)
