"""How a character finds out that a story is false, and what follows."""

from typing import Any

from folkmind.features.beliefs.mind import Mind
from folkmind.features.beliefs.standings import changed_facts, topics_touched
from folkmind.features.feelings.records import axes_of, move_feeling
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
        for memory in _found_out(state, character, edits, changed):
            refute(state, character, memory)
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
    state: WorldState, character: Character, edits: list[Edit], changed: list[dict[str, Any]]
) -> list[Memory]:
    mind, table = Mind(state, character), character.table
    false_ids = [
        new.id
        for _, old, new in edits
        if new and not old and _accuses_falsely(character, new, mind)
    ]
    # Only under one name: a refutation is for good, and an unmasking may be undone.
    for subject, attribute in dict.fromkeys((f["subject"], f["attribute"]) for f in changed):
        if rule_of(state, attribute).kind != "fixed":
            continue
        claims = list(mind.claims(subject, attribute))
        seen = {mind.side_of(claim) for claim in claims if beliefs.is_sighting(claim)}
        false_ids += [
            claim.memory_id
            for claim in claims
            if claim.source
            and (side := mind.side_of(claim)) not in seen
            and any(beliefs.are_contrary(side, each, "fixed") for each in seen)
        ]
    return list(filter(None, map(table.get, dict.fromkeys(false_ids))))


def _accuses_falsely(character: Character, memory: Memory, mind: Mind) -> bool:
    if not (memory.facts and memory.actor == character.name):
        return False
    if account_of(character, memory).link["origin"] != "lied":
        return False
    # A liar may have guessed right.
    verdicts = map(mind.verdict_on, memory.facts)
    return not all(verdict and beliefs.is_sighting(verdict.claim) for verdict in verdicts)
