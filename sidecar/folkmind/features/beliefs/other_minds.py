"""What a character supposes that another believes, from what passed between the two."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from folkmind.features.beliefs.mind import Mind, Topic
from folkmind.features.beliefs.records import RENEWED, PairKey, next_serial
from folkmind.memory.table import MemoryTable, topic_label
from folkmind.social.beliefs import Claim, Side
from folkmind.world.character import Character
from folkmind.world.records import AGENT, WORLD, Kind, pair_key
from folkmind.world.state import WorldState
from folkmind_protocol.facts import IDENTITY, Fact
from folkmind_protocol.memories import Memory
from folkmind_protocol.values import Flag, Integer, Name

# A time, and a serial number for what happens at the same time.
_When = list[int]
_WHEN = tuple[Integer, Integer]


class _Exchange(TypedDict):
    """When the character last told a memory to the other, and the date on what it heard from it."""

    told: NotRequired[tuple[Integer, Integer]]
    heard: NotRequired[tuple[Integer, Integer]]
    refuted: NotRequired[Flag]


class _Lie(TypedDict):
    """A liar has no memory of its lie, but knows what it claimed."""

    facts: list[Fact]
    secret: Flag


def _is_secret_lie(table: MemoryTable, memory_id: str, lie: dict[str, Any]) -> bool:
    return bool(lie["secret"])


# Each set of witnesses is kept once, or an event would grow with the square of their number.
AUDIENCE: Kind[list[str]] = Kind("audience", WORLD, list[Name], Name)
# By memory, when the character last saw it with each audience.
SEEN_WITH: Kind[dict[str, _When]] = Kind("seen_with", AGENT, dict[Name, _WHEN], Name)
# By the other character and the memory.
EXCHANGE: Kind[dict[str, Any]] = Kind("exchange", AGENT, _Exchange, PairKey)
LIE: Kind[dict[str, Any]] = Kind("lie_facts", AGENT, _Lie, Name, _is_secret_lie)
KINDS = (AUDIENCE, SEEN_WITH, EXCHANGE, LIE)


def note_witnesses(state: WorldState, witnesses: list[Character], memory: Memory) -> None:
    if len(witnesses) < 2:
        return
    names = sorted(each.name for each in witnesses)
    key = "\0".join(names)
    # A renaming leaves a key with other names than it was made from.
    while state.records.get(AUDIENCE, key := _digest(key)) not in (None, names):
        pass
    state.records.put(AUDIENCE, key, names)
    when = [memory.timestamp, next_serial(state)]
    for character in witnesses:
        seen = character.records.get(SEEN_WITH, memory.id) or {}
        character.records.put(SEEN_WITH, memory.id, seen | {key: max(when, seen.get(key, when))})


def note_telling(state: WorldState, speaker: Character, listener: Character, told: Memory) -> None:
    serial = next_serial(state)
    _note(speaker, listener.name, told.id, "told", [int(state.now // 1), serial])
    _note(listener, speaker.name, told.id, "heard", [told.timestamp, serial])


def note_correction(speaker: Character, listener: Character, memory_id: str) -> None:
    _note(speaker, listener.name, memory_id, "refuted", True)
    _note(listener, speaker.name, memory_id, "refuted", True)


def note_lie(speaker: Character, lie: Memory) -> None:
    speaker.records.put(LIE, lie.id, {"facts": list(lie.facts), "secret": lie.secret})


def forget(character: Character, memories: list[Memory]) -> None:
    records = character.records
    for memory in memories:
        if memory.facts:
            records.put(RENEWED, memory.id, None)
            records.put(SEEN_WITH, memory.id, None)
            for key in records.keys_with(EXCHANGE, memory.id):
                if key.endswith(pair_key("", memory.id).removeprefix('[""')):
                    records.put(EXCHANGE, key, None)


class SupposedMind(Mind):
    """The other's mind as the character pictures it. Nothing is read from the other."""

    def __init__(self, state: WorldState, character: Character, other: str) -> None:
        super().__init__(state, character)
        self._other = other
        self._lies = [
            (memory_id, fact)
            for memory_id, lie in character.records.items(LIE)
            if character.records.get(EXCHANGE, pair_key(other, memory_id))
            and not character.table.get(memory_id)
            for fact in lie["facts"]
        ]

    def claims(self, subject: str, attribute: str) -> Iterator[Claim]:
        memories = self._labelled(*topic_label(subject, attribute))
        own = ((memory.id, fact) for _, memory in memories for fact in memory.facts)
        for memory_id, fact in (*own, *self._lies):
            if fact["subject"] == subject and fact["attribute"] == attribute:
                yield from self._shared(memory_id, fact)

    def _shared(self, memory_id: str, fact: dict[str, Any]) -> Iterator[Claim]:
        records, name = self._character.records, self._character.name
        exchange = records.get(EXCHANGE, pair_key(self._other, memory_id)) or {}
        together = [
            when
            for audience, when in (records.get(SEEN_WITH, memory_id) or {}).items()
            if self._other in (self._state.records.get(AUDIENCE, audience) or ())
        ]
        occasions = (
            (max(together, default=None), "", True),
            (exchange.get("told"), name, False),
            (exchange.get("heard"), "", False),
        )
        for when, source, is_seen in occasions:
            if when:
                rank, is_refuted = (0, when[1]), exchange.get("refuted", False)
                yield Claim(fact, memory_id, source, when[0], 1.0, is_seen, [""], rank, is_refuted)

    def _facts(self) -> Iterator[dict[str, Any]]:
        yield from super()._facts()
        yield from (fact for _, fact in self._lies)

    def _may_be_disguise(self, name: str) -> bool:
        return bool(self._lies) or super()._may_be_disguise(name)

    def _said_to_be(self, name: str) -> Iterable[str]:
        yield from super()._said_to_be(name)
        yield from (fact["subject"] for _, fact in self._lies if fact["attribute"] == IDENTITY)

    def _held(self, topic: Topic, claims: list[Claim]) -> Collection[Side]:
        """All that is said counts in full here, so the last word settles a tie."""
        last = max(claims, key=lambda claim: claim.rank, default=None)
        return [self.side_of(last)] if last else ()


def _note(
    character: Character,
    other: str,
    memory_id: str,
    what: Literal["told", "heard", "refuted"],
    value: object,
) -> None:
    key = pair_key(other, memory_id)
    character.records.put(
        EXCHANGE, key, (character.records.get(EXCHANGE, key) or {}) | {what: value}
    )


def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=6).hexdigest()
