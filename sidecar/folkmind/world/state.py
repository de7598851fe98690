"""One world in memory. Handlers read and change it without waiting for anything."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple, cast

from folkmind.memory.curves import Curve, order_ends_at
from folkmind.memory.editor import Edit
from folkmind.world.callers import Caller
from folkmind.world.character import Character
from folkmind.world.dependencies import Changing, Dependencies, TrackedCharacter, TrackedRecords
from folkmind.world.hooks import Hooks
from folkmind.world.kinds import CLOCK, IDS_MINTED, LATEST_TIME, MEMORY, SETTINGS, TALLY, Tally
from folkmind.world.public_character import PublicCharacter
from folkmind.world.records import AGENT, WORLD, ChangeSet, Kind, Record, Records, ValueT
from folkmind.world.renaming import Renaming
from folkmind.world.services import Services
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.retrieval import MemoryRetrieved
from folkmind_protocol.settings import WorldSettings

# A search indexes this many memories itself. For more it waits, and others are served meanwhile.
_INDEXED_IN_A_SEARCH = 16
_LOOKUPS_KEPT = 1024
_RECORD_LOOKUPS_KEPT = 16
# A write to more characters than this would hold other worlds up.
_EDITED_ON_THE_LOOP = 16
_uses = count(1)


class NotLoaded(Exception):
    """A handler needs characters that are not in memory. It is run again once they are.

    With `memory_id` it needs only to hear from the store which of them hold that memory. With
    `record`, which is a kind and a key, it needs only that record of each.
    """

    def __init__(
        self,
        names: list[str],
        *,
        indexed: bool = False,
        memory_id: str = "",
        record: tuple[str, str] | None = None,
    ) -> None:
        self.names = names
        self.record = record
        self.indexed = indexed
        self.memory_id = memory_id


class TakesLong(Exception):
    """A handler has much to do. It is run again on a thread."""


class Effects(NamedTuple):
    changes: ChangeSet
    partitions: set[str]
    events: list[Event]
    characters: list[Character]
    # By partition.
    edits: dict[str, list[Edit]]


class WorldState:
    def __init__(
        self,
        records: Iterable[Record],
        services: Services,
        hooks: Sequence[Hooks["WorldState"]] = (),
    ) -> None:
        self.hooks = hooks
        self.records = self._records = Records()
        for record in records:
            self.records.load(record)
        self.settings = WorldSettings.model_validate(self.records.get(SETTINGS) or {})
        self._language = self.settings.language
        self.services = services
        self.characters: dict[str, Character] = {}
        self.events: list[Event] = []
        self.retrieved: MemoryRetrieved | None = None
        # Whose call is running. None for background work.
        self.caller: Caller | None = None
        self.on_progress: Callable[[Event], object] | None = None
        # False only while a call runs whose caller may not read secrets. Characters are then handed
        # out as `PublicCharacter`.
        self.sees_secrets = True
        # True while a call runs on the event loop that could also run on a thread.
        self.must_be_quick = False
        # Counts the times that what is stored of an unloaded character may have changed.
        self.unloads = 0
        self._needs: Dependencies | None = None
        self._is_spoilt = False
        self.is_silenced = False
        self._edited: dict[str, Character] = {}
        # How many of each edited character's edits the hooks have had.
        self._edits_reported: dict[str, int] = {}
        self._stranger = Character("", "none")
        # True of unloaded characters, since only loaded ones change.
        self._stored_holders: dict[str, frozenset[str]] = {}
        self._stored_records: dict[tuple[str, str], dict[str, Any]] = {}

    def reloaded(self, records: Iterable[Record]) -> "WorldState":
        """A state of these records that takes over this one's characters."""
        state = WorldState(records, self.services, self.hooks)
        if state.settings.language == self._language:
            state.characters = self.characters.copy()
        return state

    @property
    def now(self) -> float:
        """A held answer that reads this is made again whenever the time moves.

        The three methods that follow spare it that.
        """
        now = self._read_clock()
        if self._needs:
            self._needs.limit(now, math.nextafter(now, math.inf))
        if self._records.get(CLOCK) is None:
            # With the computer's clock set back, a new memory must still be the newest.
            return max(now, self._records.get(LATEST_TIME) or now)
        return now

    def follow(self, curve: Curve | None) -> float:
        """A curve's present value, or with None the time, to put into an answer unchanged."""
        now = self._read_clock()
        value = float(curve.at(now) if curve else now)
        is_changing = curve is None or (curve.half_life and curve.terms)
        return Changing(value, curve) if self._needs and is_changing else value

    def has_passed(self, moment: float) -> bool:
        has_passed = self._read_clock() >= moment
        if self._needs:
            self._needs.limit(*((moment, math.inf) if has_passed else (-math.inf, moment)))
        return has_passed

    def largest_first(self, curves: dict[ValueT, Curve]) -> list[ValueT]:
        """The keys of curves that fade to 0, by their present distance from it."""
        now = self._read_clock()
        keys = sorted(curves, key=lambda key: -abs(curves[key].at(now)))
        if self._needs and len(keys) > 1 and any(each.half_life for each in curves.values()):
            until = order_ends_at([curves[key] for key in keys], now)
            self._needs.limit(now, math.nextafter(until, math.inf))
        return keys

    def _read_clock(self) -> float:
        clock = self._records.get(CLOCK)
        return self.services.wall_clock() if clock is None else clock["now"]

    @contextmanager
    def tracking(self, needs: Dependencies, *, sees_secrets: bool) -> Iterator[None]:
        """Notes in `needs` what is read meanwhile. Nothing may be changed."""
        saw_secrets, self.sees_secrets, self._needs = self.sees_secrets, sees_secrets, needs
        self.records = cast(Records, TrackedRecords(self._records, WORLD, needs.records))
        try:
            yield
        finally:
            self.sees_secrets, self._needs, self.records = saw_secrets, None, self._records

    @contextmanager
    def seeing_secrets(self, sees: bool = True) -> Iterator[None]:
        """For work that must reach every memory and returns nothing, or that goes on for a call."""
        before, self.sees_secrets = self.sees_secrets, sees
        try:
            yield
        finally:
            self.sees_secrets = before

    def require_secrets(self, op: str) -> None:
        """For an operation that cannot leave secrets out."""
        if not self.sees_secrets:
            raise FolkmindError(
                ErrorCode.FORBIDDEN,
                f"{op} reaches secret memories too, so it needs a token with the scope `secrets`.",
            )

    def agents(self) -> list[str]:
        return [name for name, tally in sorted(self.tallies().items()) if tally["total"]]

    def tallies(self) -> dict[str, Tally]:
        """Of every character that has records, as the running write has left it so far."""
        edited = {name: each.tally() for name, each in self._edited.items() if each.is_changed}
        return dict(self.records.items(TALLY)) | edited

    def tally(self, name: str) -> Tally | None:
        character = self.loaded(name)
        return character.tally() if character else self.records.get(TALLY, name)

    def loaded(self, name: str) -> Character | None:
        """A character that is in memory, with its secrets. It may be new in the running write."""
        if self._needs:
            self._needs.records.add((AGENT + name, None, None))
        return self._use(name)

    def _use(self, name: str) -> Character | None:
        if character := self.characters.get(name) or self._edited.get(name):
            character.used_at = next(_uses)
        return character

    def admit(self, character: Character) -> None:
        """Takes in a character that was read from the store."""
        self.characters[character.name] = character
        character.used_at = next(_uses)

    def unload(self, name: str) -> Character:
        """For a character all of whose changes are in the store."""
        character = self.characters.pop(name)
        if character.was_ever_changed:
            self._stored_holders.clear()
            self._stored_records.clear()
            self.unloads += 1
        return character

    def discard(self, partitions: Iterable[str]) -> None:
        """Forgets the characters whose changes will not reach the store. It needs a reload."""
        self._is_spoilt = True
        for partition in partitions:
            if partition.startswith(AGENT):
                self.characters.pop(partition.removeprefix(AGENT), None)

    def is_unloaded(self, name: str) -> bool:
        return name not in self.characters and self.records.get(TALLY, name) is not None

    def reading(self, name: str) -> Character:
        """A character to read. An unknown name reads as empty, and leaves no trace."""
        if self.is_unloaded(name):
            raise NotLoaded([name])
        character = self._for_caller(self._use(name) or self._stranger)
        if self._needs:
            return cast(Character, TrackedCharacter(character, self._needs.records))
        return character

    def _for_caller(self, character: Character) -> Character:
        return character if self.sees_secrets else PublicCharacter(character, self._reserves_id)

    def _reserves_id(self, character: Character, memory_id: str) -> bool:
        checks = filter(None, (hooks.reserves_secret_id for hooks in self.hooks))
        return any(reserves(character, memory_id) for reserves in checks)

    def reading_all(self, names: list[str]) -> list[Character]:
        if unloaded := [name for name in names if self.is_unloaded(name)]:
            raise NotLoaded(unloaded)
        return [self.reading(name) for name in names]

    def holds(self, name: str, memory_id: str) -> bool:
        """Whether a character has a memory. It loads nobody, unless secrets are hidden."""
        if self._needs:
            self._needs.records.add((AGENT + name, MEMORY.name, memory_id))
        if character := self._use(name):
            table = character.table
            return memory_id in table.row_of and (
                self.sees_secrets or not table.is_secret(memory_id)
            )
        tally = self._records.get(TALLY, name)
        holds = bool(tally and tally["total"]) and name in self._stored_holders_of(memory_id)
        if holds and not self.sees_secrets:
            raise NotLoaded(sorted(filter(self.is_unloaded, self._stored_holders_of(memory_id))))
        return holds

    def everyones_record(self, kind: Kind[ValueT], key: str) -> dict[str, ValueT]:
        """One record of each character that has it, secret or not. It loads nobody."""
        found: dict[str, Any] = {}
        if self._records.count(TALLY) > len(self.characters):
            if (kind.name, key) not in self._stored_records:
                raise NotLoaded([], record=(kind.name, key))
            found = self._stored_records[kind.name, key].copy()
        for name, character in (self.characters | self._edited).items():
            found[name] = character.records.get(kind, key)
        return {name: value for name, value in found.items() if value and self.tally(name)}

    def note_stored_records(self, kind: str, key: str, records: Iterable[Record]) -> None:
        if len(self._stored_records) >= _RECORD_LOOKUPS_KEPT:
            self._stored_records.clear()
        by_name = {each.partition.removeprefix(AGENT): each.value for each in records}
        self._stored_records[kind, key] = by_name

    def note_stored_holders(self, memory_id: str, names: Iterable[str]) -> None:
        if len(self._stored_holders) >= _LOOKUPS_KEPT:
            self._stored_holders.clear()
        self._stored_holders[memory_id] = frozenset(names)

    def _stored_holders_of(self, memory_id: str) -> frozenset[str]:
        if memory_id not in self._stored_holders:
            raise NotLoaded([], memory_id=memory_id)
        return self._stored_holders[memory_id]

    def searching(self, name: str) -> Character:
        # The running write's own additions would be undone by the wait, so they cannot cause one.
        if self.is_unloaded(name) or (
            self.reading(name).index.backlog > _INDEXED_IN_A_SEARCH
            and not (name in self._edited and self._edited[name].is_changed)
        ):
            raise NotLoaded([name], indexed=True)
        return self.reading(name)

    def editing(self, name: str) -> Character:
        return self.editing_all([name])[0]

    def editing_all(self, names: list[str]) -> list[Character]:
        """Characters to change. Ask for all of them before changing anything."""
        if unloaded := [name for name in names if self.is_unloaded(name)]:
            raise NotLoaded(unloaded)
        if len(names) > _EDITED_ON_THE_LOOP:
            self.expect_long_work()
        for name in names:
            if name not in self._edited:
                known = self._use(name)
                self._edited[name] = known or Character(name, self.settings.language)
        return [self._for_caller(self._edited[name]) for name in names]

    def expect_long_work(self) -> None:
        """Has the running call start again on a thread, unless it has changed something."""
        edits = (each.is_changed for each in self._edited.values())
        if self.must_be_quick and not (self.records.changes or any(edits)):
            raise TakesLong

    def remove(self, name: str) -> bool:
        """Deletes all that any feature keeps of a character. Returns whether there was any."""
        character = self.reading(name).whole
        was_known = character is not self._stranger
        if was_known:
            character.erase(self.records.changes)
            self.characters.pop(name, None)
            self._edited.pop(name, None)
            self._edits_reported.pop(name, None)
            self.records.put(TALLY, name, None)
        for hook in filter(None, (each.on_character_forgotten for each in self.hooks)):
            was_known |= hook(self, name)
        return was_known

    def rename(self, old: str, new: str) -> bool:
        """Returns false if both names are in use. The write must then fail."""
        tallies, renaming = self.tallies(), Renaming(old, new)
        if {old, new} <= tallies.keys():
            return False
        everyone = self.editing_all(sorted(tallies))
        renaming.has_met_old, renaming.has_met_new = old in tallies, new in tallies
        if old in tallies:
            character = self._edited[new] = self._edited.pop(old)
            del self.characters[old]
            character.erase(self.records.changes)
            character.take_name(new)
            self.records.put(TALLY, old, None)
        for hook in filter(None, (each.on_character_renamed for each in reversed(self.hooks))):
            hook(self, everyone, renaming)
        self.silence_memory_events()
        return not (renaming.has_met_old and renaming.has_met_new)

    def mint_id(self, is_taken: Callable[[str], bool]) -> str:
        """Counts rather than draws lots, so that the same calls give the same world."""
        number = (self.records.get(IDS_MINTED) or 0) + 1
        while is_taken(f"fm-{number}"):
            number += 1
        self.records.put(IDS_MINTED, "", number)
        return f"fm-{number}"

    def retrieve(self, agent: str, memories: list[Memory]) -> list[Memory]:
        """Notes what the running read should report to its caller as `memory_retrieved`."""
        self.retrieved = MemoryRetrieved(agent, memories)
        return memories

    def report_progress(self, event: Event) -> None:
        """Sends an event to the running call's caller alone, without waiting for the commit."""
        if self.on_progress:
            self.on_progress(event)

    def silence_memory_events(self) -> None:
        """For a write that touches memories wholesale, and has one event of its own instead."""
        self.is_silenced = True

    def report_edits(self, character: Character) -> None:
        """Runs the hooks for changed memories now. Otherwise they run at the end of the write."""
        edits, start = character.editor.edits, self._edits_reported.get(character.name, 0)
        if len(edits) > start:
            for hook in filter(None, (each.on_memories_changed for each in self.hooks)):
                hook(self, character.whole, edits[start:])
            self._edits_reported[character.name] = len(edits)

    def take_effects(self) -> Effects:
        """All that has changed since the last call."""
        for character in self._edited.values():
            self.report_edits(character)
        for on_write in filter(None, (each.on_write for each in self.hooks)):
            on_write(self)
        # First, since the deletions of a character must not undo the start of a new one.
        changes = self.records.take_changes()
        events, self.events = self.events, []
        changed = [character for character in self._edited.values() if character.is_changed]
        has_added = any(len(each.orders) < len(each.table.rows) for each in changed)
        if has_added and self._records.get(CLOCK) is None:
            self.records.put(LATEST_TIME, "", math.floor(self.now))
        edits = {}
        for character in changed:
            net = character.pass_on_edits(changes, [] if self.is_silenced else events)
            edits[character.partition] = net
            if forgotten := [old for _, old, new in net if old and not new]:
                for hook in filter(None, (each.on_memories_forgotten for each in self.hooks)):
                    hook(character, forgotten)
            changes.update(character.records.take_changes())
            character.was_ever_changed = True
            self.admit(character)
            self.records.put(TALLY, character.name, character.tally())
        self._edited.clear()
        self._edits_reported.clear()
        self.is_silenced = False
        changes.update(self.records.take_changes())
        if self.settings.language != self._language:
            self._language = self.settings.language
            changed = list(self.characters.values())
            for character in changed:
                character.set_language(self._language)
        return Effects(changes, {partition for partition, _, _ in changes}, events, changed, edits)

    def abandon(self) -> bool:
        """Drops a handler's unfinished work. True if the state no longer matches its records."""
        changed = [name for name, character in self._edited.items() if character.is_changed]
        for name in changed:
            self.characters.pop(name, None)
        self._edited.clear()
        self._edits_reported.clear()
        self.is_silenced = False
        self.events.clear()
        self.retrieved = None
        return bool(self.records.take_changes() or changed or self._is_spoilt)
