"""Carries the rules of witnessing and telling out on characters, their links and their feelings."""

from typing import Any

from folkmind.features.feelings.records import ATTITUDE, axes_of, move_feeling, trust_in
from folkmind.features.memories.origins import LINK, account_of
from folkmind.memory.entries import given_fields
from folkmind.memory.public_editor import give_way
from folkmind.social import gossip, knowledge
from folkmind.social.knowledge import Account, Link, Outcome
from folkmind.social.relationships import is_change_memory
from folkmind.world.character import Character
from folkmind.world.records import SETUP, Kind
from folkmind.world.secrecy import SecretText
from folkmind.world.state import WorldState
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.knowledge import GossipSettings, MemoryTold
from folkmind_protocol.validation import quoted

GOSSIP_SETTINGS: Kind[dict[str, Any]] = Kind("gossip_settings", SETUP, GossipSettings)

_DEFAULTS = {name: field.default for name, field in GossipSettings.model_fields.items()}


def _settings(state: WorldState) -> dict[str, float]:
    return _DEFAULTS | (state.records.get(GOSSIP_SETTINGS) or {})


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
    held = held_version(character, seen)
    if held and knowledge.is_own(held.link, "witnessed"):
        _take(state, character, held, held, seen.link)
        return False
    if held:
        pinned = held.memory.pinned or seen.memory.pinned
        secret = held.memory.secret or seen.memory.secret
        seen = Account(seen.memory._replace(pinned=pinned, secret=secret), seen.link)
    _take(state, character, held, seen, seen.link)
    return True


def pass_on(state: WorldState, speaker: Character, listener: Character, told: Account) -> None:
    if keeps_hidden(listener, told.memory):
        return
    held = held_version(listener, told)
    hop_confidence = _settings(state)["hop_confidence"]
    believed = knowledge.belief(hop_confidence, trust_in(state, listener, speaker.name))
    heard = knowledge.hearsay(told, listener.name, believed, state.now)
    outcome: Outcome
    if _made_up(listener, told.link, told.memory.id):
        outcome, after = "known", heard
    else:
        after = knowledge.heard_again(held, heard) if held else heard
        outcome = "learned" if held is None else "known" if after is held else "confirmed"
        _take(state, listener, held, after, told.link)
    if not speaker.hides(told.memory.id):
        speaker.records.put(LINK, told.memory.id, told.link)
    memory = listener.table.get(told.memory.id) or after.memory
    # The listener's own copy may be public while the speaker's is not.
    teller = SecretText(speaker.name) if told.memory.secret else speaker.name
    state.events.append(MemoryTold(teller, listener.name, memory, outcome))


def _made_up(character: Character, story: Link, memory_id: str) -> bool:
    link = character.records.get(LINK, memory_id)
    return link is not None and knowledge.is_own(link, "lied") and link["story"] == story["story"]


def _take(
    state: WorldState, character: Character, held: Account | None, new: Account, told: Link
) -> None:
    """Puts `new` in the place of `held`, and lets the deed that was `told` of have its effects."""
    memory, link = new
    limit = state.settings.memory_limit
    if held is None:
        character.editor.add([memory], state.now, limit)
    elif memory != held.memory:
        character.editor.update(memory.id, given_fields(memory), state.now, limit)
    # Also the link of a forgotten memory, so that hearing it anew does not move feelings twice.
    old = held.link if held else character.records.get(LINK, memory.id)
    felt = old.get("deed") if old and (held or old["story"] == link["story"]) else None
    deed = felt or told.get("deed")
    link = {**link, "deed": deed} if deed else link
    character.records.put(LINK, memory.id, link)
    if deed and not felt and deed["actor"] != character.name:
        axes = axes_of(state)
        for axis, change in deed["effects"].items():
            if axis in axes and (amount := change * memory.confidence):
                move_feeling(state, character, deed["actor"], axis, amount, "", memory.id)


def choose_gossip(
    state: WorldState, speaker: Character, listener: Character, count: int
) -> list[Memory]:
    settings = _settings(state)
    confides = trust_in(state, speaker, listener.name) > settings["secret_trust"]

    def is_about_acquaintance(memory: Memory) -> bool:
        actor = _actor(speaker.records.get(LINK, memory.id))
        for name in (*memory.participants, actor) if actor else memory.participants:
            # The speaker takes part in most of its own memories, which would tell none apart.
            if name != speaker.name and _is_acquainted(listener, name):
                return True
        return False

    def may_tell(memory: Memory) -> bool:
        if (memory.secret and not confides) or memory.confidence < settings["min_confidence"]:
            return False
        link = account_of(speaker, memory).link
        return not (
            _actor(link) in (speaker.name, listener.name)
            or knowledge.is_own(link, "lore")
            or is_change_memory(memory)
            or _made_up(listener, link, memory.id)
            or listener.hides(memory.id)
        )

    return gossip.worth_telling(
        speaker.table,
        listener.table,
        count,
        now=state.now,
        half_life_hours=state.settings.half_life_hours,
        min_importance=settings["min_importance"],
        is_about_acquaintance=is_about_acquaintance,
        may_tell=may_tell,
    )


def _actor(link: Link | None) -> str:
    return link["deed"]["actor"] if link and "deed" in link else ""


def _is_acquainted(character: Character, other: str) -> bool:
    return (
        other == character.name
        or character.table.mentions(other)
        or character.records.get(ATTITUDE, other) is not None
    )
