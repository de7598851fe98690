"""Witnessing, telling, lying and gossip, and asking who knows what from whom."""

from folkmind.features.beliefs import other_minds
from folkmind.features.feelings.records import axes_of
from folkmind.features.memories import facts
from folkmind.features.memories.origins import LINK, account_of
from folkmind.features.rumours import effects, gossiping, refuting, telling
from folkmind.features.rumours.settings import GOSSIP_SETTINGS
from folkmind.memory.entries import from_given
from folkmind.social import copies, feelings, knowledge
from folkmind.social.knowledge import Deed, Link
from folkmind.world.character import Character
from folkmind.world.feature import handler
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory, NewMemory
from folkmind_protocol.operations import knowledge as messages
from folkmind_protocol.validation import quoted

_PROGRESS_REPORTS = 20


@handler
def record_event(state: WorldState, request: messages.RecordEvent) -> str:
    if request.memory.source:
        raise _invalid(
            f"memory.source is {quoted(request.memory.source)}, but witnesses know an event"
            " first-hand. Leave it out, and use tell for what is heard."
        )
    deed = _deed(state, request)
    named = list(dict.fromkeys(request.witnesses))
    copies.require_bounded(request.op, (len(named), [(request.memory, deed)]))
    witnesses = state.editing_all(named)
    memory = _identified(state, request.memory, witnesses, deed)
    witnesses = [each for each in witnesses if not telling.keeps_hidden(each, memory)]
    seen = {each: knowledge.originating(each.name, memory, "witnessed", deed) for each in witnesses}
    for character, account in seen.items():
        telling.held_version(character, account)
    if names := [each.name for each in witnesses if telling.witness(state, each, seen[each])]:
        state.events.append(messages.EventRecorded(memory, names))
    if memory.facts:
        other_minds.note_witnesses(state, witnesses, memory)
    return memory.id


@handler
def tell(state: WorldState, request: messages.Tell) -> None:
    speaker, listener = _pair(state, request)
    memory = speaker.table.get(request.id)
    if memory is None:
        lied = knowledge.is_own(speaker.records.get(LINK, request.id), "lied")
        raise FolkmindError(
            ErrorCode.NOT_FOUND,
            f"{quoted(speaker.name)} cannot tell {quoted(request.id)}, having no memory with that"
            f" id. {'Repeat a lie with tell_lie' if lied else 'who_knows lists those who can'}.",
        )
    _refuse_summary(speaker, request.id)
    telling.pass_on(state, speaker, listener, account_of(speaker, memory))


@handler
def tell_lie(state: WorldState, request: messages.TellLie) -> str:
    deed = _deed(state, request)
    speaker, listener = _pair(state, request)
    memory = _identified(state, request.memory, [speaker, listener], deed)._replace(source="")
    lie = knowledge.originating(speaker.name, memory, "lied", deed)
    earlier = speaker.records.get(LINK, memory.id)
    if earlier and knowledge.is_own(earlier, "lied"):
        is_free = earlier["story"] == lie.link["story"]
        if deed is None and "deed" in earlier:
            lie.link["deed"] = earlier["deed"]
    else:
        is_free = speaker.table.get(memory.id) is None
    if not is_free:
        raise FolkmindError(
            ErrorCode.ID_CONFLICT,
            f"{quoted(speaker.name)} already has a memory or another lie with the id"
            f" {quoted(memory.id)}. Give the lie an id of its own.",
        )
    if memory.facts and not speaker.hides(memory.id):
        other_minds.note_lie(speaker, memory)
    telling.pass_on(state, speaker, listener, lie)
    return memory.id


@handler
def gossip(state: WorldState, request: messages.Gossip) -> list[str]:
    speaker, listener = _pair(state, request)
    return gossiping.exchange(state, speaker, listener, request.count)


@handler
def gossip_many(state: WorldState, request: messages.GossipMany) -> int:
    pairs, told = request.pairs, 0
    for speaker, listener in pairs:
        _require_two(speaker, listener)
    names = list(dict.fromkeys(name for pair in pairs for name in pair))
    characters = dict(zip(names, state.editing_all(names), strict=True))
    step = max(len(pairs) // _PROGRESS_REPORTS, 1)
    for done, (speaker, listener) in enumerate(pairs, 1):
        told += len(
            gossiping.exchange(state, characters[speaker], characters[listener], request.count)
        )
        if done % step == 0 or done == len(pairs):
            state.report_progress(messages.GossipProgressed(done, len(pairs)))
    return told


@handler
def refute(state: WorldState, request: messages.Refute) -> None:
    character = state.editing(request.agent)
    memory = character.editor.require(request.id)
    _refuse_summary(character, request.id)
    refuting.refute(state, character.whole, memory)


@handler
def forgive(state: WorldState, request: messages.Forgive) -> None:
    link = _link(state, request)
    if not knowledge.is_own(link, "lied"):
        effects.forgive(state, state.editing(request.agent).whole, request.id, link)


@handler
def knows(state: WorldState, request: messages.Knows) -> bool:
    return state.holds(request.agent, request.id)


@handler
def who_knows(state: WorldState, request: messages.WhoKnows) -> list[str]:
    return sorted(name for name in state.tallies() if state.holds(name, request.id))


@handler
def trace_memory(state: WorldState, request: messages.TraceMemory) -> list[messages.TraceStep]:
    link = _link(state, request)
    steps = []
    for position, (name, timestamp, confidence) in enumerate(link["chain"]):
        how = "heard" if position else link["origin"]
        forgotten = how != "lied" and not state.holds(name, request.id)
        steps.append(
            messages.TraceStep(
                agent=name, how=how, timestamp=timestamp, confidence=confidence, forgotten=forgotten
            )
        )
    if memory := state.reading(request.agent).table.get(request.id):
        steps[-1]["confidence"] = memory.confidence
    return steps[::-1]


@handler
def is_lie(state: WorldState, request: messages.IsLie) -> bool:
    return _link(state, request)["origin"] == "lied"


@handler
def configure_gossip(state: WorldState, request: messages.ConfigureGossip) -> None:
    state.records.configure(GOSSIP_SETTINGS, request.settings)


def _link(
    state: WorldState, request: messages.TraceMemory | messages.IsLie | messages.Forgive
) -> Link:
    character = state.reading(request.agent)
    if memory := character.table.get(request.id):
        _refuse_summary(character, request.id)
        return account_of(character, memory).link
    if link := character.records.get(LINK, request.id):
        return link
    raise FolkmindError(
        ErrorCode.NOT_FOUND,
        f"{quoted(request.agent)} has no memory with the id {quoted(request.id)}."
        " who_knows lists those who have.",
    )


def _pair(
    state: WorldState, request: messages.Tell | messages.TellLie | messages.Gossip
) -> list[Character]:
    _require_two(request.speaker, request.listener)
    return state.editing_all([request.speaker, request.listener])


def _require_two(speaker: str, listener: str) -> None:
    if speaker == listener:
        raise _invalid(f"speaker and listener are both {quoted(speaker)}. Telling takes two.")


def _deed(state: WorldState, request: messages.RecordEvent | messages.TellLie) -> Deed | None:
    if not request.actor.strip():
        if request.effects:
            raise _invalid("effects change feelings toward an actor, but no actor is given.")
        return None
    for axis in request.effects:
        feelings.require_axis(axes_of(state), axis)
    return Deed(actor=request.actor, effects=request.effects)


def _identified(
    state: WorldState, given: NewMemory, characters: list[Character], deed: Deed | None
) -> Memory:
    def is_taken(memory_id: str) -> bool:
        return any(each.uses_id(memory_id) for each in characters)

    memory = from_given(
        facts.completed(state, given), given.id or state.mint_id(is_taken), state.now
    )
    return memory._replace(actor=deed["actor"]) if deed else memory


def _refuse_summary(character: Character, memory_id: str) -> None:
    if character.table.is_summary(memory_id):
        raise _invalid(
            f"{quoted(memory_id)} is a summary of many memories. Use one of those; the filter"
            " `summary_id` lists them."
        )


def _invalid(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
