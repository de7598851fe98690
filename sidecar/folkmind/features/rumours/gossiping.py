"""Chooses what one character tells another when they gossip."""

from collections.abc import Iterator
from math import inf

from folkmind.features.beliefs.mind import Mind
from folkmind.features.feelings.records import ATTITUDE, trust_in
from folkmind.features.memories.origins import account_of
from folkmind.features.rumours import telling
from folkmind.features.rumours.settings import gossip_settings
from folkmind.memory.consolidation import IMPORTANT
from folkmind.memory.ranking import HOUR
from folkmind.memory.table import REFUTED, WITH_FACTS
from folkmind.social import beliefs, gossip, knowledge
from folkmind.social.knowledge import Link
from folkmind.social.relationships import is_change_memory
from folkmind.world.character import Character
from folkmind.world.state import WorldState
from folkmind_protocol.facts import IDENTITY
from folkmind_protocol.memories import Memory


def exchange(state: WorldState, speaker: Character, listener: Character, count: int) -> list[str]:
    """Returns the ids of what was told."""
    chosen = _choose(state, speaker, listener, count)
    for memory in chosen:
        telling.pass_on(state, speaker, listener, account_of(speaker, memory))
    return [memory.id for memory in chosen]


def _choose(state: WorldState, speaker: Character, listener: Character, count: int) -> list[Memory]:
    settings, mind = gossip_settings(state), Mind(state, speaker)
    has_secrets = bool(speaker.table.secret_rows)
    confides = has_secrets and trust_in(state, speaker, listener.name) > settings["secret_trust"]
    hours = settings["minor_news_hours"]
    oldest = state.now - hours * HOUR if hours else -inf

    mentions, records = listener.table.mentions, listener.records

    def is_acquainted(name: str) -> bool:
        return name == listener.name or mentions(name) or records.get(ATTITUDE, name) is not None

    def is_about_acquaintance(memory: Memory) -> bool:
        for name in {*memory.participants, memory.actor}:
            # The speaker takes part in most of its own memories, which would tell none apart.
            if name and name != speaker.name and is_acquainted(name):
                return True
        return False

    def is_about_either(actor: str) -> bool:
        return not {actor, mind.real_name(actor)}.isdisjoint((speaker.name, listener.name))

    def may_tell(memory: Memory) -> bool:
        is_kept = memory.secret and (not confides or gossip.CONFIDED in memory.tags)
        if is_kept or memory.confidence < settings["min_confidence"]:
            return False
        if memory.refuted or (memory.timestamp < oldest and memory.importance < IMPORTANT):
            return False
        link = account_of(speaker, memory).link
        return not (
            is_about_either(_actor(link))
            or any(f["attribute"] == IDENTITY and f["value"] == speaker.name for f in memory.facts)
            or knowledge.is_own(link, "lore")
            or is_change_memory(memory)
            or telling.rejects(listener, link, memory.id)
            or listener.hides(memory.id)
            or (memory.facts and _is_overtaken(mind, memory))
        )

    corrections = [
        own
        for own, held in _shared(speaker, listener, REFUTED)
        if (confides or not own.secret)
        and telling.accepts_correction(state, listener, speaker, account_of(listener, held))
        and _is_one_story(speaker, own, listener, held)
        and not _gives_away(state, speaker.whole, own, confides=confides)
    ][:count]
    seen_again = [
        own.id
        for own, held in _shared(speaker, listener, WITH_FACTS)
        if own.timestamp > held.timestamp
        and not held.refuted
        and telling.takes_as_update(state, held, own, telling.credit(state, listener, speaker))
        and _is_one_story(speaker, own, listener, held)
    ]
    return corrections + gossip.worth_telling(
        speaker.table,
        listener.table,
        count - len(corrections),
        now=state.now,
        half_life_hours=state.settings.half_life_hours,
        min_importance=settings["min_importance"],
        is_about_acquaintance=is_about_acquaintance,
        may_tell=may_tell,
        seen_again=seen_again,
    )


def _shared(
    speaker: Character, listener: Character, label: tuple[str, str]
) -> Iterator[tuple[Memory, Memory]]:
    """The speaker's memories with this label that the listener has too, the newest first."""
    for row in sorted(speaker.table.rows_with(*label), reverse=True):
        if (own := speaker.table.rows[row]) and (held := listener.table.get(own.id)):
            yield own, held


def _is_one_story(speaker: Character, own: Memory, listener: Character, held: Memory) -> bool:
    if speaker.table.is_summary(own.id) or listener.table.is_summary(held.id):
        return False
    return knowledge.is_same_story(account_of(speaker, own), account_of(listener, held))


def _gives_away(state: WorldState, speaker: Character, refuted: Memory, *, confides: bool) -> bool:
    """Whether a correction would rest only on the speaker's secrets or own deeds."""
    if refuted.actor == speaker.name:
        return False
    mind = Mind(state, speaker)
    proofs = [
        memory
        for fact in refuted.facts
        if (own := mind.verdict_on(fact))
        for claim in mind.claims(fact["subject"], fact["attribute"])
        if beliefs.is_sighting(claim)
        and beliefs.are_contrary(own.side, mind.side_of(claim), "fixed")
        if (memory := speaker.table.get(claim.memory_id))
    ]
    return bool(proofs) and all(
        (each.secret and not confides) or speaker.name in (each.actor, mind.real_name(each.actor))
        for each in proofs
    )


def _is_overtaken(mind: Mind, memory: Memory) -> bool:
    """A memory is still worth telling for one fact that holds, but not with one that is false."""
    verdicts = [verdict for fact in memory.facts if (verdict := mind.verdict_on(fact))]
    return all(verdict.is_beaten for verdict in verdicts) or any(
        verdict.is_beaten and verdict.status == "doubted" for verdict in verdicts
    )


def _actor(link: Link | None) -> str:
    return link["deed"]["actor"] if link and "deed" in link else ""
