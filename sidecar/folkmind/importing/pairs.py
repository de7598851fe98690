"""Reads `relationships.json`, whose keys join two names with an underscore that names may hold."""

import json
import math
from collections.abc import Iterator, Set
from typing import Any

from folkmind.importing import cells
from folkmind.importing.findings import Findings, Unreadable
from folkmind.importing.spellings import is_name
from folkmind_protocol import limits
from folkmind_protocol.operations.relationships import RELATIONSHIP_MAX, RELATIONSHIP_MIN
from folkmind_protocol.validation import quoted

Pair = tuple[str, str]


def read_scores(
    document: object, names: Set[str], scores: dict[Pair, int], findings: Findings
) -> None:
    """Adds the file's scores to `scores`, under pairs in sorted order."""
    if not isinstance(document, dict):
        raise findings.error("", 'is not a map of scores; write it as {"Mara_Wren": 62}')
    for place, pair, value in _pairs(document, names, findings):
        score = _score(value, place, findings)
        if pair is None or score is None:
            continue
        if pair[0] == pair[1]:
            findings.warn(place, "is a character's score with itself, and was left out")
        elif (earlier := scores.setdefault((min(pair), max(pair)), score)) != score:
            findings.warn(place, f"{score} was left out, as the pair already has {earlier}", place)


def _pairs(
    document: dict[str, Any], names: Set[str], findings: Findings
) -> Iterator[tuple[str, Pair | None, object]]:
    for key, value in sorted(document.items()):
        place = f"key {quoted(key)}"
        if not isinstance(value, dict):
            yield place, _resolve(key, value, names, place, findings), value
            continue
        for other, score in sorted(value.items()):
            if not (is_name(key) and is_name(other)):
                raise findings.error(place, "has a blank or overlong name; correct or remove it")
            yield f"{place}, {quoted(other)}", (key, other), score


def _resolve(
    key: str, value: object, names: Set[str], place: str, findings: Findings
) -> Pair | None:
    reach = key[: limits.MAX_NAME_LENGTH + 1]
    halves = ((key[:at], key[at + 1 :]) for at, mark in enumerate(reach) if mark == "_")
    splits = [pair for pair in halves if is_name(pair[0]) and is_name(pair[1])]
    if not splits:
        findings.warn(
            place,
            "is not two names joined by an underscore, and was left out; "
            f"write it as {_spelt_out(('Mara', 'Wren'), value)} and import again",
            kind=place,
        )
        return None

    def evidence(pair: Pair) -> tuple[bool, bool, int]:
        # Order ranks below two known names: Godot does not sort StringNames by their letters.
        known = (pair[0] in names) + (pair[1] in names)
        return known == 2, pair[0] <= pair[1], known

    best = max(map(evidence, splits))
    candidates = [pair for pair in splits if evidence(pair) == best]
    if len(candidates) > 1:
        readings = " or ".join(f"{quoted(one)} with {quoted(other)}" for one, other in candidates)
        cures = " or ".join(_spelt_out(pair, value) for pair in candidates)
        findings.warn(
            place, f"could be {readings}, and was left out; write it as {cures} and import again"
        )
        return None
    pair = candidates[0]
    if len(splits) > 1 and not best[0]:
        findings.warn(
            place,
            f"was read as {quoted(pair[0])} with {quoted(pair[1])}, who are not both known; "
            f"the form {_spelt_out(pair, value)} leaves no doubt",
        )
    return pair


def _score(value: object, place: str, findings: Findings) -> int | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        findings.warn(place, "has no score, and was left out")
        return None
    try:
        number = cells.read_number(value)
    except Unreadable as cause:
        raise findings.error(place, f"score {quoted(value)} {cause}") from None
    held = min(max(number, RELATIONSHIP_MIN), RELATIONSHIP_MAX)
    score = math.floor(held + 0.5)
    if score != number:
        findings.warn(
            place,
            f"score {quoted(value)} became {score}, as scores are whole numbers "
            f"from {RELATIONSHIP_MIN} to {RELATIONSHIP_MAX}",
            kind=f"score {held == number}",
        )
    return score


def _spelt_out(pair: Pair, value: object) -> str:
    printable = "".join(pair).isprintable()
    return json.dumps({pair[0]: {pair[1]: value}}, ensure_ascii=not printable)[1:-1]
