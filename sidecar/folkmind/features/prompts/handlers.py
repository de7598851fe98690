"""Prompt text."""

from folkmind.features.beliefs.recall import BeliefsInPrompt
from folkmind.features.memories.search import EmbeddedQuery, Embedding, embedding_of
from folkmind.features.prompts.material import gather
from folkmind.prompt.assembly import assemble
from folkmind.prompt.memories import format_memories
from folkmind.prompt.time_labels import time_label
from folkmind.prompt.wording import check_templates
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind.world.wording import PROMPT_SETTINGS, token_counter, wording_of
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.prompts import (
    BuildPrompt,
    BuiltPrompt,
    ConfigurePrompts,
    CountTokens,
    FormatMemoriesForPrompt,
    FormatTimestamp,
    GetPromptWording,
    PromptWording,
)


@handler
def build_prompt(
    state: WorldState, request: BuildPrompt, embedded: EmbeddedQuery | None = None
) -> BuiltPrompt:
    wording = wording_of(state)
    with state.seeing_secrets(state.sees_secrets and not request.context.withhold_secrets):
        material = gather(state, request, embedded, wording)
        prompt, used = assemble(
            material, request.token_budget, state.now, wording, token_counter(state)
        )
    state.retrieve(request.agent, used)
    return prompt


def embed_query(state: WorldState, request: BuildPrompt) -> Embedding | None:
    return embedding_of(state, request.context.query)


@handler
def format_memories_for_prompt(state: WorldState, request: FormatMemoriesForPrompt) -> str:
    character, wording = state.reading(request.agent), wording_of(state)
    text, used = format_memories(
        character.table,
        request.context.other_agent,
        state.now,
        state.settings.half_life_hours,
        wording,
        BeliefsInPrompt(state, character, wording).marked,
    )
    state.retrieve(request.agent, used)
    return text


@handler
def format_timestamp(state: WorldState, request: FormatTimestamp) -> str:
    return time_label(request.timestamp, state.now, wording_of(state))


@handler
def count_tokens(state: WorldState, request: CountTokens) -> int:
    return token_counter(state)(request.text)


@handler
def configure_prompts(state: WorldState, request: ConfigurePrompts) -> None:
    try:
        check_templates(request.settings.templates)
    except ValueError as error:
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, f"configure_prompts: {error}") from None
    stored = state.records.get(PROMPT_SETTINGS) or {}
    state.records.put(PROMPT_SETTINGS, "", stored | request.settings.model_dump(exclude_unset=True))


@handler
def get_prompt_wording(state: WorldState, request: GetPromptWording) -> PromptWording:
    wording = wording_of(state)
    return PromptWording(
        language=wording.language, templates=wording.templates, words=wording.words
    )
