"""Weighs rival claims about one attribute of one subject.

Who wins never depends on the time of asking. Fading only lowers the winner's confidence.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from folkmind.memory.ranking import HOUR
from folkmind_protocol.operations.beliefs import Status

CREDIBLE = 0.5
# So that 0.8 is still 0.8 after arithmetic.
_DIGITS = 9

# Python takes true for 1, and a game does not.
ValueKey: TypeAlias = tuple[bool, Any]
# A value, and whether it is denied.
Side: TypeAlias = tuple[ValueKey, bool]


def value_key(value: Any) -> ValueKey:
    return isinstance(value, bool), value


class Rule(NamedTuple):
    kind: str = "changing"
    half_life_hours: float = 0.0
    min_change_hours: float = 0.0
    text: str = ""


class Claim(NamedTuple):
    """One fact of one memory. `origins` are those whose word it rests on.

    `rank` is higher for what was recorded later.
    """

    fact: dict[str, Any]
    memory_id: str
    source: str
    timestamp: int
    confidence: float
    is_seen: bool
    origins: Sequence[str]
    rank: tuple[int, int]
    is_refuted: bool = False
    is_secret: bool = False


class Verdict(NamedTuple):
    """On all the claims of one side. `claim` is the best of them.

    A side is `beaten` if a contrary one is believed in its place, or was.
    """

    side: Side
    claim: Claim
    status: Status
    confidence: float
    is_beaten: bool = False


def is_credible(confidence: float) -> bool:
    return round(confidence, _DIGITS) >= CREDIBLE


def halvings_while_credible(confidence: float) -> float:
    return math.log2(confidence / (CREDIBLE - 0.5 * 10**-_DIGITS))


def is_sighting(claim: Claim) -> bool:
    return claim.is_seen and is_credible(claim.confidence) and not claim.is_refuted


def are_contrary(first: Side, second: Side, kind: str) -> bool:
    if first[0] == second[0]:
        return first[1] != second[1]
    return kind != "many" and not (first[1] or second[1])


def weigh(
    claims: Iterable[Claim], rule: Rule, side_of: Callable[[Claim], Side], held: Collection[Side]
) -> list[Verdict]:
    """A verdict for each side, the most believed first. A tie goes to what was `held`."""
    standing: dict[Side, list[Claim]] = {}
    refuted: dict[Side, Claim] = {}
    for claim in claims:
        if claim.is_refuted:
            refuted[side_of(claim)] = claim
        else:
            standing.setdefault(side_of(claim), []).append(claim)
    verdicts = _by_support(standing, held) if rule.kind == "fixed" else _by_time(standing, rule)
    verdicts.sort(key=_precedence)
    return verdicts + [
        Verdict(side, claim, "refuted", claim.confidence)
        for side, claim in refuted.items()
        if side not in standing
    ]


def _precedence(verdict: Verdict) -> tuple[Any, ...]:
    claim = verdict.claim
    newest_first = -claim.timestamp, -claim.rank[0], -claim.rank[1]
    if verdict.status == "held":
        return 0, verdict.side[1], newest_first
    if verdict.status == "doubted":
        return 1, -verdict.confidence, newest_first
    return 2, 0, newest_first


def _recency(claim: Claim) -> tuple[Any, ...]:
    return claim.timestamp, claim.is_seen, round(claim.confidence, _DIGITS), claim.rank


def _by_time(sides: dict[Side, list[Claim]], rule: Rule) -> list[Verdict]:
    too_soon = _too_soon(sides, rule)
    newest: dict[Side, Claim] = {}
    for side, claims in sides.items():
        credible = [c for c in claims if is_credible(c.confidence) and c.rank not in too_soon[side]]
        if credible:
            newest[side] = max(credible, key=_recency)
    affirmed = [side for side in newest if not side[1] and rule.kind != "many"]
    latest = max(affirmed, key=lambda side: _recency(newest[side]), default=None)
    verdicts = []
    for side, claims in sides.items():
        claim = newest.get(side) or max(claims, key=lambda each: (each.confidence, _recency(each)))
        rivals = [
            newest[other]
            for other in ((side[0], not side[1]), latest)
            if other and other in newest and are_contrary(side, other, rule.kind)
        ]
        if any(_recency(rival) > _recency(claim) for rival in rivals):
            verdicts.append(Verdict(side, claim, "outdated", claim.confidence, is_beaten=True))
        elif side in newest:
            verdicts.append(Verdict(side, claim, "held", claim.confidence))
        else:
            verdicts.append(Verdict(side, claim, "doubted", claim.confidence, bool(rivals)))
    return verdicts


def _too_soon(sides: dict[Side, list[Claim]], rule: Rule) -> dict[Side, set[tuple[int, int]]]:
    """The ranks of hearsay that follows a contrary sighting sooner than things can change."""
    found: dict[Side, set[tuple[int, int]]] = {side: set() for side in sides}
    for seen_side, claims in sides.items() if rule.min_change_hours else ():
        seen_at = max((claim.timestamp for claim in claims if is_sighting(claim)), default=None)
        for side in sides:
            if seen_at is not None and are_contrary(side, seen_side, rule.kind):
                found[side].update(
                    claim.rank
                    for claim in sides[side]
                    if not claim.is_seen
                    and 0 <= claim.timestamp - seen_at < rule.min_change_hours * HOUR
                )
    return found


def _by_support(sides: dict[Side, list[Claim]], held: Collection[Side]) -> list[Verdict]:
    support = {side: _support(claims) for side, claims in sides.items()}
    best = {
        side: max(claims, key=lambda each: (is_sighting(each), each.confidence, _recency(each)))
        for side, claims in sides.items()
    }

    def weight(side: Side) -> tuple[Any, ...]:
        first = min(claim.rank for claim in sides[side])
        sure = round(support[side], _DIGITS)
        return is_sighting(best[side]), sure, side in held, -first[0], -first[1]

    winners: list[Side] = []
    verdicts = []
    for side in sorted(sides, key=weight, reverse=True):
        is_beaten = any(are_contrary(side, winner, "fixed") for winner in winners)
        wins = not is_beaten and is_credible(support[side])
        winners += [side] * wins
        status: Status = "held" if wins else "doubted"
        verdicts.append(Verdict(side, best[side], status, support[side], is_beaten))
    return verdicts


def _support(claims: list[Claim]) -> float:
    """Words from different origins add up. A second word from the same origin adds nothing."""
    support, counted = 0.0, set[str]()
    for claim in sorted(claims, key=lambda each: (-each.confidence, each.rank)):
        if counted.isdisjoint(claim.origins):
            support += (1 - support) * claim.confidence
            counted.update(claim.origins)
    return support
