"""Reads a character's beliefs from its memories."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeAlias

from folkmind.features.beliefs.records import RENEWED, STANDING, Conclusion
from folkmind.features.memories.facts import rule_of
from folkmind.features.memories.origins import account_of
from folkmind.memory.curves import Curve
from folkmind.memory.ranking import HOUR
from folkmind.memory.table import WITH_FACTS, topic_label
from folkmind.social import beliefs, knowledge
from folkmind.social.beliefs import Claim, Side, ValueKey, Verdict
from folkmind.world.character import Character
from folkmind.world.records import pair_key
from folkmind.world.state import WorldState
from folkmind_protocol.facts import IDENTITY
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.beliefs import Belief

# A subject and an attribute.
Topic: TypeAlias = tuple[str, str]


class Mind:
    """Serves while the character's memories stay as they are.

    Given a `PublicCharacter`, it believes what the character would without its secrets.
    """

    def __init__(self, state: WorldState, character: Character) -> None:
        self._state = state
        self._character = character
        self._verdicts: dict[Topic, list[Verdict]] = {}

    def verdicts(self, subject: str, attribute: str) -> list[Verdict]:
        topic = subject, attribute
        if topic not in self._verdicts:
            names = [subject] if attribute == IDENTITY else self.names_of(subject)
            claims = [claim for name in names for claim in self.claims(name, attribute)]
            rule = rule_of(self._state, attribute)
            held = self._held(topic, claims) if rule.kind == "fixed" else ()
            self._verdicts[topic] = beliefs.weigh(claims, rule, self.side_of, held)
        return self._verdicts[topic]

    def beliefs(self, subject: str, attribute: str) -> list[Belief]:
        conclusions = map(concluded, self.verdicts(subject, attribute))
        return as_they_stand(self._state, (subject, attribute), conclusions)

    def verdict_on(self, fact: dict[str, Any]) -> Verdict | None:
        side = self.key_of(fact["attribute"], fact["value"]), fact["negated"]
        subject = fact["subject"]
        verdicts = self.verdicts(self.topic_of(subject, fact["attribute"])[0], fact["attribute"])
        return next((verdict for verdict in verdicts if verdict.side == side), None)

    def real_name(self, name: str) -> str:
        """Who the character takes somebody for. It looks one step deep."""
        if self._may_be_disguise(name):
            for verdict in self.verdicts(name, IDENTITY)[:1]:
                if verdict.status == "held" and not verdict.side[1]:
                    return str(verdict.claim.fact["value"])
        return name

    def names_of(self, name: str) -> list[str]:
        """The name, and the disguises that the character has seen through."""
        suspected = sorted(set(self._said_to_be(name)) - {name})
        return [name, *(each for each in suspected if self.real_name(each) == name)]

    def topic_of(self, subject: str, attribute: str) -> Topic:
        return subject if attribute == IDENTITY else self.real_name(subject), attribute

    def key_of(self, attribute: str, value: Any) -> ValueKey:
        is_name = isinstance(value, str) and attribute != IDENTITY
        return beliefs.value_key(self.real_name(value) if is_name else value)

    def side_of(self, claim: Claim) -> Side:
        fact = claim.fact
        return self.key_of(fact["attribute"], fact["value"]), fact["negated"]

    def topics(self) -> set[Topic]:
        stated = {(fact["subject"], fact["attribute"]) for fact in self._facts()}
        return stated | {self.topic_of(*topic) for topic in stated}

    def claims(self, subject: str, attribute: str) -> Iterator[Claim]:
        character = self._character
        for row, memory in self._labelled(*topic_label(subject, attribute)):
            link = account_of(character, memory).link
            is_seen = not memory.source and not knowledge.is_own(link, "lore")
            order, serial = character.records.get(RENEWED, memory.id) or (
                character.whole.order_of(row),
                0,
            )
            for fact in memory.facts:
                if fact["subject"] == subject and fact["attribute"] == attribute:
                    yield Claim(
                        fact,
                        memory.id,
                        memory.source,
                        memory.timestamp,
                        memory.confidence,
                        is_seen,
                        link["sources"],
                        (order, serial),
                        memory.refuted,
                        memory.secret,
                    )

    def _labelled(self, field: str, value: str) -> Iterator[tuple[int, Memory]]:
        table = self._character.table
        for row in sorted(table.rows_with(field, value)):
            if memory := table.rows[row]:
                yield row, memory

    def _facts(self) -> Iterator[dict[str, Any]]:
        return (fact for _, memory in self._labelled(*WITH_FACTS) for fact in memory.facts)

    def _may_be_disguise(self, name: str) -> bool:
        return bool(self._character.table.rows_with(*topic_label(name, IDENTITY)))

    def _said_to_be(self, name: str) -> Iterable[str]:
        facts = (fact for _, memory in self._labelled("identity", name) for fact in memory.facts)
        return (fact["subject"] for fact in facts if fact["attribute"] == IDENTITY)

    def _held(self, topic: Topic, claims: list[Claim]) -> Collection[Side]:
        whole = self._character.whole
        standing = whole.records.get(STANDING, pair_key(*topic))
        if standing is None:
            return ()
        conclusions = standing["conclusions"]
        if self._character is not whole:
            conclusions = standing.get("public", conclusions)
        return [
            (self.key_of(topic[1], each["value"]), each["negated"])
            for each in conclusions
            if each["status"] == "held"
        ]


def concluded(verdict: Verdict) -> Conclusion:
    claim = verdict.claim
    conclusion = Conclusion(
        value=claim.fact["value"],
        negated=claim.fact["negated"],
        due=claim.fact["due"],
        confidence=verdict.confidence,
        timestamp=claim.timestamp,
        source=claim.source,
        memory_id=claim.memory_id,
        status=verdict.status,
    )
    if claim.is_secret:
        conclusion["secret"] = True
    return conclusion


def as_it_stands(state: WorldState, topic: Topic, conclusion: Conclusion) -> Belief:
    """The belief now, after fading."""
    rule = rule_of(state, topic[1])
    confidence, status = conclusion["confidence"], conclusion["status"]
    is_credible = beliefs.is_credible(confidence)
    if half_life := rule.half_life_hours * HOUR:
        if is_credible and status == "held":
            lasts = half_life * beliefs.halvings_while_credible(confidence)
            is_credible = not state.has_passed(conclusion["timestamp"] + lasts)
        confidence = state.follow(Curve(((confidence, conclusion["timestamp"]),), half_life))
    return Belief(
        subject=topic[0],
        attribute=topic[1],
        value=conclusion["value"],
        negated=conclusion["negated"],
        due=conclusion["due"],
        confidence=confidence,
        timestamp=conclusion["timestamp"],
        source=conclusion["source"],
        memory_id=conclusion["memory_id"],
        status="doubted" if status == "held" and not is_credible else status,
    )


def as_they_stand(
    state: WorldState, topic: Topic, conclusions: Iterable[Conclusion]
) -> list[Belief]:
    """What is still held comes first. A winner that has faded stays ahead of those that it beat."""
    standing = [as_it_stands(state, topic, each) for each in conclusions]
    return sorted(standing, key=lambda belief: belief["status"] != "held")


def leading(standing: list[Belief]) -> Belief | None:
    return next((each for each in standing if each["status"] in ("held", "doubted")), None)
