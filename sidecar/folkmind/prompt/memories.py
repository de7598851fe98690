"""A character's memories as prompt text."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from folkmind.memory import ranking
from folkmind.memory.plain_text import plain_gist, plain_text
from folkmind.memory.table import SUMMARY_CATEGORY, MemoryTable, Rows
from folkmind.prompt.repeats import Candidate, Fetch, without_repeats
from folkmind.prompt.time_labels import time_label
from folkmind.prompt.wording import Wording
from folkmind.search.repeats import Saying, saying
from folkmind.search.sequence import largest
from folkmind_protocol.memories import Memory

IMPORTANT = 0.8
_PER_SECTION = 3
_DOUBTED_BELOW = 0.5


Mark: TypeAlias = Callable[[Memory, str], str]
"""Adds to a memory's text what the character now makes of it."""


def as_known(memory: Memory, gist: str, wording: Wording, mark: Mark) -> str:
    """Says who told it and whether it is believed. Whether it is true, the character cannot say."""
    if not memory.source:
        return mark(memory, gist)
    # A summary joins what several characters said.
    template = "heard_summary" if memory.category == SUMMARY_CATEGORY else "heard"
    text = wording.fill(template, source=plain_text(memory.source), text=gist)
    if (marked := mark(memory, text)) != text or memory.confidence >= _DOUBTED_BELOW:
        return marked
    return wording.fill("doubted", text=text)


def memory_line(candidate: Candidate, text: str, now: float | None, wording: Wording) -> str:
    """Without `now` it has no time label."""
    if candidate.times > 1:
        text = wording.fill("repeated", text=text, count=candidate.times)
    if candidate.similar:
        text = wording.fill("similar", text=text, count=candidate.similar)
    if now is None or not candidate.is_dated:
        return wording.fill("memory_line", text=text)
    label = time_label(candidate.memory.timestamp, now, wording)
    return wording.fill("dated_memory_line", time=label, text=text)


def most_recent(table: MemoryTable, count: int) -> Rows:
    """`ranking.newest` of the active set, without ranking it in the usual case."""
    end = len(table.rows)
    start = max(0, end - count)
    times = table.timestamps[start:end].tolist()
    is_in_order = times and times == sorted(times) and all(table.active[start:end].tolist())
    if is_in_order and largest(table.timestamps[: start + 1]) <= times[0]:
        return np.arange(end - 1, start - 1, -1)
    return ranking.newest(table, table.active.nonzero()[0], count)


def most_salient(table: MemoryTable, rows: Rows, now: float, half_life_hours: float) -> Fetch:
    if len(rows) < 2:
        return lambda _: table.at(rows)
    return lambda count: table.at(ranking.most_salient(table, rows, count, now, half_life_hours))


def format_memories(
    table: MemoryTable,
    other_agent: str | None,
    now: float,
    half_life_hours: float,
    wording: Wording,
    mark: Mark,
) -> tuple[str, list[Memory]]:
    """Returns the text, and the memories in it."""
    unused = table.active.copy()
    sections: list[str] = []
    used: dict[Saying, Memory] = {}

    def add_section(heading: str, fetch: Fetch, *, dated: bool = False) -> None:
        found = without_repeats(fetch, _PER_SECTION, used)
        # Where days differ, a model needs them to tell which of two statements still holds.
        dated = dated or len({days_ago(each.memory.timestamp, now) for each in found}) > 1
        lines = [heading] if heading else []
        for each in found:
            used[saying(each.memory)] = memory = each.memory
            unused[table.row_of[memory.id]] = False
            each.times = max(each.times, table.times_said(memory))
            text = as_known(memory, plain_gist(memory), wording, mark)
            lines.append(memory_line(each, text, now if dated else None, wording))
        if found:
            sections.append("\n".join([*lines, ""]))

    days_ago = wording.calendar.days_ago
    heading = wording.fill("recent_heading")
    add_section(heading, lambda count: table.at(most_recent(table, count)), dated=True)
    if other_agent:
        shared = table.labelled("participant", other_agent)
        heading = wording.fill("shared_heading", name=plain_text(other_agent))
        add_section(heading, most_salient(table, shared[unused[shared]], now, half_life_hours))
    important = (unused & (table.importances >= IMPORTANT)).nonzero()[0]
    heading = wording.fill("important_heading")
    add_section(heading, most_salient(table, important, now, half_life_hours))
    return "\n".join(sections), list(used.values())
