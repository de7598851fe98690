"""Takes in a turn."""

from collections.abc import Iterable
from typing import Any

from folkmind.archive import importance, observing, tiers, trends
from folkmind.archive.contents import Archive, MajorEvent, Present, Status, Summary, snapshot
from folkmind.archive.observing import Happening
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.archive import ArchiveSettings

# A draft holds more than a summary, since only later turns show which events are routine.
_DRAFT_ROOM = 2


def record(
    archive: Archive,
    turn: int,
    state: dict[str, Any],
    delta: dict[str, Any],
    settings: ArchiveSettings,
) -> bool:
    """Returns whether a summary was written."""
    if turn <= archive.last_turn:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"record_turn: turn {turn} was not recorded, since the archive is already at turn"
            f" {archive.last_turn}. To go back, call load_slot, archive_from_dict or new_game.",
        )
    roots = {"state": state, "delta": delta}
    happenings = observing.happenings(roots, settings)
    before = archive.present or Present(turn=-1, draft=None, characters=[], numbers={}, patterns=[])
    seen = importance.sightings(before)
    importance.note_sightings(seen, (importance.pattern_of(each.text) for each in happenings))

    numbers, jump = dict(before["numbers"]), 0.0
    for name, reading in observing.readings(roots, settings).items():
        numbers[name], sharpness = trends.advanced(
            numbers.get(name), reading, turn - before["turn"], settings.word_values
        )
        jump = max(jump, sharpness)

    interval = settings.summary_interval
    earlier = before["draft"]
    skipped_its_end = earlier and _period(earlier["last_turn"], interval) < _period(turn, interval)
    periods = [*archive.periods]
    if earlier is None or skipped_its_end:
        periods.append(Summary(first_turn=turn, last_turn=turn, events=[], numbers={}))
    latest = {name: track["now"] for name, track in numbers.items()}
    periods[-1] = {**periods[-1], "last_turn": turn, "numbers": latest}
    _add_events(periods, happenings, turn, jump)

    ends_period = turn == _period(turn, interval) * interval
    room = _DRAFT_ROOM * settings.max_summary_events
    archive.present = Present(
        turn=turn,
        draft=None if ends_period else importance.trimmed(periods.pop(), room, seen),
        characters=_latest(observing.statuses(roots, turn, settings), before["characters"]),
        numbers=numbers,
        patterns=[[pattern, count] for pattern, count in seen.items()],
    )
    archive.summaries = periods
    archive.states.append(snapshot(turn, state))
    archive.deltas.append(snapshot(turn, delta))
    tiers.apply_limits(archive, settings)
    return ends_period or bool(skipped_its_end)


def _period(turn: int, interval: int) -> int:
    """Turn 0 counts with the first period."""
    return max(1, -(-turn // interval))


def _add_events(periods: list[Summary], new: list[Happening], turn: int, jump: float) -> None:
    """A repeat joins the event that it repeats, in whichever period that is held."""
    if not new:
        return
    places = {
        event["text"].casefold(): (period, position)
        for period, summary in enumerate(periods)
        for position, event in enumerate(summary["events"])
    }
    changed: dict[int, list[MajorEvent]] = {len(periods) - 1: [*periods[-1]["events"]]}
    draft = changed[len(periods) - 1]
    for happening in new:
        key = happening.text.casefold()
        if key not in places:
            places[key] = len(periods) - 1, len(draft)
            draft.append(_first(happening, turn, jump))
            continue
        period, position = places[key]
        events = changed.setdefault(period, [*periods[period]["events"]])
        events[position] = _repeated(events[position], happening, turn, jump)
    for period, events in changed.items():
        periods[period] = {**periods[period], "events": events}


def _first(happening: Happening, turn: int, jump: float) -> MajorEvent:
    return MajorEvent(
        text=happening.text,
        turn=turn,
        last_turn=turn,
        count=1,
        pattern=importance.pattern_of(happening.text),
        given=happening.importance,
        flagged=happening.flagged,
        jump=round(jump, 2),
    )


def _repeated(event: MajorEvent, happening: Happening, turn: int, jump: float) -> MajorEvent:
    # Within one turn it is the same event, listed twice or also as a flag.
    count = event["count"] + (turn > event["last_turn"])
    given = [each for each in (event["given"], happening.importance) if each is not None]
    mean_jump = event["jump"] + (jump - event["jump"]) * (count - event["count"]) / count
    return {
        **event,
        "last_turn": turn,
        "count": count,
        "given": max(given, default=None),
        "flagged": event["flagged"] or happening.flagged,
        "jump": round(mean_jump, 4),
    }


def _latest(seen_now: Iterable[Status], known: list[Status]) -> list[Status]:
    """Those in this turn's state come first, then the others by when they were last seen."""
    by_id = {status["id"]: status for status in seen_now}
    return [*by_id.values(), *(status for status in known if status["id"] not in by_id)]
