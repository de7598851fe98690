"""What makes a write apply once, and only in the playthrough that it was made for."""

from collections.abc import Iterable
from typing import Any, NamedTuple, NotRequired

from pydantic_core import to_json
from typing_extensions import TypedDict

from folkmind.world.records import REPLAY, ChangeSet, Kind, Record, Records
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError

_CLIENTS_KEPT = 4096


class Stamp(NamedTuple):
    client: str
    seq: int
    oldest: int
    epoch: int


class _Client(TypedDict):
    """`outcomes` are the [seq, result, error] that the client may yet ask for again.

    `turn` numbers the entries of all clients, which shows who has been silent longest. `dropped`
    is the last seq whose outcome had to go, to keep within the quota.
    """

    seq: int
    outcomes: list[list[Any]]
    turn: int
    dropped: NotRequired[int]


class _Epoch(TypedDict):
    """`client` has raised the epoch every time since it was `since`."""

    number: int
    client: str
    since: int


CLIENT: Kind[_Client] = Kind("client", REPLAY, _Client)
EPOCH: Kind[_Epoch] = Kind("epoch", REPLAY, _Epoch)
# Stands under a slot's name from just before its deletion until that is entered.
_DELETION: Kind[bool] = Kind("deletion", REPLAY, bool)


class Ledger:
    def __init__(self, records: Iterable[Record], max_bytes: int = 0) -> None:
        self._max_bytes = max_bytes
        self._records = Records()
        for record in records:
            self._records.load(record)
        clients = sorted(self._records.items(CLIENT), key=lambda item: item[1]["turn"])
        self._entries_made = clients[-1][1]["turn"] if clients else 0
        self._sizes = {name: _size(name, client) for name, client in clients if max_bytes}
        self._size = sum(self._sizes.values())
        # Runs ahead of the records, which follow at the commit. The longest silent comes first.
        self._accepted = {name: client["seq"] for name, client in clients}

    @property
    def _epoch(self) -> _Epoch:
        return self._records.get(EPOCH) or _Epoch(number=0, client="", since=0)

    @property
    def epoch(self) -> int:
        return self._epoch["number"]

    def is_replay(self, stamp: Stamp) -> bool:
        return stamp.seq <= self._accepted.get(stamp.client, 0)

    def accept(self, stamp: Stamp) -> None:
        self._accepted.pop(stamp.client, None)
        self._accepted[stamp.client] = stamp.seq

    def require_current(self, stamp: Stamp) -> None:
        epoch = self._epoch
        earliest = epoch["since"] if epoch["client"] == stamp.client else epoch["number"]
        if stamp.epoch < earliest:
            raise FolkmindError(
                ErrorCode.STALE_EPOCH,
                "Another client loaded a slot, imported a world or began a new game after this"
                " write was made, so it was not applied. Make it again if it still holds.",
            )

    def raise_epoch(self, client: str) -> None:
        last = self._epoch
        since = last["since"] if last["client"] == client else last["number"]
        self._records.put(EPOCH, "", _Epoch(number=last["number"] + 1, client=client, since=since))

    def is_deleting(self, slot: str) -> bool:
        return bool(self._records.get(_DELETION, slot))

    def set_deleting(self, slot: str, *, is_deleting: bool) -> None:
        """The next `record` returns the change."""
        self._records.put(_DELETION, slot, is_deleting or None)

    def outcome(self, stamp: Stamp) -> Any:
        """The result, or the error, that a committed write had."""
        client = self._records.get(CLIENT, stamp.client)
        for seq, result, error in client["outcomes"] if client else ():
            if seq == stamp.seq:
                return FolkmindError.from_wire(error) if error else result
        if client and stamp.seq <= client.get("dropped", 0):
            message = "This write was handled before, but the world had no room to keep its answer."
            return FolkmindError(ErrorCode.OUTCOME_UNKNOWN, message)
        return None

    def record(self, writes: Iterable[tuple[Stamp, Any]]) -> ChangeSet:
        """Enters writes with their outcomes, and returns the changes to commit with them."""
        by_client: dict[str, list[tuple[Stamp, Any]]] = {}
        for write in writes:
            by_client.setdefault(write[0].client, []).append(write)
        for name, own in by_client.items():
            self._enter(name, own)
        while self._size > self._max_bytes > 0 and self._drop_most_outcomes():
            pass
        while len(self._accepted) > _CLIENTS_KEPT or (
            self._size > self._max_bytes > 0 and self._accepted
        ):
            longest_silent = next(iter(self._accepted))
            del self._accepted[longest_silent]
            self._put(longest_silent, None)
        return self._records.take_changes()

    def _enter(self, name: str, writes: list[tuple[Stamp, Any]]) -> None:
        known = self._records.get(CLIENT, name)
        outcomes = list(known["outcomes"]) if known else []
        for stamp, outcome in writes:
            if isinstance(outcome, FolkmindError):
                outcomes.append([stamp.seq, None, outcome.to_wire()])
            elif outcome is not None:
                outcomes.append([stamp.seq, outcome, None])
        last = writes[-1][0]
        wanted = [entry for entry in outcomes if entry[0] >= last.oldest]
        self._entries_made += 1
        entry = _Client(
            seq=last.seq, outcomes=wanted[-limits.MAX_UNANSWERED_WRITES :], turn=self._entries_made
        )
        if known and known.get("dropped", 0) >= last.oldest:
            entry["dropped"] = known["dropped"]
        self._put(name, entry)

    def _drop_most_outcomes(self) -> bool:
        """From the client that has most, so that it cannot cost the others theirs."""
        holders = [
            (name, client) for name, client in self._records.items(CLIENT) if client["outcomes"]
        ]
        if not holders:
            return False
        name, client = max(holders, key=lambda holder: self._sizes[holder[0]])
        half = (len(client["outcomes"]) + 1) // 2
        dropped, kept = client["outcomes"][half - 1][0], client["outcomes"][half:]
        self._put(name, {**client, "outcomes": kept, "dropped": dropped})
        return True

    def _put(self, name: str, client: _Client | None) -> None:
        self._records.put(CLIENT, name, client)
        self._size -= self._sizes.pop(name, 0)
        if client and self._max_bytes:
            self._sizes[name] = _size(name, client)
            self._size += self._sizes[name]


def _size(name: str, client: _Client) -> int:
    return len(name) + len(to_json(client))
