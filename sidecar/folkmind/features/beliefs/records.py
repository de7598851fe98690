"""What is kept of a character's beliefs. The beliefs themselves follow from its memories."""

from typing import Annotated, NotRequired

from pydantic import Json
from typing_extensions import TypedDict

from folkmind.social.feelings import Moment
from folkmind.world.character import Character
from folkmind.world.records import AGENT, WORLD, Kind
from folkmind.world.state import WorldState
from folkmind_protocol.facts import Value
from folkmind_protocol.operations.beliefs import Status
from folkmind_protocol.values import Flag, Fraction, Integer, Label, Name

PairKey = Annotated[tuple[Name, Name], Json]


class Conclusion(TypedDict):
    """A belief before fading, without its topic. `also` are other names for its value."""

    value: Value
    negated: Flag
    due: Moment | None
    confidence: Fraction
    timestamp: Integer
    source: Label
    memory_id: Name
    status: Status
    also: NotRequired[list[Name]]
    secret: NotRequired[Flag]


class Standing(TypedDict):
    """What a character last concluded about a topic, which is a subject's attribute.

    It settles ties, tells a change of mind, and lets `who_believes` leave the character unloaded.
    `rule` names the attribute's settings at the time. `public` is the same without secret memories,
    where that differs.
    """

    rule: Label
    conclusions: list[Conclusion]
    public: NotRequired[list[Conclusion]]


STANDING: Kind[Standing] = Kind("belief_standing", AGENT, Standing, PairKey, lambda *_: True)
# For a memory that was recorded again: the order of the newest memory then, and a serial number.
RENEWED: Kind[list[int]] = Kind("belief_renewed", AGENT, tuple[Integer, Integer], Name)
_SERIAL: Kind[int] = Kind("belief_serial", WORLD, Integer)
KINDS = (STANDING, RENEWED, _SERIAL)


def next_serial(state: WorldState) -> int:
    """Orders what happens while the clock stands still."""
    number = (state.records.get(_SERIAL) or 0) + 1
    state.records.put(_SERIAL, "", number)
    return number


def note_renewal(state: WorldState, character: Character, memory_id: str) -> None:
    newest = character.whole.order_of(len(character.whole.table.rows)) - 1
    character.records.put(RENEWED, memory_id, [newest, next_serial(state)])
