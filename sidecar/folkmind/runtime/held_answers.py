"""The answers that one client holds, and the changes that keep them equal to the handlers'."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

from folkmind.features import FEATURES
from folkmind.memory.sameness import is_same
from folkmind.runtime.registry import HANDLERS
from folkmind.world.dependencies import Changing, Dependencies, touched_by_change, touched_by_edit
from folkmind.world.failures import as_folkmind_error
from folkmind.world.kinds import SETTINGS, TALLY
from folkmind.world.questions import ANY, Question, Questions, SameAnswer
from folkmind.world.records import AGENT, SETUP
from folkmind.world.state import Effects, NotLoaded, WorldState

# The owner of the watched answers that are about no character, such as the time.
EVERYBODY = ""
# A larger write outdates whole partitions, since going through it would take too long.
_CHANGES_LOOKED_UP = 1000
_UNSENT = object()

_Identity: TypeAlias = tuple[Any, ...]


@dataclass(slots=True, eq=False)
class _Answer:
    """`owner` is the watched character that it belongs to, or None if the game asked for it."""

    owner: str | None
    question: Question
    sent: Any = _UNSENT
    needs: Dependencies = field(default_factory=Dependencies)


@dataclass(slots=True, eq=False)
class _Listing:
    """One feature's questions about one watched character."""

    owner: str
    list_questions: Callable[[WorldState], Questions]
    answers: dict[_Identity, _Answer] = field(default_factory=dict)
    last_arguments: dict[_Identity, frozenset[str]] = field(default_factory=dict)
    needs: Dependencies = field(default_factory=Dependencies)


_Item: TypeAlias = _Answer | _Listing


class HeldAnswers:
    """Its methods that take a state may be called only while no handler runs."""

    def __init__(self, *, sees_secrets: bool, most_asked: int) -> None:
        # For the next message: [owner, the path but its end, the ends, their answers or None].
        self.changes: list[list[Any]] = []
        # Watched characters whose answers have to be sent from the start, in that order.
        self.unsent: dict[str, None] = {}
        # The earliest time at which an answer ends.
        self.next_expiry = math.inf
        self._sees_secrets = sees_secrets
        self._most_asked = most_asked
        self._asked: dict[_Identity, _Answer] = {}
        self._watched: dict[str, list[_Listing]] = {}
        # Those of `unsent` of which the client holds earlier answers.
        self._behind: set[str] = set()
        self._outdated: dict[_Item, None] = {}
        self._timed: set[_Item] = set()
        self._dependents: dict[str, dict[tuple[str | None, str | None], set[_Item]]] = {}

    @property
    def is_empty(self) -> bool:
        return not (self._asked or self._watched or self.unsent)

    @property
    def is_current(self) -> bool:
        return not (self._outdated or self._behind)

    @property
    def has_work(self) -> bool:
        return bool(self._outdated or self.unsent)

    def ask(self, state: WorldState, question: Question) -> None:
        """Holds the answer to a question that has just been answered."""
        if earlier := self._asked.pop(_identity(question), None):
            self._forget(earlier)
        if len(self._asked) >= self._most_asked:
            for oldest in list(islice(self._asked.values(), self._most_asked // 100 + 1)):
                self._drop(oldest)
        answer = self._asked[_identity(question)] = _Answer(None, question)
        self._refresh(state, answer)

    def watch(self, name: str, *, is_held: bool = False) -> None:
        if name not in self._watched:
            self.unsent[name] = None
            if is_held:
                self._behind.add(name)

    def unwatch(self, name: str) -> None:
        self._forget_watch(name)
        self.unsent.pop(name, None)
        self._behind.discard(name)
        self.changes.append([name, [], None, None])

    def note_write(self, effects: Effects) -> None:
        if (SETUP, SETTINGS.name, "") in effects.changes:  # The state keeps these apart.
            self._outdate_partitions(self._dependents)
        elif len(effects.changes) > _CHANGES_LOOKED_UP:
            self._outdate_partitions(self._dependents.keys() & effects.partitions)
        else:
            for (partition, kind, key), value in effects.changes.items():
                self._outdate(partition, touched_by_change(kind, key))
                if kind == TALLY.name and value is None:  # The character is gone.
                    self._outdate_partitions([AGENT + key])
            for partition, edits in effects.edits.items():
                self._outdate(partition, (part for each in edits for part in touched_by_edit(each)))

    def note_time(self, now: float) -> None:
        ended = {item: None for item in self._timed if not item.needs.includes(now)}
        self._outdated.update(ended)
        lasting = (item.needs.until for item in self._timed if item not in ended)
        self.next_expiry = min(lasting, default=math.inf)

    def note_reload(self) -> None:
        self._outdated.update(dict.fromkeys(self._asked.values()))
        for name in list(self._watched):
            self._restart_watch(name)

    def update(self, state: WorldState, deadline: float) -> None:
        """Makes outdated answers again, until the deadline. It loads nobody."""
        outdated = self._outdated
        while outdated:
            item, _ = outdated.popitem()
            self._refresh(state, item)
            if time.perf_counter() > deadline:
                break

    def send_watched(self, state: WorldState, name: str) -> None:
        """All of a character's answers at once. It may raise `NotLoaded`."""
        sent = len(self.changes)
        self.changes.append([name, [], None, None])
        self._watched[name] = [_Listing(name, each) for each in _listers(name)]
        try:
            for listing in self._watched[name]:
                self._list(state, listing)
        except Exception:
            self._forget_watch(name)
            del self.changes[sent:]
            raise
        del self.unsent[name]
        self._behind.discard(name)

    def _refresh(self, state: WorldState, item: _Item) -> None:
        try:
            if isinstance(item, _Listing):
                self._list(state, item)
            else:
                self._answer(state, item)
        except Exception as error:
            if not isinstance(error, NotLoaded):
                as_folkmind_error(error)  # This logs an unexpected one.
            if item.owner is not None:
                self._restart_watch(item.owner)
            elif isinstance(item, _Answer):
                self._drop(item)  # The game may never ask again, so nobody is loaded for it.

    def _answer(self, state: WorldState, answer: _Answer) -> None:
        operation, arguments = answer.question
        fields = dict(zip(operation.model_fields, arguments, strict=True))
        request = operation.model_construct(**fields)
        result = _encoded(self._track(state, answer, lambda: HANDLERS[operation](state, request)))
        if not is_same(result, answer.sent):
            answer.sent = result
            self._send(answer, [result])

    def _list(self, state: WorldState, listing: _Listing) -> None:
        listed = self._track(state, listing, lambda: list(listing.list_questions(state)))
        questions = {_identity(each): each for each in listed if isinstance(each, Question)}
        for identity in listing.answers.keys() - questions.keys():
            gone = listing.answers.pop(identity)
            self._forget(gone)
            self._send(gone, None)
        for identity in questions.keys() - listing.answers.keys():
            answer = listing.answers[identity] = _Answer(listing.owner, questions[identity])
            self._answer(state, answer)
        for each in listed:
            if isinstance(each, SameAnswer):
                self._list_alike(listing, each)

    def _list_alike(self, listing: _Listing, alike: SameAnswer) -> None:
        path = (alike.operation.op, *alike.arguments)
        before = listing.last_arguments.get(path, frozenset())
        now = listing.last_arguments[path] = frozenset(alike.last_arguments)
        if gone := sorted(before - now):
            self.changes.append([listing.owner, path, gone, None])
        if new := sorted(now - before):
            self.changes.append([listing.owner, path, new, [alike.answer] * len(new)])

    def _send(self, answer: _Answer, results: list[Any] | None) -> None:
        operation, arguments = answer.question
        *path, end = operation.op, *(None if each == ANY else each for each in arguments)
        self.changes.append([answer.owner, path, [end], results])

    def _track(self, state: WorldState, item: _Item, work: Callable[[], Any]) -> Any:
        self._forget(item)
        needs = Dependencies()
        with state.tracking(needs, sees_secrets=self._sees_secrets):
            result = work()
        item.needs = needs
        for partition, kind, key in needs.records:
            self._dependents.setdefault(partition, {}).setdefault((kind, key), set()).add(item)
        if needs.is_timed:
            self._timed.add(item)
            self.next_expiry = min(self.next_expiry, needs.until)
        return result

    def _forget(self, item: _Item) -> None:
        self._outdated.pop(item, None)
        self._timed.discard(item)
        for partition, kind, key in item.needs.records:
            dependents = self._dependents[partition]
            dependents[kind, key].remove(item)
            if not dependents[kind, key]:
                del dependents[kind, key]
                if not dependents:
                    del self._dependents[partition]
        item.needs.records.clear()

    def _drop(self, asked: _Answer) -> None:
        del self._asked[_identity(asked.question)]
        self._forget(asked)
        self._send(asked, None)

    def _forget_watch(self, name: str) -> None:
        for listing in self._watched.pop(name, ()):
            self._forget(listing)
            for answer in listing.answers.values():
                self._forget(answer)

    def _restart_watch(self, name: str) -> None:
        self._forget_watch(name)
        self.watch(name, is_held=True)

    def _outdate(self, partition: str, parts: Iterable[tuple[str | None, str | None]]) -> None:
        if dependents := self._dependents.get(partition):
            for part in parts:
                if items := dependents.get(part):
                    self._outdated.update(dict.fromkeys(items))

    def _outdate_partitions(self, partitions: Iterable[str]) -> None:
        for partition in partitions:
            for items in self._dependents.get(partition, {}).values():
                self._outdated.update(dict.fromkeys(items))


def _listers(name: str) -> Iterator[Callable[[WorldState], Questions]]:
    for feature in FEATURES:
        if name == EVERYBODY:
            if feature.world_questions:
                yield feature.world_questions
        elif feature.character_questions:
            yield partial(_list_about, feature.character_questions, name)


def _list_about(
    list_questions: Callable[[WorldState, str], Questions], name: str, state: WorldState
) -> Questions:
    return list_questions(state, name)


def _identity(question: Question) -> _Identity:
    """To Python, true and 1 would be one key."""
    operation, arguments = question
    return operation, *((each,) if isinstance(each, bool) else each for each in arguments)


def _encoded(result: Any) -> Any:
    """A list stands for what changes with time: a curve, or a map with the places of its curves."""
    if isinstance(result, Changing):
        if (curve := result.curve) is None:
            return []
        numbers = (number for term in curve.terms for number in term)
        return [float(n) for n in (curve.base, curve.low, curve.high, curve.half_life, *numbers)]
    places: list[Any] = []

    def blanked(value: Any, keys: list[Any]) -> Any:
        if isinstance(value, Changing):
            places.append([keys, _encoded(value)])
            return 0.0
        if isinstance(value, dict):
            return {key: blanked(item, [*keys, key]) for key, item in value.items()}
        if isinstance(value, list):
            return [blanked(item, [*keys, at]) for at, item in enumerate(value)]
        return value

    template = blanked(result, [])
    return [template, *places] if places else template
