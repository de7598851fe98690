"""How a world words and measures its prompts."""

from typing import Annotated, Any

from pydantic import AfterValidator

from folkmind.memory.calendar import Calendar
from folkmind.prompt.tokens import TokenCounter, estimate_tokens
from folkmind.prompt.wording import Wording, check_templates
from folkmind.world.records import SETUP, Kind
from folkmind.world.state import WorldState
from folkmind_protocol.operations.prompts import PromptSettings


def _checked(settings: PromptSettings) -> PromptSettings:
    check_templates(settings.templates)
    return settings


PROMPT_SETTINGS: Kind[dict[str, Any]] = Kind(
    "prompt_settings", SETUP, Annotated[PromptSettings, AfterValidator(_checked)]
)


def prompt_settings(state: WorldState) -> dict[str, Any]:
    return PromptSettings.model_validate(state.records.get(PROMPT_SETTINGS) or {}).model_dump()


def wording_of(state: WorldState) -> Wording:
    calendar = Calendar(state.settings.day_length, state.settings.midnight)
    return Wording(state.records.get(PROMPT_SETTINGS) or {}, calendar)


def token_counter(state: WorldState) -> TokenCounter:
    return state.services.count_tokens or estimate_tokens
