"""How a character stands with those present, as a section of a prompt."""

from typing import NamedTuple

from folkmind.memory.plain_text import plain_text
from folkmind.prompt.budget import Item, Section
from folkmind.prompt.wording import Wording
from folkmind.social.feelings import Axis
from folkmind.social.relationships import status
from folkmind_protocol.memories import Memory

_PARTNER = 0.95
_BYSTANDER = 0.74
# Each is a share of the usefulness of the line above it.
_FURTHER_BYSTANDER = 0.95
_FEELING = 0.9
_REASON = 0.75
# By the share of an axis's range that lies below the value.
_LEVELS = ((0.8, "very high"), (0.55, "high"), (0.45, "moderate"), (0.2, "low"))


class Felt(NamedTuple):
    name: str
    axis: Axis
    value: float
    reason: str


class Company(NamedTuple):
    """Somebody who is present. `causes` are the memories behind the feelings."""

    name: str
    is_partner: bool
    score: int
    feelings: list[Felt]
    causes: list[Memory]


def relationship_section(company: list[Company], said: set[str], wording: Wording) -> Section:
    """`said` is the casefolded text that stands elsewhere in the prompt, and gains the reasons."""
    items = []
    for rank, other in enumerate(company):
        name, standing = plain_text(other.name), wording.word(status(other.score))
        line = wording.fill("relationship_line", name=name, status=standing, score=other.score)
        usefulness = _PARTNER if other.is_partner else _BYSTANDER * _FURTHER_BYSTANDER**rank
        items.append(bond := Item(other.name, f"\n{line}", usefulness))
        for felt in other.feelings:
            line = wording.fill(
                "feeling_line",
                name=name,
                axis=wording.word(felt.name),
                level=wording.word(_level(felt)),
                value=round(felt.value),
            )
            items.append(feeling := Item(other.name, f"\n{line}", usefulness * _FEELING, bond))
            reason = plain_text(felt.reason)
            if reason and reason.casefold() not in said:
                said.add(reason.casefold())
                line = wording.fill("reason_line", text=reason)
                items.append(Item(other.name, f"\n{line}", feeling.usefulness * _REASON, feeling))
    return Section("relationships", wording.fill("relationships_heading"), items)


def _level(felt: Felt) -> str:
    span = felt.axis.maximum - felt.axis.minimum
    share = (felt.value - felt.axis.minimum) / span if span else 0.5
    return next((word for lowest, word in _LEVELS if share > lowest), "very low")
