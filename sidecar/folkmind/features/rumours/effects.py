"""Keeps what a character feels about a deed in step with how far it believes in the deed."""

from folkmind.features.beliefs.mind import Mind
from folkmind.features.feelings.history import change_of
from folkmind.features.feelings.records import attitude_of, axis_of, give_back, move_feeling
from folkmind.features.memories.facts import rule_of
from folkmind.features.memories.origins import LINK
from folkmind.social import knowledge
from folkmind.social.knowledge import Felt, Link
from folkmind.world.character import Character
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory

UNFELT = Felt(share=0.0, changes=[])


def follow_belief(
    state: WorldState, character: Character, memory: Memory, mind: Mind, *, may_shrink: bool = False
) -> None:
    """Only an edit of the confidence `may_shrink` them, and not word of a forgotten deed."""
    link = character.records.get(LINK, memory.id)
    if not link or link.get("forgotten") or knowledge.is_own(link, "lied"):
        return
    deed = link.get("deed")
    if not (deed and deed["effects"]) or deed["actor"] == character.name:
        return
    actor, felt = deed["actor"], felt_of(character, memory.id, link)
    share = (
        0.0 if felt.get("forgiven") or _is_disbelieved(state, memory, mind) else memory.confidence
    )
    changes = felt["changes"]
    if share > felt["share"]:
        now = state.now // 1
        changes = changes + [
            move_feeling(state, character, actor, name, amount, memory_id=memory.id, cause="effect")
            for name, effect in deed["effects"].items()
            if (axis := axis_of(state, name))
            and (amount := axis.faded(effect * (share - felt["share"]), memory.timestamp, now))
        ]
    elif share < felt["share"] and (may_shrink or not share):
        taken_back = give_back(state, character, actor, changes, 1 - share / felt["share"])
        changes = changes + taken_back if share else []
    else:
        return
    now_felt: Felt = {**felt, "share": share, "changes": changes}
    followed: Link = {**link, "felt": now_felt}
    character.records.put(LINK, memory.id, followed)


def forgive(state: WorldState, character: Character, memory_id: str, link: Link) -> None:
    felt = felt_of(character, memory_id, link)
    if "deed" in link:
        give_back(state, character, link["deed"]["actor"], felt["changes"])
    if "blame" in felt:
        give_back(state, character, felt["blame"][0], [felt["blame"][1]])
    forgiven: Link = {**link, "felt": Felt(share=0.0, changes=[], forgiven=True)}
    character.records.put(LINK, memory_id, forgiven)


def felt_of(character: Character, memory_id: str, link: Link) -> Felt:
    """Without a note of its own, it is read from the history of the feeling."""
    deed = link.get("deed")
    if "felt" in link or not deed:
        return link.get("felt", UNFELT)
    actor, share, numbers = deed["actor"], 0.0, []
    for number in range(attitude_of(character, actor)["changes"]):
        change = change_of(character, actor, number)
        if not change or change["memory_id"] != memory_id or change["reason"]:
            continue
        if (effect := deed["effects"].get(change["axis"])) and not change.get("undone"):
            share = max(share, min(change["amount"] / effect, 1.0))
            numbers.append(number)
    return Felt(share=share or link["chain"][-1][2], changes=numbers)


def _is_disbelieved(state: WorldState, memory: Memory, mind: Mind) -> bool:
    """An outdated fact keeps its effects: it was true once."""
    return memory.refuted or any(
        verdict and verdict.is_beaten
        for fact in memory.facts
        if rule_of(state, fact["attribute"]).kind == "fixed"
        for verdict in [mind.verdict_on(fact)]
    )
