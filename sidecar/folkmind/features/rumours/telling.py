"""Carries the rules of witnessing and telling out on characters, their links and their feelings."""

from folkmind.features.beliefs import other_minds
from folkmind.features.beliefs.mind import Mind
from folkmind.features.beliefs.records import note_renewal
from folkmind.features.feelings.records import trust_in
from folkmind.features.memories.facts import rule_of
from folkmind.features.memories.origins import LINK, account_of
from folkmind.features.rumours import effects, refuting
from folkmind.features.rumours.settings import gossip_settings
from folkmind.memory.entries import given_fields
from folkmind.memory.public_editor import give_way
from folkmind.memory.sameness import is_same
from folkmind.social import knowledge
from folkmind.social.beliefs import is_credible
from folkmind.social.knowledge import Account, Link, Outcome
from folkmind.world.character import Character
from folkmind.world.secrecy import SecretText
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.knowledge import MemoryTold
from folkmind_protocol.validation import quoted


def keeps_hidden(character: Character, memory: Memory) -> bool:
    """Whether a secret that the caller may not see has this memory's id, and stays as it is."""
    hides = character.hides(memory.id)
    if hides:
        give_way(character.name, memory)
    return hides


def held_version(character: Character, story: Account) -> Account | None:
    """The character's own version of a story. It is an error if the id means something else."""
    memory = character.table.get(story.memory.id)
    if memory is None:
        return None
    held = account_of(character, memory)
    if character.table.is_summary(memory.id) or not knowledge.is_same_story(held, story):
        raise FolkmindError(
            ErrorCode.ID_CONFLICT,
            f"{quoted(character.name)} already has another memory with the id {quoted(memory.id)}."
            " Give what is to be shared an id that no other memory in the world has.",
        )
    return held


def witness(state: WorldState, character: Character, seen: Account) -> bool:
    """Returns whether this is news: false if the character had seen it before."""
    held, memory = held_version(character, seen), seen.memory
    if held and memory.facts and held.memory.facts and not is_same(memory.facts, held.memory.facts):
        raise FolkmindError(
            ErrorCode.ID_CONFLICT,
            f"{quoted(character.name)} already has other facts under the id {quoted(memory.id)}."
            " Give each event an id of its own.",
        )
    if held and knowledge.is_own(held.link, "witnessed"):
        again = held
        if memory.facts and memory.timestamp >= held.memory.timestamp:
            note_renewal(state, character, memory.id)
            renewed = held.memory._replace(
                facts=memory.facts, timestamp=memory.timestamp, confidence=memory.confidence
            )
            again = Account(renewed, {**held.link, "chain": seen.link["chain"]})
        _take(state, character, held, again, seen.link)
        return False
    if held:
        pinned = held.memory.pinned or memory.pinned
        secret = held.memory.secret or memory.secret
        facts = memory.facts or held.memory.facts
        seen = Account(memory._replace(pinned=pinned, secret=secret, facts=facts), seen.link)
    _take(state, character, held, seen, seen.link)
    return True


def pass_on(state: WorldState, speaker: Character, listener: Character, told: Account) -> None:
    if keeps_hidden(listener, told.memory):
        return
    held = held_version(listener, told)
    heard = knowledge.hearsay(told, listener.name, credit(state, listener, speaker), state.now)
    outcome: Outcome
    if told.memory.refuted:
        if held is None:
            return  # There is nothing to correct, and the story itself is not passed on.
        outcome, after = "known", held
        if accepts_correction(state, listener, speaker, held):
            outcome = "refuted"
            refuting.refute(state, listener.whole, held.memory)
            state.report_edits(listener)
        other_minds.note_correction(speaker, listener, told.memory.id)
    elif rejects(listener, told.link, told.memory.id) or (held and held.memory.refuted):
        outcome, after = "known", heard
    else:
        after = _heard_again(state, listener, held, heard) if held else heard
        outcome = "learned" if held is None else "known" if after is held else "confirmed"
        _take(state, listener, held, after, told.link)
    if not speaker.hides(told.memory.id):
        speaker.records.put(LINK, told.memory.id, told.link)
        if told.memory.facts and not told.memory.refuted:
            other_minds.note_telling(state, speaker, listener, told.memory)
    memory = listener.table.get(told.memory.id) or after.memory
    # The listener's own copy may be public while the speaker's is not.
    teller = SecretText(speaker.name) if told.memory.secret else speaker.name
    state.events.append(MemoryTold(teller, listener.name, memory, outcome))


def credit(state: WorldState, listener: Character, speaker: Character) -> float:
    """The share of the speaker's confidence that reaches the listener."""
    hop_confidence = gossip_settings(state)["hop_confidence"]
    return knowledge.belief(hop_confidence, trust_in(state, listener, speaker.name))


def accepts_correction(
    state: WorldState, listener: Character, speaker: Character, held: Account
) -> bool:
    is_hearsay = bool(held.memory.source) and not held.memory.refuted
    return is_hearsay and is_credible(credit(state, listener, speaker))


def rejects(character: Character, story: Link, memory_id: str) -> bool:
    """Whether it made the story up, or refuted it and has forgotten it since."""
    link = character.records.get(LINK, memory_id)
    if link is None or link["story"] != story["story"]:
        return False
    return knowledge.is_own(link, "lied") or link.get("refuted", False)


def takes_as_update(state: WorldState, held: Memory, told: Memory, credited: float) -> bool:
    """Whether word of a later sighting takes the place of the listener's own copy."""
    return (
        knowledge.is_newer_sighting(told, held)
        and is_credible(told.confidence * credited)
        and all(rule_of(state, fact["attribute"]).kind != "fixed" for fact in told.facts)
    )


def _heard_again(state: WorldState, listener: Character, held: Account, heard: Account) -> Account:
    if not takes_as_update(state, held.memory, heard.memory, 1):
        return knowledge.heard_again(held, heard)
    note_renewal(state, listener, held.memory.id)
    memory = held.memory._replace(
        timestamp=heard.memory.timestamp,
        source=heard.memory.source,
        confidence=heard.memory.confidence,
    )
    return Account(memory, heard.link)


def _take(
    state: WorldState, character: Character, held: Account | None, new: Account, told: Link
) -> None:
    """Puts `new` in the place of `held`, and lets the deed that was `told` of have its effects."""
    memory, link = new
    # Also the link of a forgotten memory, so that hearing it anew does not move feelings twice.
    old = held.link if held else character.records.get(LINK, memory.id)
    if old and not held and old["story"] != link["story"]:
        old = None
    if old and "deed" in old:
        link = {
            **link,
            "deed": old["deed"],
            "felt": effects.felt_of(character.whole, memory.id, old),
        }
    elif old and "felt" in old:
        link = {**link, "felt": old["felt"]}
    if "deed" in told and not (old and "deed" in old):
        link = {**link, "deed": told["deed"], "felt": link.get("felt", effects.UNFELT)}
    if "deed" in link:
        memory = memory._replace(actor=link["deed"]["actor"])
    character.records.put(LINK, memory.id, link)
    limit = state.settings.memory_limit
    if held is None:
        character.editor.add([memory], state.now, limit)
    elif memory != held.memory:
        changes = given_fields(memory) | {"refuted": memory.refuted}
        character.editor.update(memory.id, changes, state.now, limit)
    elif memory.facts:
        character.editor.touch(memory.id)  # Its sources, or its place among its rivals, may be new.
    whole = character.whole
    if held and held.memory.refuted and not memory.refuted:
        refuting.lift_blame(state, whole, memory.id)
    state.report_edits(whole)
    if "deed" in link and (current := whole.table.get(memory.id)):
        effects.follow_belief(state, whole, current, Mind(state, whole))
