"""Keeps each character's conclusions up with its memories, and reports changes of mind."""

from typing import Any

from folkmind.features.beliefs import promises
from folkmind.features.beliefs.mind import Mind, Topic, as_it_stands, concluded
from folkmind.features.beliefs.records import STANDING, Conclusion, Standing
from folkmind.features.memories import facts
from folkmind.features.memories.origins import account_of
from folkmind.memory.editor import Edit
from folkmind.memory.table import WITH_FACTS
from folkmind.social.beliefs import Rule, value_key
from folkmind.world.character import Character
from folkmind.world.public_character import PublicCharacter
from folkmind.world.records import pair_key
from folkmind.world.secrecy import SecretText
from folkmind.world.state import WorldState
from folkmind_protocol.facts import IDENTITY
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.beliefs import Belief, BeliefChanged


def signature(rule: Rule) -> str:
    """All of a rule that decides who wins."""
    return f"{rule.kind} {rule.min_change_hours:g}"


def changed_facts(edits: list[Edit]) -> list[dict[str, Any]]:
    """Before and after. Consolidation alone changes none."""
    return [
        fact
        for _, old, new in edits
        if (old and old.facts) or (new and new.facts)
        if not (old and new and old.summary_id != new.summary_id and _is_moved_only(old, new))
        for memory in (old, new)
        if memory
        for fact in memory.facts
    ]


def _is_moved_only(old: Memory, new: Memory) -> bool:
    return old._replace(active=new.active, summary_id=new.summary_id) == new


def topics_touched(mind: Mind, character: Character, changed: list[dict[str, Any]]) -> list[Topic]:
    topics = {(fact["subject"], fact["attribute"]) for fact in changed}
    if disguises := {subject for subject, attribute in topics if attribute == IDENTITY}:
        table = character.table
        known = [fact for memory in table.at(table.labelled(*WITH_FACTS)) for fact in memory.facts]
        known += changed
        names = disguises | {
            fact["value"]
            for fact in known
            if fact["attribute"] == IDENTITY and fact["subject"] in disguises
        }
        for fact in known:
            if fact["subject"] in disguises:
                topics.update((name, fact["attribute"]) for name in names)
            elif fact["value"] in names:
                topics.add((fact["subject"], fact["attribute"]))
    return sorted(topics | {mind.topic_of(*topic) for topic in topics})


def follow_memories(state: WorldState, character: Character, edits: list[Edit]) -> None:
    if not (changed := changed_facts(edits)):
        return
    mind = Mind(state, character)
    public_mind = mind
    if character.table.secret_rows:
        public_mind = Mind(state, PublicCharacter(character, lambda *_: False))
    if state.caller:
        _require_no_circle(mind if state.sees_secrets else public_mind, character, edits)
    for topic in topics_touched(mind, character, changed):
        rule, key = facts.rule_of(state, topic[1]), pair_key(*topic)
        old = character.records.get(STANDING, key)
        new = Standing(rule=signature(rule), conclusions=_conclusions(mind, topic, rule))
        if public_mind is not mind:
            public = _conclusions(public_mind, topic, rule)
            if public != new["conclusions"]:
                new["public"] = public
        character.records.put(STANDING, key, new if mind.verdicts(*topic) else None)
        before = old["conclusions"] if old else []
        promises.follow(state, character.name, topic, mind.verdicts(*topic), before)
        if not state.is_silenced:
            _announce(state, character.name, mind, topic, before, new["conclusions"])


def _conclusions(mind: Mind, topic: Topic, rule: Rule) -> list[Conclusion]:
    """What is held, and what `get_belief` would guess."""
    conclusions: list[Conclusion] = []
    for verdict in mind.verdicts(*topic):
        is_guess = verdict.status == "doubted" and (rule.kind == "many" or not conclusions)
        if verdict.status == "held" or is_guess:
            conclusion, value = concluded(verdict), verdict.side[0][1]
            if isinstance(value, str) and topic[1] != IDENTITY:
                names = [n for n in mind.names_of(value) if mind.real_name(n) == value]
                if also := [name for name in names if name != conclusion["value"]]:
                    conclusion["also"] = also
            conclusions.append(conclusion)
    return conclusions


def _announce(
    state: WorldState,
    agent: str,
    mind: Mind,
    topic: Topic,
    before: list[Conclusion],
    after: list[Conclusion],
) -> None:
    is_many = facts.rule_of(state, topic[1]).kind == "many"

    def shown(conclusion: Conclusion) -> Belief:
        belief = as_it_stands(state, topic, conclusion)
        if conclusion.get("secret"):
            belief["memory_id"] = SecretText(belief["memory_id"])
        return belief

    def firsts(conclusions: list[Conclusion]) -> dict[object, Belief]:
        found: dict[object, Belief] = {}
        for each in conclusions:
            found.setdefault(value_key(each["value"]) if is_many else None, shown(each))
        return found

    old, new = firsts(before), firsts(after)
    for place in old | new:
        previous, belief = old.get(place), new.get(place)
        if previous and not belief:
            verdict = mind.verdict_on(dict(previous))
            belief = shown(concluded(verdict)) if verdict else None
        if _gist(belief) != _gist(previous):
            state.events.append(BeliefChanged(agent, belief, previous))


def _gist(belief: Belief | None) -> object:
    return belief and (
        value_key(belief["value"]),
        belief["negated"],
        belief["status"],
        belief["due"],
    )


def _require_no_circle(mind: Mind, character: Character, edits: list[Edit]) -> None:
    """Only the game is refused. A circle that gossip closes does no harm, one step deep."""
    for _, old, new in edits:
        if not new or (old and old.facts == new.facts):
            continue
        for fact in new.facts:
            if fact["attribute"] != IDENTITY or fact["negated"]:
                continue
            link = account_of(character, new).link
            if len(link["chain"]) > (2 if link["origin"] == "lied" else 1):
                continue
            names = [fact["subject"], fact["value"]]
            while (name := mind.real_name(names[-1])) not in names:
                names.append(name)
            if name == names[0]:
                raise facts.circle([*names, name])
