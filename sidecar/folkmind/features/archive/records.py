"""The campaign archive as records: one for each state, delta and summary."""

from functools import lru_cache
from operator import itemgetter
from typing import Any

from pydantic_core import from_json, to_json

from folkmind.archive.contents import Archive, Present, Snapshot, Summary
from folkmind.world.records import SETUP, WORLD, Kind, Records
from folkmind_protocol.operations.archive import ArchiveSettings

_STATE: Kind[Snapshot] = Kind("archive_state", WORLD, Snapshot)
_DELTA: Kind[Snapshot] = Kind("archive_delta", WORLD, Snapshot)
_SUMMARY: Kind[Summary] = Kind("archive_summary", WORLD, Summary)
_PRESENT: Kind[Present] = Kind("archive_present", WORLD, Present)
ARCHIVE_SETTINGS: Kind[dict[str, Any]] = Kind("archive_settings", SETUP, ArchiveSettings)
KINDS = (_STATE, _DELTA, _SUMMARY, _PRESENT, ARCHIVE_SETTINGS)


def read_archive(records: Records) -> Archive:
    def listed(kind: Kind[Any], turn: str) -> list[Any]:
        return sorted((value for _, value in records.items(kind)), key=itemgetter(turn))

    return Archive(
        listed(_STATE, "turn"),
        listed(_DELTA, "turn"),
        listed(_SUMMARY, "first_turn"),
        records.get(_PRESENT),
    )


def write_archive(records: Records, archive: Archive) -> None:
    """Only the records that differ reach the store."""

    def replace(kind: Kind[Any], values: list[Any], turn: str) -> None:
        gone = dict.fromkeys(key for key, _ in records.items(kind))
        for key, value in (gone | {str(value[turn]): value for value in values}).items():
            records.put(kind, key, value)

    replace(_STATE, archive.states, "turn")
    replace(_DELTA, archive.deltas, "turn")
    replace(_SUMMARY, archive.summaries, "first_turn")
    records.put(_PRESENT, "", archive.present)


def archive_settings(records: Records) -> ArchiveSettings:
    return _parsed(to_json(records.get(ARCHIVE_SETTINGS) or {}))


@lru_cache(maxsize=16)
def _parsed(stored: bytes) -> ArchiveSettings:
    return ArchiveSettings.model_validate(from_json(stored))
