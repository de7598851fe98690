"""Keeps the archive within its sizes."""

from pydantic_core import to_json

from folkmind.archive import importance
from folkmind.archive.contents import Archive, Summary
from folkmind_protocol.operations.archive import ArchiveSettings, Compaction

# Compaction removes no event of this importance, beyond what merging summaries does.
_ESSENTIAL = 0.7


def apply_limits(archive: Archive, settings: ArchiveSettings) -> None:
    # A turn that is held in full keeps its delta too, for when its state goes.
    del archive.states[: max(0, len(archive.states) - settings.max_states)]
    del archive.deltas[: max(0, len(archive.deltas) - len(archive.states) - settings.max_deltas)]
    seen = importance.sightings(archive.present)
    count = settings.max_summary_events
    archive.summaries = [importance.trimmed(each, count, seen) for each in archive.summaries]
    while len(archive.summaries) > settings.max_summaries:
        _merge_a_pair(archive, count, seen)
    if present := archive.present:
        tracked = present["numbers"].items()
        archive.present = {
            **present,
            "characters": present["characters"][: settings.max_characters],
            "numbers": {name: track for name, track in tracked if name in settings.number_paths},
        }


def compact(archive: Archive, limit: int, settings: ArchiveSettings) -> Compaction:
    """Drops states, then deltas, then minor events, and last merges summaries."""
    excess = archive.size - limit
    for tier in (archive.states, archive.deltas):
        while excess > 0 and tier:
            excess -= tier.pop(0)["size"]
    seen = importance.sightings(archive.present)
    if excess > 0:
        _drop_minor_events(archive, excess, seen)
    if archive.present and archive.size > limit:
        archive.present = {**archive.present, "patterns": []}
    while len(archive.summaries) > 1 and archive.size > limit:
        _merge_a_pair(archive, settings.max_summary_events, seen)
    size = archive.size
    if size <= limit:
        return Compaction(reached=True, size_bytes=size, reason="")
    return Compaction(
        reached=False,
        size_bytes=size,
        reason=f"The {size} bytes that are left hold only important events, the status of"
        " characters and the tracked numbers. To hold fewer, lower max_summary_events or"
        " max_characters with configure_archive.",
    )


def _merge_a_pair(archive: Archive, count: int, seen: importance.Sightings) -> None:
    """Merges the neighbours that are shortest for their age, so detail thins with distance."""
    summaries, end = archive.summaries, archive.summaries[-1]["last_turn"]

    def coarseness(place: int) -> float:
        first, last = summaries[place]["first_turn"], summaries[place + 1]["last_turn"]
        return (last - first + 1) / (max(0, end - last) + 1)

    place = min(range(max(1, len(summaries) - 2)), key=coarseness)  # The newest goes last.
    older, newer = summaries[place : place + 2]
    merged: Summary = {
        **newer,
        "first_turn": older["first_turn"],
        "events": older["events"] + newer["events"],
    }
    summaries[place : place + 2] = [importance.trimmed(merged, count, seen)]


def _drop_minor_events(archive: Archive, excess: int, seen: importance.Sightings) -> None:
    doomed = set()
    for score, event in reversed(importance.ranked(archive.periods, seen)):
        if excess <= 0 or score >= _ESSENTIAL:
            break
        doomed.add(id(event))
        excess -= len(to_json(event))

    def thinned(summary: Summary) -> Summary:
        return {**summary, "events": [each for each in summary["events"] if id(each) not in doomed]}

    archive.summaries = [thinned(summary) for summary in archive.summaries]
    if archive.present and (draft := archive.present["draft"]):
        archive.present = {**archive.present, "draft": thinned(draft)}
