"""Gathers from a world what `build_prompt` may say to one character."""

from datetime import date

from folkmind.features.archive.records import archive_settings, read_archive
from folkmind.features.beliefs.recall import BeliefsInPrompt
from folkmind.features.blocks.records import blocks_of
from folkmind.features.feelings.handlers import get_feelings
from folkmind.features.feelings.records import axes_of
from folkmind.features.memories.search import EmbeddedQuery, believed_first, prepare_search
from folkmind.features.prompts.undated import undated_among
from folkmind.features.relationships.handlers import get_relationship_score
from folkmind.memory.entries import gist
from folkmind.prompt.assembly import Material
from folkmind.prompt.history import history_sections
from folkmind.prompt.recollection import BELIEVED, Recollection, depth_for, recollect
from folkmind.prompt.relationships import Company, Felt
from folkmind.prompt.repeats import Candidate, varied
from folkmind.prompt.wording import Wording
from folkmind.world.kinds import CLOCK
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.feelings import GetFeelings
from folkmind_protocol.operations.prompts import BuildPrompt
from folkmind_protocol.operations.relationships import GetRelationshipScore
from folkmind_protocol.operations.search import SearchMemories


def gather(
    state: WorldState, request: BuildPrompt, embedded: EmbeddedQuery | None, wording: Wording
) -> Material:
    agent, context, depth = request.agent, request.context, depth_for(request.token_budget)
    relevant = relevant_to(state, agent, context.query, embedded, depth)
    company = [
        _company(state, agent, name, is_partner=name == context.other_agent)
        for name in dict.fromkeys([context.other_agent, *context.present])
        if name and name.strip() and name != agent
    ]
    history = []
    if context.include_history:
        archive, settings = read_archive(state.records), archive_settings(state.records)
        history = history_sections(archive, archive.last_turn, settings, wording)
    character = state.reading(agent)
    recollections = recollect(character.table, company, relevant, depth, state.now, state.settings)
    beliefs = BeliefsInPrompt(state, character, wording)
    recalled = [each.memory for kind in recollections for each in kind.memories]
    asked, present = [each.memory for each in relevant], {each.name for each in company}
    if evidence := beliefs.evidence(asked, recalled, present, depth):
        recollections.insert(0, Recollection("beliefs", BELIEVED, list(map(Candidate, evidence))))
    others = [
        each for kind in recollections if kind.section != "relevant" for each in kind.memories
    ]
    _note_dates_and_counts(state, agent, others)
    return Material(
        blocks=blocks_of(state, agent) if context.include_blocks else [],
        history=history,
        company=company,
        recollections=recollections,
        mark=beliefs.marked,
        query=context.query,
        language=state.settings.language,
        day=_day(state, wording) if context.include_day else "",
    )


def _day(state: WorldState, wording: Wording) -> str:
    """Game time counts from the setting `start_time`."""
    if state.records.get(CLOCK) is None:
        return wording.fill("date", date=date.fromtimestamp(state.now).isoformat())
    days = wording.calendar.days_ago(state.settings.start_time, state.now)
    return wording.fill("day", count=days + 1)


def relevant_to(
    state: WorldState, agent: str, query: str, embedded: EmbeddedQuery | None, depth: int
) -> list[Candidate]:
    if not query.strip():
        return []
    index, search = prepare_search(state, SearchMemories(agent=agent, query=query), embedded)
    search.without_repeats = True

    def fetch(count: int) -> list[Memory]:
        search.count = count
        return believed_first(state, agent, index, search)

    # The query may ask for the very things in which a series differs, so more of it stays.
    found = varied(fetch, depth, state.settings.language, per_series=depth // 2)
    _note_dates_and_counts(state, agent, found)
    return found


def _note_dates_and_counts(state: WorldState, agent: str, candidates: list[Candidate]) -> None:
    character = state.reading(agent)
    undated = undated_among(state, character, [each.memory for each in candidates])
    for each in candidates:
        each.is_dated = each.memory.id not in undated
        each.times = max(each.times, character.table.times_said(each.memory))


def _company(state: WorldState, agent: str, other: str, *, is_partner: bool) -> Company:
    score = get_relationship_score(state, GetRelationshipScore(agent1=agent, agent2=other))
    feelings = get_feelings(state, GetFeelings(agent=agent, other=other))
    table, felt, causes = state.reading(agent).table, [], []
    for name, axis in sorted(axes_of(state).items()):
        value = feelings["axes"][name]
        if not round(value) and not round(axis.baseline):
            continue
        explaining = (
            each
            for each in feelings["reasons"]
            if each["axis"] == name
            and each["reason"]
            and each["remaining"] * (value - axis.baseline) > 0
        )
        reason = ""
        if change := next(explaining, None):
            reason, memory = change["reason"], table.get(change["memory_id"])
            # Told as the memory, it keeps its source: a rumour does not turn into a fact.
            if memory and reason == gist(memory):
                reason = ""
                causes.append(memory)
        felt.append(Felt(name, axis, value, reason))
    return Company(other, is_partner, score, felt, causes)
