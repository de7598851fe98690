"""An archive as one dictionary, for a game's own save file."""

from itertools import pairwise
from typing import Any

from folkmind.archive.contents import Archive, Present, Snapshot, Summary, snapshot
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.validation import validate
from folkmind_protocol.values import Integer, Message

_MARKER = "folkmind_archive"
_FORMAT = 1


class _Document(Message):
    folkmind_archive: Integer
    states: list[Snapshot]
    deltas: list[Snapshot]
    summaries: list[Summary]
    present: Present | None


def to_dict(archive: Archive) -> dict[str, Any]:
    return {_MARKER: _FORMAT, **vars(archive)}


def from_dict(data: dict[str, Any]) -> Archive:
    version = data.get(_MARKER)
    if not isinstance(version, int | float):
        raise _refusal("data does not come from archive_to_dict")
    if version > _FORMAT:
        raise FolkmindError(
            ErrorCode.NEWER_FORMAT,
            "archive_from_dict: a later Folkmind made this archive. Update Folkmind to read it.",
        )
    document = validate(_Document, data, "archive_from_dict", ErrorCode.INVALID_IMPORT)
    archive = Archive(
        [snapshot(each["turn"], each["value"]) for each in document.states],
        [snapshot(each["turn"], each["value"]) for each in document.deltas],
        document.summaries,
        document.present,
    )
    for name, turns in (
        ("states", [each["turn"] for each in archive.states]),
        ("deltas", [each["turn"] for each in archive.deltas]),
        ("summaries", [each["first_turn"] for each in archive.periods]),
    ):
        if any(earlier >= later for earlier, later in pairwise([*turns, archive.last_turn + 1])):
            raise _refusal(f"its {name} are out of order, or later than its last turn")
    return archive


def _refusal(cause: str) -> FolkmindError:
    message = f"archive_from_dict: {cause}. The archive is unchanged."
    return FolkmindError(ErrorCode.INVALID_IMPORT, message)
