"""What a character has in mind when somebody speaks to it."""

from itertools import chain, zip_longest

from folkmind.dialogue import exchanges
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.notes import SPEAKER_LABEL
from folkmind.dialogue.turn import BlocksShown, Recalled
from folkmind.features.blocks.records import block_settings, blocks_of
from folkmind.features.conversation import claims
from folkmind.features.conversation.others import Others
from folkmind.features.conversation.records import is_player
from folkmind.features.memories.search import EmbeddedQuery
from folkmind.features.prompts.material import gather, relevant_to
from folkmind.prompt.assembly import Material, assemble
from folkmind.prompt.recollection import depth_for
from folkmind.prompt.repeats import Candidate
from folkmind.world.state import WorldState
from folkmind.world.wording import token_counter, wording_of
from folkmind_protocol import limits
from folkmind_protocol.facts import PROMISED
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.blocks import Block
from folkmind_protocol.operations.conversation import Converse
from folkmind_protocol.operations.prompts import BuildPrompt, Situation

_NO_BUDGET = 2**31
# "What do I get for them?" is about what these latest exchanges named.
_EXCHANGES_SEARCHED = 2
_TOPIC_LENGTH = 1000


def new_draft(state: WorldState, request: Converse) -> Draft:
    """For anybody but the player, `human` is a stand-in that holds that speaker's own notes."""
    standing = claims.standing_claims(state, state.reading(request.agent), request.speaker)
    blocks = blocks_of(state, request.agent)
    if is_player(state, request.speaker):
        return Draft(
            blocks, [n for n, _ in standing], block_settings(state), state.settings.language
        )
    limit = block_settings(state).default_limit
    lines = [note.text for note, memory in standing if not memory.secret]
    # The oldest give way, and are still recalled as memories.
    while len("\n".join(lines)) > limit * 3 // 4:
        del lines[0]
    stand_in = Block(
        label=SPEAKER_LABEL,
        value="\n".join(lines),
        description="What you know of the one who is talking to you.",
        limit=limit,
        read_only=False,
        shared=False,
    )
    blocks = [stand_in if block["label"] == SPEAKER_LABEL else block for block in blocks]
    return Draft(blocks, [n for n, _ in standing], block_settings(state), state.settings.language)


def recall(
    state: WorldState,
    request: Converse,
    draft: Draft,
    embedded: EmbeddedQuery | None,
    token_budget: int,
    recent: int,
    blocks: BlocksShown,
) -> Recalled:
    options, wording = request.options, wording_of(state)
    situation = Situation(
        other_agent=request.speaker,
        present=list(dict.fromkeys([*options.present, *options.listeners]))[: limits.MAX_LABELS],
        query=request.text,
        include_history=options.include_history,
        include_blocks=False,
        include_day=options.include_day,
    )
    wanted = BuildPrompt(agent=request.agent, context=situation, token_budget=token_budget)
    material = gather(state, wanted, embedded, wording)
    shown = _recent(state, request, recent)
    latest = _recent(state, request, _EXCHANGES_SEARCHED).exchanges
    topic = " ".join(chain(*latest))[-_TOPIC_LENGTH:]
    on_topic = relevant_to(state, request.agent, topic, None, depth_for(token_budget))
    written = {text for block in draft.blocks for text in draft.statements(block)}
    others = Others(state, request, draft, topic)

    def is_needed(memory: Memory) -> bool:
        """A note is told once and only while it stands. A promise also has its time to tell."""
        note = claims.note_in(memory)
        if not note or memory.facts[0]["subject"] != request.speaker:
            return memory.id not in shown.ids
        return note in draft.notes and (
            note not in written or memory.facts[0]["attribute"] == PROMISED
        )

    def needed(candidates: list[Candidate], section: str) -> list[Candidate]:
        return others.kept_apart([each for each in candidates if is_needed(each.memory)], section)

    for section, _, candidates, _ in material.recollections:
        earlier = needed(on_topic, section) if section == "relevant" else []
        candidates[:] = filter(None, chain(*zip_longest(needed(candidates, section), earlier)))
    parts = [(material._replace(blocks=[] if blocks == "absent" else draft.blocks), token_budget)]
    if blocks == "whole":
        # A budget would cut a long block's end, where its newest facts are.
        parts = [(Material(draft.blocks, [], [], []), _NO_BUDGET), (material, token_budget)]
    count = token_counter(state)
    texts = (assemble(*part, state.now, wording, count)[0]["text"] for part in parts)
    return Recalled("\n\n".join(filter(None, map(str.strip, texts))), shown.exchanges)


def _recent(state: WorldState, request: Converse, count: int) -> exchanges.Recent:
    table = state.reading(request.agent).table
    return exchanges.recent(table, request.agent, request.speaker, request.text, count, state.now)
