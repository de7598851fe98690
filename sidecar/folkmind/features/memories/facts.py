"""Checks the facts that a game gives against its attributes, and puts them into words."""

import json
from collections.abc import Iterable
from typing import Any

from folkmind.social.beliefs import Rule
from folkmind.world.records import SETUP, Kind
from folkmind.world.state import WorldState
from folkmind.world.wording import wording_of
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.facts import IDENTITY, NOTED, PROMISED, Fact
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.operations.beliefs import Attributes
from folkmind_protocol.validation import quoted, suggestion

ATTRIBUTES: Kind[dict[str, dict[str, Any]]] = Kind("attributes", SETUP, Attributes)

_CHANGING = Rule()
_BUILT_IN = {
    IDENTITY: Rule("fixed", text="{subject} is {value}"),
    NOTED: Rule("many"),
    PROMISED: Rule("many"),
}


def rule_of(state: WorldState, attribute: str) -> Rule:
    fields = (state.records.get(ATTRIBUTES) or {}).get(attribute)
    default = _BUILT_IN.get(attribute, _CHANGING)
    return default._replace(**fields) if fields else default


def defined_attributes(state: WorldState) -> dict[str, Any]:
    return {name: rule_of(state, name)._asdict() for name in state.records.get(ATTRIBUTES) or ()}


def require_attribute(state: WorldState, attribute: str) -> None:
    defined = state.records.get(ATTRIBUTES)
    if defined and attribute not in defined and attribute not in _BUILT_IN:
        raise _invalid(
            f"There is no attribute {quoted(attribute)}{suggestion(attribute, defined)}. The"
            f" attributes are {quoted(list(defined))}; define_attributes declares others."
        )


def require_valid(state: WorldState, facts: Iterable[Fact]) -> None:
    for fact in facts:
        require_attribute(state, fact.attribute)
        if fact.attribute != IDENTITY:
            continue
        if not isinstance(fact.value, str):
            raise _invalid(f"The value of {IDENTITY!r} should be a name, got {quoted(fact.value)}.")
        if fact.value == fact.subject:
            raise circle([fact.subject, fact.subject])


def completed(state: WorldState, given: NewMemory) -> NewMemory:
    """The memory with its facts checked, and with a `content` if it had none."""
    if not given.facts:
        return given
    require_valid(state, given.facts)
    if given.content:
        return given
    sentences = []
    for fact in given.facts:
        if not (sentence := in_words(state, vars(fact))):
            raise _invalid(
                f"content is required, since the attribute {quoted(fact.attribute)} has no text."
                " Give a content, or give the attribute a text in define_attributes."
            )
        sentences.append(sentence)
    return given.model_copy(update={"content": "; ".join(sentences)[: limits.MAX_TEXT_LENGTH]})


def in_words(state: WorldState, fact: dict[str, Any]) -> str:
    """Empty if the attribute has no text."""
    template, value = rule_of(state, fact["attribute"]).text, fact["value"]
    text = template.format(
        subject=fact["subject"], value=value if isinstance(value, str) else json.dumps(value)
    )
    return wording_of(state).fill("negated", text=text) if text and fact["negated"] else text


def circle(names: list[str]) -> FolkmindError:
    return _invalid(
        f"These facts go round in a circle: {f' {IDENTITY} '.join(map(quoted, names))}. Make the"
        " disguise the subject and the real name the value, and never the other way round."
    )


def _invalid(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
