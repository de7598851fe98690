"""How a character finds out that a story is false, and what follows."""

from folkmind.features.beliefs.mind import Mind, Topic
from folkmind.features.beliefs.standings import changed_facts, topics_touched
from folkmind.features.feelings.records import axes_of, give_back, move_feeling
from folkmind.features.memories.facts import rule_of
from folkmind.features.memories.origins import LINK, account_of
from folkmind.features.rumours import effects
from folkmind.features.rumours.settings import gossip_settings
from folkmind.memory.editor import Edit
from folkmind.social import beliefs, knowledge
from folkmind.social.feelings import TRUST
from folkmind.social.knowledge import Felt, Link
from folkmind.world.character import Character
from folkmind.world.secrecy import SecretText
from folkmind.world.state import WorldState
from folkmind_protocol.facts import IDENTITY
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.knowledge import MemoryRefuted


def refute(state: WorldState, character: Character, memory: Memory) -> None:
    if memory.refuted:
        return
    account = account_of(character, memory)
    link, blamed = account.link, knowledge.origin_of(character.name, account)
    felt = effects.felt_of(character, memory.id, link)
    character.editor.mark_refuted(memory.id)
    character.records.put(LINK, memory.id, link)
    memory_id = SecretText(memory.id) if memory.secret else memory.id
    state.events.append(MemoryRefuted(character.name, memory_id, blamed))
    blame = gossip_settings(state)["blame"]
    if blamed and blame and TRUST in axes_of(state):
        number = move_feeling(
            state, character, blamed, TRUST, -blame, memory_id=memory.id, cause="blame"
        )
        with_blame: Felt = {**felt, "blame": (blamed, number)}
        noted: Link = {**link, "felt": with_blame}
        character.records.put(LINK, memory.id, noted)


def follow_memories(state: WorldState, character: Character, edits: list[Edit]) -> None:
    """Refutes what the character can now see through, and then brings its feelings in step."""
    start = len(character.editor.edits)
    if changed := changed_facts(edits):
        mind = Mind(state, character)
        topics = [
            topic
            for topic in topics_touched(mind, character, changed)
            if rule_of(state, topic[1]).kind == "fixed"
        ]
        confirmed = _seen_after_all(state, character, mind, topics, edits)
        for memory in _found_out(character, mind, topics, edits):
            refute(state, character, memory)
        for memory in confirmed:
            _take_back(state, character, memory)
        edits = edits + character.editor.edits[start:]
    followed = {
        new.id: new.confidence < old.confidence
        for _, old, new in edits
        if old and new and _standing(old) != _standing(new)
    }
    if not (changed or followed):
        return
    mind = Mind(state, character)
    for subject, attribute in topics_touched(mind, character, changed_facts(edits)):
        if rule_of(state, attribute).kind == "fixed":
            for name in mind.names_of(subject):
                for claim in mind.claims(name, attribute):
                    followed.setdefault(claim.memory_id, False)
    for memory_id, may_shrink in followed.items():
        if current := character.table.get(memory_id):
            effects.follow_belief(state, character, current, mind, may_shrink=may_shrink)


def _standing(memory: Memory) -> tuple[object, ...]:
    return memory.confidence, memory.refuted, memory.facts


def _found_out(
    character: Character, mind: Mind, topics: list[Topic], edits: list[Edit]
) -> list[Memory]:
    false_ids = [
        new.id
        for _, old, new in edits
        if new and not old and _accuses_falsely(character, new, mind)
    ]
    # Only under one name, since the unmasking that joins two subjects may be false itself.
    for topic in topics:
        claims = list(mind.claims(*topic))
        seen = {mind.side_of(claim) for claim in claims if beliefs.is_sighting(claim)}
        false_ids += [
            claim.memory_id
            for claim in claims
            if claim.source
            and (side := mind.side_of(claim)) not in seen
            and any(beliefs.are_contrary(side, each, "fixed") for each in seen)
        ]
    return list(filter(None, map(character.table.get, dict.fromkeys(false_ids))))


def _accuses_falsely(character: Character, memory: Memory, mind: Mind) -> bool:
    """A false unmasking accuses whom it names."""
    unmasked = (f["value"] for f in memory.facts if f["attribute"] == IDENTITY and not f["negated"])
    if not (memory.facts and character.name in (memory.actor, *unmasked)):
        return False
    # A liar may have guessed right.
    return account_of(character, memory).link["origin"] == "lied" and not _has_seen(mind, memory)


def _has_seen(mind: Mind, memory: Memory) -> bool:
    verdicts = map(mind.verdict_on, memory.facts)
    return all(verdict and beliefs.is_sighting(verdict.claim) for verdict in verdicts)


def _seen_after_all(
    state: WorldState, character: Character, mind: Mind, topics: list[Topic], edits: list[Edit]
) -> list[Memory]:
    """Refuted hearsay that the character's own eyes now bear out, as after an unmasking."""
    # A refuting is not undone by the very write that makes it.
    edited = {new.id for _, _, new in edits if new}
    ids = (
        c.memory_id for topic in topics for c in mind.claims(*topic) if c.is_refuted and c.source
    )
    return [
        memory
        for memory in filter(None, map(character.table.get, dict.fromkeys(ids)))
        if memory.id not in edited
        and all(rule_of(state, fact["attribute"]).kind == "fixed" for fact in memory.facts)
        and _has_seen(mind, memory)
    ]


def _take_back(state: WorldState, character: Character, memory: Memory) -> None:
    character.editor.mark_refuted(memory.id, refuted=False)
    lift_blame(state, character, memory.id)


def lift_blame(state: WorldState, character: Character, memory_id: str) -> None:
    link = character.records.get(LINK, memory_id)
    if link and "blame" in link.get("felt", ()):
        felt = link["felt"].copy()
        blamed, number = felt.pop("blame")
        give_back(state, character, blamed, [number])
        cleared: Link = {**link, "felt": felt}
        character.records.put(LINK, memory_id, cleared)
