"""Beliefs"""

from dataclasses import dataclass
from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from folkmind_protocol.events import Event
from folkmind_protocol.facts import IDENTITY, Value
from folkmind_protocol.operation import Call, Operation, Scope
from folkmind_protocol.values import Label, Message, Name, Number

MAX_ATTRIBUTES = 1024

Status = Literal["held", "doubted", "outdated", "refuted"]
_Hours = Annotated[Number, Field(ge=0, le=1e9)]


def _template(text: str) -> str:
    try:
        fields = [part[1:] for part in Formatter().parse(text) if part[1] is not None]
    except ValueError:
        raise ValueError("has a brace without a partner; for a real one write {{ or }}") from None
    if any(field not in (("subject", "", None), ("value", "", None)) for field in fields):
        raise ValueError("may use only the fields {subject} and {value}")
    return text.strip()


class Attribute(Message):
    """One thing that can be believed about a subject, such as its place."""

    kind: Literal["changing", "fixed", "many"] = Field(
        default="changing",
        description="`changing`: the newest value counts. `fixed`: the value with the best evidence"
        " counts. `many`: several values can be true together.",
    )
    half_life_hours: _Hours = Field(
        default=0.0, description="The time in which a belief loses half its confidence. 0 is never."
    )
    min_change_hours: _Hours = Field(
        default=0.0,
        description="A character believes hearsay against its own sighting only if the hearsay is"
        " newer by this much.",
    )
    text: Annotated[Label, AfterValidator(_template)] = Field(
        default="", description="The fact in words, such as `{subject} is in {value}`."
    )


def _identity_is_fixed(attributes: dict[str, Attribute]) -> dict[str, Attribute]:
    given = attributes.get(IDENTITY)
    if given and (given.kind != "fixed" or given.half_life_hours or given.min_change_hours):
        raise ValueError(f'may give the built-in {IDENTITY!r} only the kind "fixed" and a text')
    return attributes


Attributes = Annotated[
    dict[Name, Attribute], Field(max_length=MAX_ATTRIBUTES), AfterValidator(_identity_is_fixed)
]


class Belief(TypedDict):
    """What a character makes of one value. The other fields come from its best memory of that.

    `status` is "held", "doubted", "outdated" or "refuted". `timestamp` is when it was seen, and not
    when it was told. `source` is the teller, or empty if the character saw it.
    """

    subject: str
    attribute: str
    value: Any
    negated: bool
    due: float | None
    confidence: float
    timestamp: int
    source: str
    memory_id: str
    status: str


class BeliefFilter(Message):
    """Conditions for beliefs. A belief must meet all the conditions that you give."""

    subject: Name | None = Field(default=None, description="Is about this subject.")
    attribute: Name | None = Field(default=None, description="Has this attribute.")
    value: Value | None = Field(default=None, description="Has this value.")
    status: Status | None = Field(default=None, description="Has this status.")
    in_mind_of: Label = Field(
        default="", description="List what the character thinks that this other one believes."
    )


class DefineAttributes(Operation, scope=Scope.WRITE, call=Call.QUEUED):
    """Declares all the attributes of the game, by name. It is safe to call at every start.

    Until you call it, every attribute is `changing`. After that, a call that uses an unknown
    attribute is an error.
    """

    attributes: Attributes


class Believes(Operation, scope=Scope.READ, returns=bool, hot=True):
    """Returns whether a character believes now that a subject's attribute has this value."""

    agent: Name
    subject: Name
    attribute: Name
    value: Value


class GetBelief(Operation, scope=Scope.READ, returns=Belief | None, hot=True):
    """Returns what a character believes about a subject's attribute, or else its best guess.

    A guess has the `status` "doubted". If there is neither, the result is None in Python and `{}`
    in GDScript. With `in_mind_of`, it returns what the character thinks that this other one
    believes.
    """

    agent: Name
    subject: Name
    attribute: Name
    in_mind_of: Label = ""


class ListBeliefs(Operation, scope=Scope.READ, returns=list[Belief]):
    """Returns a belief for each value that a character has seen or heard of, believed or not.

    They are sorted by subject and attribute. Within those, what is held comes first.
    """

    agent: Name
    filter: BeliefFilter = Field(default_factory=BeliefFilter)


class WhoBelieves(Operation, scope=Scope.READ, returns=list[str]):
    """Returns the names of the characters for which `believes` is true, sorted."""

    subject: Name
    attribute: Name
    value: Value


@dataclass
class BeliefChanged(Event):
    """A character changed its mind. An attribute of the kind `many` raises this for each value.

    `previous` is empty for a first belief, and `belief` is empty if the character has forgotten
    it. Fading raises no signal.
    """

    agent: str
    belief: Belief | None
    previous: Belief | None


@dataclass
class BeliefDue(Event):
    """The clock has reached the `due` time of a fact that this character still believes."""

    agent: str
    belief: Belief
