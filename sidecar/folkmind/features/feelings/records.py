"""Feelings as records. Each character keeps its own, so nothing here grows with the village."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from folkmind.features.beliefs.mind import Mind
from folkmind.features.feelings import history
from folkmind.features.memories.origins import LINK, account_of
from folkmind.memory.curves import Curve
from folkmind.memory.entries import gist
from folkmind.memory.ranking import HOUR
from folkmind.social import feelings, knowledge
from folkmind.social.feelings import DEFAULT_AXES, INDIFFERENCE, TRUST, Attitude, Axis, Change
from folkmind.world.character import Character
from folkmind.world.records import AGENT, SETUP, Kind
from folkmind.world.renaming import Renaming
from folkmind.world.secrecy import SecretDetail, SecretText
from folkmind.world.state import WorldState
from folkmind.world.wording import wording_of
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.feelings import FeelingAxes, FeelingChanged
from folkmind_protocol.values import Name

AXES: Kind[dict[str, dict[str, Any]]] = Kind("feeling_axes", SETUP, FeelingAxes)
ATTITUDE: Kind[Attitude] = Kind("attitude", AGENT, Attitude, Name)


def axes_of(state: WorldState) -> Mapping[str, Axis]:
    defined = state.records.get(AXES)
    if defined is None:
        return DEFAULT_AXES
    return {name: Axis(**fields) for name, fields in defined.items()}


def defined_axes(state: WorldState) -> dict[str, Any]:
    return {name: axis._asdict() for name, axis in axes_of(state).items()}


def axis_of(state: WorldState, name: str) -> Axis | None:
    defined = state.records.get(AXES)
    if defined is None:
        return DEFAULT_AXES.get(name)
    return Axis(**defined[name]) if name in defined else None


def attitude_of(character: Character, other: str) -> Attitude:
    return character.records.get(ATTITUDE, other) or INDIFFERENCE


def names_of(state: WorldState, character: Character, other: str) -> list[str]:
    """All whose feelings count toward `other`: itself, and its known disguises."""
    if character.table.rows_with("identity", other):
        return Mind(state, character).names_of(other)
    return [other]


def feeling(
    state: WorldState, character: Character, names: list[str], name: str, axis: Axis
) -> float:
    felt = filter(None, (attitude_of(character, other)["axes"].get(name) for other in names))
    terms = tuple((each["offset"], each["at"]) for each in felt)
    half_life = axis.half_life_hours * HOUR
    return state.follow(Curve(terms, half_life, axis.baseline, axis.minimum, axis.maximum))


def felt_toward(state: WorldState, character: Character) -> list[str]:
    """All for whom the character has felt something, under any name."""
    felt = {other for other, _ in character.records.items(ATTITUDE)}
    return sorted(felt | set(map(Mind(state, character).real_name, felt)))


def feelings_toward(state: WorldState, character: Character, other: str) -> dict[str, float]:
    """The present value on each axis, in the game's order of axes."""
    names = names_of(state, character, other)
    return {name: feeling(state, character, names, name, ax) for name, ax in axes_of(state).items()}


def trust_in(state: WorldState, character: Character, other: str) -> float:
    """Neutral in a game that has no such axis."""
    axis = axis_of(state, TRUST)
    return (
        feeling(state, character, names_of(state, character, other), TRUST, axis) if axis else 0.0
    )


def reason_for(state: WorldState, character: Character, change: Change) -> str:
    memory = character.table.get(change["memory_id"])
    if change["reason"] or memory is None:
        return change["reason"]
    story = account_of(character, memory).link["story"]
    if change.get("story", story) != story:
        return ""
    is_blame = change.get("cause") == "blame"
    return wording_of(state).fill("blame", text=gist(memory)) if is_blame else gist(memory)


def move_feeling(
    state: WorldState,
    character: Character,
    other: str,
    name: str,
    amount: float,
    *,
    memory_id: str,
    reason: str = "",
    cause: Literal["effect", "blame"] | None = None,
    undone: bool = False,
) -> int:
    """Returns the change's number."""
    character = character.whole  # The event also goes to callers who may read its reason.
    defined = axis_of(state, name)
    axis = defined or Axis()
    attitude, now = attitude_of(character, other), state.now
    number, before = attitude["changes"], feelings.value(attitude, name, axis, now)
    after = axis.clamped(before + amount)
    applied = amount if after == before + amount else after - before
    change = Change(axis=name, amount=applied, at=now, reason=reason, memory_id=memory_id)
    link = None if reason else character.records.get(LINK, memory_id)
    if link and not link.get("forgotten") and not knowledge.is_own(link, "lied"):
        change["story"] = link["story"]
    if link and link.get("forgotten") and link.get("secret"):
        change["secret"] = True
    if cause:
        change["cause"] = cause
    if undone:
        change["undone"] = True
    history.put_change(character, other, number, change)
    attitude = feelings.moved(
        attitude, axis, change, lambda n: history.change_of(character, other, n)
    )
    character.records.put(ATTITUDE, other, attitude)
    history.pack(character, other, number + 1)
    if applied and defined:
        why, names = reason_for(state, character, change), names_of(state, character, other)
        if len(names) > 1 and character.table.secret_rows:
            why = SecretText(why)  # The value would tell of a disguise, which may be secret.
        elif history.has_secret_cause(character.table, "", change):
            why = SecretDetail(why)  # The value is public, and a display must follow it.
        value = feeling(state, character, names, name, axis)
        state.events.append(FeelingChanged(character.name, other, name, value, applied, why))
    return number


def give_back(
    state: WorldState, character: Character, other: str, numbers: Iterable[int], share: float = 1.0
) -> list[int]:
    """Takes back this share of what remains of some changes. Returns the changes that it made."""
    axes, now = axes_of(state), state.now
    left: dict[str, tuple[float, Change]] = {}
    for number in numbers:
        if change := history.change_of(character, other, number):
            name = change["axis"]
            amount = feelings.remaining(change, axes.get(name, Axis()), now)
            left[name] = amount + (left[name][0] if name in left else 0), change
            if share == 1:
                history.put_change(character, other, number, {**change, "undone": True})
    return [
        move_feeling(
            state,
            character,
            other,
            name,
            -amount * share,
            memory_id=change["memory_id"],
            cause=change.get("cause", "effect"),
            undone=share == 1,
        )
        for name, (amount, change) in left.items()
    ]


def shift_feelings(state: WorldState, characters: list[Character], seconds: int) -> None:
    def shifted(change: Change) -> Change:
        return {**change, "at": change["at"] + seconds}

    for character in characters:
        history.rewrite(character, shifted)
        for other, attitude in list(character.records.items(ATTITUDE)):
            axes = attitude["axes"].copy()
            for name, felt in axes.items():
                axes[name] = {**felt, "at": felt["at"] + seconds}
            character.records.put(ATTITUDE, other, Attitude(axes=axes, changes=attitude["changes"]))


def keep_causes_secret(character: Character, forgotten: list[Memory]) -> None:
    def marked(change: Change) -> Change:
        secret: Change = {**change, "secret": True}
        return secret if change["memory_id"] in secret_ids else change

    if secret_ids := {memory.id for memory in forgotten if memory.secret}:
        history.rewrite(character, marked)


def rename(state: WorldState, characters: list[Character], renaming: Renaming) -> None:
    for records in (character.records for character in characters):
        renaming.rewrite(records, ATTITUDE, renaming.name)
        renaming.rewrite(records, history.CHANGE, renaming.first_of_pair)
        renaming.rewrite(records, history.PAGE, renaming.first_of_pair)
