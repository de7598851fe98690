"""Settings, actions, token counts and authored dialogue. Turns themselves are in `turns`."""

from folkmind.dialogue.chat import Exchange
from folkmind.features.conversation import records
from folkmind.features.conversation.hearing import Hearing
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations import conversation as messages


@handler
def get_model_info(state: WorldState, request: messages.GetModelInfo) -> messages.ModelInfo:
    model = state.services.language_model
    name, problem = (model.name, model.problem) if model else ("", records.NO_MODEL)
    return messages.ModelInfo(name=name, usable=not problem, problem=problem)


@handler
def define_actions(state: WorldState, request: messages.DefineActions) -> None:
    given = request.actions.items()
    actions = {name: action.model_dump(exclude_defaults=True) for name, action in given}
    state.records.put(records.ACTIONS, "", actions or None)


@handler
def record_dialogue(state: WorldState, request: messages.RecordDialogue) -> None:
    exchange = Exchange(request.text.strip(), request.reply.strip())
    if not any(exchange):
        message = "record_dialogue: text and reply are both blank. Give at least one of them."
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
    Hearing(state, request).store_exchange(exchange, request.id)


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
