"""Asking what characters believe."""

from typing import Any

from folkmind.features.beliefs.mind import Mind, Topic, as_it_stands, concluded, leading
from folkmind.features.beliefs.other_minds import SupposedMind
from folkmind.features.beliefs.records import STANDING, Standing
from folkmind.features.beliefs.standings import signature
from folkmind.features.memories.facts import ATTRIBUTES, require_attribute, rule_of
from folkmind.social.beliefs import value_key
from folkmind.world.feature import handler
from folkmind.world.records import pair_key
from folkmind.world.state import WorldState
from folkmind_protocol.operations import beliefs as messages


@handler
def define_attributes(state: WorldState, request: messages.DefineAttributes) -> None:
    given = request.attributes.items()
    attributes = {name: each.model_dump(exclude_defaults=True) for name, each in given}
    state.records.put(ATTRIBUTES, "", attributes or None)


@handler
def believes(state: WorldState, request: messages.Believes) -> bool:
    mind, topic = _mind(state, request.agent), (request.subject, request.attribute)
    _require_attribute(state, mind, topic)
    return _believes(state, mind, topic, request.value)


@handler
def get_belief(state: WorldState, request: messages.GetBelief) -> messages.Belief | None:
    mind = _mind(state, request.agent, request.in_mind_of)
    _require_attribute(state, mind, (request.subject, request.attribute))
    return leading(mind.beliefs(request.subject, request.attribute))


@handler
def list_beliefs(state: WorldState, request: messages.ListBeliefs) -> list[messages.Belief]:
    wanted = request.filter
    mind = _mind(state, request.agent, wanted.in_mind_of)
    if wanted.subject and wanted.attribute:
        topics = [(wanted.subject, wanted.attribute)]
    else:
        topics = sorted(
            (subject, attribute)
            for subject, attribute in mind.topics()
            if wanted.subject in (None, subject) and wanted.attribute in (None, attribute)
        )
    found = [belief for topic in topics for belief in mind.beliefs(*topic)]
    if wanted.attribute and not found:
        require_attribute(state, wanted.attribute)

    def has_value(belief: messages.Belief) -> bool:
        attribute = belief["attribute"]
        return mind.key_of(attribute, belief["value"]) == mind.key_of(attribute, wanted.value)

    return [
        belief
        for belief in found
        if wanted.status in (None, belief["status"]) and (wanted.value is None or has_value(belief))
    ]


@handler
def who_believes(state: WorldState, request: messages.WhoBelieves) -> list[str]:
    topic, value = (request.subject, request.attribute), request.value
    standings = state.everyones_record(STANDING, pair_key(*topic))
    if not state.sees_secrets:
        standings = {name: each for name, each in standings.items() if each.get("public") != []}
    if not standings:
        require_attribute(state, request.attribute)
    rule = signature(rule_of(state, request.attribute))
    # Only a character that last thought about this under another definition has to be loaded.
    outdated = [name for name, standing in standings.items() if standing["rule"] != rule]
    minds = {each.name: Mind(state, each) for each in state.reading_all(outdated)}
    return sorted(
        name
        for name, standing in standings.items()
        if (
            _believes(state, minds[name], topic, value)
            if name in minds
            else _has_concluded(state, standing, topic, value)
        )
    )


def _mind(state: WorldState, agent: str, in_mind_of: str = "") -> Mind:
    character = state.reading(agent)
    if in_mind_of in ("", agent):
        return Mind(state, character)
    return SupposedMind(state, character, in_mind_of)


def _require_attribute(state: WorldState, mind: Mind, topic: Topic) -> None:
    """A fact that is stored can be asked about, even if the game has not defined its attribute."""
    if not mind.verdicts(*topic):
        require_attribute(state, topic[1])


def _believes(state: WorldState, mind: Mind, topic: Topic, value: Any) -> bool:
    side = mind.key_of(topic[1], value), False
    return any(
        as_it_stands(state, topic, concluded(verdict))["status"] == "held"
        for verdict in mind.verdicts(*topic)
        if verdict.side == side
    )


def _has_concluded(state: WorldState, standing: Standing, topic: Topic, value: Any) -> bool:
    conclusions = standing["conclusions"]
    return any(
        as_it_stands(state, topic, each)["status"] == "held"
        for each in (conclusions if state.sees_secrets else standing.get("public", conclusions))
        if not each["negated"]
        and (value_key(each["value"]) == value_key(value) or value in each.get("also", ()))
    )
