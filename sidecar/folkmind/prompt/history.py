"""The campaign archive as prompt text."""

from folkmind.archive import importance, trends
from folkmind.archive.contents import Archive, MajorEvent, Reading, Status, Track
from folkmind.archive.observing import in_words
from folkmind.memory.plain_text import plain_text
from folkmind.prompt.budget import Item, Section, render
from folkmind.prompt.wording import Wording
from folkmind_protocol.operations.archive import ArchiveSettings

# Usefulness, on the scale of an event's importance. Each further item of a kind is worth a little
# less, so that a hundred flags cannot crowd out the trend.
_TREND = 0.7
_STATUS = 0.5
_OLD_STATUS = 0.25
_FURTHER_ITEM = 0.97
# A quarter of a fixed number of events is kept for the latest turns, if they had news this good.
_NEWS_SHARE = 4
_NEWSWORTHY = 0.4


def scheduled_context(
    archive: Archive, turn: int, settings: ArchiveSettings, wording: Wording
) -> str:
    has_summary = archive.summaries and archive.summaries[0]["first_turn"] <= turn
    if not has_summary or turn % settings.inject_interval:
        return ""
    events = _with_news(_ranked_events(archive, turn), min(turn, archive.last_turn), settings)
    return render(_sections(archive, events, settings, wording))


def history_sections(
    archive: Archive, turn: int, settings: ArchiveSettings, wording: Wording
) -> list[Section]:
    """All that the archive can say, for a budget to choose from."""
    return _sections(archive, _ranked_events(archive, turn), settings, wording)


def with_history(prompt: str, context: str, wording: Wording) -> str:
    if not context:
        return prompt
    heading, ending = wording.fill("history_heading"), wording.fill("history_ending")
    return f"{prompt}\n\n" + "\n".join(filter(None, (heading, context, ending)))


_Ranked = list[tuple[float, MajorEvent]]


def _ranked_events(archive: Archive, turn: int) -> _Ranked:
    ranked = importance.ranked(archive.periods, importance.sightings(archive.present))
    return [pair for pair in ranked if pair[1]["turn"] <= turn]


def _with_news(ranked: _Ranked, turn: int, settings: ArchiveSettings) -> _Ranked:
    count = settings.context_events
    news = [
        place
        for place, (score, event) in enumerate(ranked)
        if score >= _NEWSWORTHY and event["turn"] > turn - settings.summary_interval
    ]
    places = dict.fromkeys([*news[: count // _NEWS_SHARE], *range(len(ranked))])
    return [ranked[place] for place in list(places)[:count]]


def _sections(
    archive: Archive, events: _Ranked, settings: ArchiveSettings, wording: Wording
) -> list[Section]:
    present = archive.present
    if present is None:
        return []
    dated = [
        (event["turn"], _event_item(event, score * _FURTHER_ITEM**rank, wording))
        for rank, (score, event) in enumerate(events)
    ]
    dated.sort(key=lambda pair: pair[0])
    statuses = [
        _status_item(status, present["turn"], rank, wording)
        for rank, status in enumerate(present["characters"])
    ]
    # The last summary but one ended between one and two intervals ago.
    earlier = archive.summaries[-2]["numbers"] if len(archive.summaries) > 1 else {}
    return [
        Section("events", wording.fill("events_heading"), [item for _, item in dated]),
        Section("status", wording.fill("status_heading"), statuses),
        *(
            _trend_section(name, track, earlier.get(name), settings, wording)
            for name, track in sorted(present["numbers"].items())
        ),
    ]


def _event_item(event: MajorEvent, usefulness: float, wording: Wording) -> Item:
    text = plain_text(event["text"])
    line = wording.fill(
        "repeated_event_line" if event["count"] > 1 else "event_line",
        text=text,
        turn=event["turn"],
        last_turn=event["last_turn"],
        count=event["count"],
    )
    return Item(text, f"\n{line}", usefulness)


def _status_item(status: Status, turn: int, rank: int, wording: Wording) -> Item:
    is_current = status["turn"] == turn
    fields = (
        wording.fill("status_field", field=wording.word(field), value=plain_text(value))
        for field, value in status["fields"]
    )
    line = wording.fill(
        "status_line" if is_current else "old_status_line",
        name=plain_text(status["name"]),
        text=" ".join(fields),
        turn=status["turn"],
    )
    usefulness = (_STATUS if is_current else _OLD_STATUS) * _FURTHER_ITEM**rank
    return Item(status["id"], f"\n{line.rstrip()}", usefulness)


def _trend_section(
    name: str, track: Track, earlier: Reading | None, settings: ArchiveSettings, wording: Wording
) -> Section:
    start, now = track["start"], track["now"]
    lines = [
        wording.fill("trend_start", value=wording.word(in_words(start))),
        wording.fill("trend_now", value=wording.word(in_words(now))),
    ]
    overall = trends.direction(start, now, settings.word_values)
    if overall:
        lines.append(wording.fill("trend_direction", direction=wording.word(overall)))
    lately = None if earlier is None else trends.direction(earlier, now, settings.word_values)
    if lately not in (None, "stable", overall):
        lines.append(wording.fill("trend_lately", direction=wording.word(lately)))
    heading = wording.fill("trend_heading", name=plain_text(wording.word(name).upper()))
    return Section("trends", heading, [Item(name, "\n" + "\n".join(lines), _TREND)])
