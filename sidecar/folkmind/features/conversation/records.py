"""What a world keeps about its use of a language model."""

from typing import Any

from typing_extensions import TypedDict

from folkmind.dialogue.chat import Meter
from folkmind.dialogue.conduct import Conduct
from folkmind.features.feelings.records import axes_of
from folkmind.social.feelings import require_axis
from folkmind.world.character import Character
from folkmind.world.records import AGENT, SETUP, Kind
from folkmind.world.renaming import Renaming
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.conversation import (
    Action,
    Actions,
    ConversationSettings,
    Converse,
    TokenCount,
    TokenUse,
)
from folkmind_protocol.validation import quoted, suggestion
from folkmind_protocol.values import Integer, Name


class Spent(TypedDict):
    input_tokens: TokenCount
    output_tokens: TokenCount


NO_MODEL = (
    "converse needs a language model. Start the sidecar with --model and --model-url, or in Godot"
    " set folkmind/model/name and folkmind/model/url."
)

SETTINGS: Kind[dict[str, Any]] = Kind("conversation_settings", SETUP, ConversationSettings)
ACTIONS: Kind[dict[str, dict[str, Any]]] = Kind("actions", SETUP, Actions)
# With the set-up, since loading a slot does not give back what a provider has billed.
SPENT: Kind[Spent] = Kind("tokens_spent", SETUP, Spent, Name)
TOKEN_LIMIT: Kind[int] = Kind("token_limit", SETUP, TokenCount, Name)
# The `order` of the first memory that the character has not reflected on.
REFLECTED: Kind[int] = Kind("reflected", AGENT, Integer)


def conversation_settings(state: WorldState) -> ConversationSettings:
    defaults: dict[str, Any] = {} if state.services.reflects_by_default else {"reflect_after": 0}
    return ConversationSettings.model_construct(**defaults | (state.records.get(SETTINGS) or {}))


def is_player(state: WorldState, speaker: str) -> bool:
    """Whether the block `human` describes this speaker."""
    return conversation_settings(state).player in ("", speaker)


def conduct_for(state: WorldState, request: Converse) -> Conduct:
    """What a turn may do, or an error if it names something that the game has not defined."""
    defined, options = state.records.get(ACTIONS) or {}, request.options
    for name in options.actions:
        if name not in defined:
            raise FolkmindError(
                ErrorCode.INVALID_ARGUMENT,
                f"There is no action {quoted(name)}{suggestion(name, defined)}. The actions are"
                f" {quoted(list(defined))}; define_actions declares others.",
            )
    for axis in options.feelings:
        require_axis(axes_of(state), axis)
    if options.feelings and request.agent == request.speaker:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"agent and speaker are both {quoted(request.agent)}. A feeling is toward another.",
        )
    offered = {name: Action.model_validate(defined[name]) for name in options.actions}
    return Conduct(request.speaker, offered, options.feelings)


def token_use(state: WorldState, agent: str) -> TokenUse:
    spent = state.records.get(SPENT, agent) or Spent(input_tokens=0, output_tokens=0)
    limit = state.records.get(TOKEN_LIMIT, agent) or conversation_settings(state).token_limit
    return TokenUse(**spent, limit=limit)


def charge(state: WorldState, agent: str, meter: Meter) -> None:
    if meter.total:
        use = token_use(state, agent)
        spent = Spent(
            input_tokens=use["input_tokens"] + meter.input_tokens,
            output_tokens=use["output_tokens"] + meter.output_tokens,
        )
        state.records.put(SPENT, agent, spent)


def over_limit(state: WorldState, agent: str, uncharged: int = 0) -> FolkmindError | None:
    use = token_use(state, agent)
    used = use["input_tokens"] + use["output_tokens"] + uncharged
    if not use["limit"] or used < use["limit"]:
        return None
    return FolkmindError(
        ErrorCode.TOKEN_LIMIT,
        f"{quoted(agent)} has used {used} tokens, and the limit is {use['limit']}. Call"
        " reset_token_use, or raise the limit.",
    )


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    if (settings := state.records.get(SETTINGS) or {}).get("player") == renaming.old:
        state.records.put(SETTINGS, "", settings | {"player": renaming.new})
    renaming.move_definition(state.records, SPENT)
    renaming.move_definition(state.records, TOKEN_LIMIT)
