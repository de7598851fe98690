"""Chooses the memories that a budgeted prompt may hold."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

from folkmind.memory.plain_text import plain_gist, plain_text
from folkmind.memory.table import MemoryTable
from folkmind.prompt.budget import Item, Section
from folkmind.prompt.memories import (
    IMPORTANT,
    Mark,
    as_known,
    memory_line,
    most_recent,
    most_salient,
)
from folkmind.prompt.relationships import Company
from folkmind.prompt.repeats import Candidate, varied, without_repeats
from folkmind.prompt.tokens import TokenCounter
from folkmind.prompt.wording import Wording
from folkmind_protocol.memories import Memory
from folkmind_protocol.settings import WorldSettings

# The usefulness of the best memory of each kind. Each further one is worth a little less.
BELIEVED = 0.94
_RELEVANT = 0.92
_RECENT = 0.78
_IMPORTANT = 0.75
_WITH_PARTNER = 0.72
_WITH_BYSTANDER = 0.4
_FURTHER_MEMORY = 0.88
_PER_BYSTANDER = 2

Shorten: TypeAlias = Callable[[str, int, TokenCounter], str]
"""Cuts a text down to a number of tokens."""


class Recollection(NamedTuple):
    """Memories of one kind, the best first. `other` is whom they are shared with."""

    section: str
    usefulness: float
    memories: list[Candidate]
    other: str = ""


class MemorySections(NamedTuple):
    sections: list[Section]
    memories: dict[Item, Memory]
    first_hand: dict[str, Item]
    """What nobody told the character, by its casefolded text."""


def depth_for(budget: int) -> int:
    """How many memories of each kind are worth considering."""
    return max(5, min(100, budget // 125))


def recollect(
    table: MemoryTable,
    company: list[Company],
    relevant: list[Candidate],
    depth: int,
    now: float,
    settings: WorldSettings,
) -> list[Recollection]:
    """In the order in which sections claim a memory that is of several kinds."""
    language = settings.language
    salient = partial(most_salient, table, now=now, half_life_hours=settings.half_life_hours)

    def shared_with(other: Company) -> Recollection:
        rows = table.labelled("participant", other.name)
        count = depth if other.is_partner else _PER_BYSTANDER
        found = varied(salient(rows[table.active[rows]]), count, language)
        usefulness = _WITH_PARTNER if other.is_partner else _WITH_BYSTANDER
        return Recollection(
            "shared", usefulness, [*map(Candidate, other.causes), *found], other.name
        )

    # Ranked together, a pin of ordinary importance would lose its place to any dramatic week.
    pinned = (table.active & table.pinned).nonzero()[0]
    weighty = (table.active & ~table.pinned & (table.importances >= IMPORTANT)).nonzero()[0]
    important = without_repeats(salient(pinned), depth) + varied(salient(weighty), depth, language)
    recent = varied(lambda count: table.at(most_recent(table, count)), depth, language)
    return [
        Recollection("important", _IMPORTANT, important),
        Recollection("recent", _RECENT, recent),
        *map(shared_with, company),
        Recollection("relevant", _RELEVANT, relevant),
    ]


def memory_sections(
    recollections: list[Recollection],
    said: set[str],
    now: float,
    wording: Wording,
    shorten: Shorten,
    mark: Mark,
) -> MemorySections:
    """A memory of several kinds stands once, with its best usefulness.

    The query claims last, so a new one changes a prompt's end and not its beginning. `said` is the
    casefolded text that stands elsewhere.
    """
    # A summary quotes its sources, so it gives way to any of them.
    quoting = {each.memory.summary_id for kind in recollections for each in kind.memories}
    sections: list[Section] = []
    memories: dict[Item, Memory] = {}
    items: dict[tuple[str, str], tuple[Item, Candidate]] = {}
    for name, best, found, other in recollections:
        section = Section(name, wording.fill(f"{name}_heading", name=plain_text(other)))
        for rank, candidate in enumerate(found):
            memory = candidate.memory
            usefulness, gist = best * _FURTHER_MEMORY**rank, plain_gist(memory)
            key = gist.casefold(), memory.source
            if key in items:
                item, first = items[key]
                item.usefulness = max(item.usefulness, usefulness)
                if candidate.times > first.times:
                    first.times = candidate.times
                    item.text = _line(first, plain_gist(first.memory), now, wording, mark)
            elif gist and key[0] not in said and memory.id not in quoting:
                item = Item(memory.id, _line(candidate, gist, now, wording, mark), usefulness)
                item.shorten = partial(_shortened_line, candidate, now, wording, shorten, mark)
                items[key], memories[item] = (item, candidate), memory
                section.items.append(item)
        section.items.reverse()  # Of memories with one timestamp, the later added ranked first.
        section.items.sort(key=lambda item: memories[item].timestamp)
        sections.append(section)
    first_hand = {text: item for (text, source), (item, _) in items.items() if not source}
    return MemorySections(sections, memories, first_hand)


def _line(candidate: Candidate, gist: str, now: float, wording: Wording, mark: Mark) -> str:
    text = as_known(candidate.memory, gist, wording, mark)
    if candidate.memory.secret:
        text = wording.fill("secret", text=text)
    return "\n" + memory_line(candidate, text, now, wording)


def _shortened_line(
    candidate: Candidate,
    now: float,
    wording: Wording,
    shorten: Shorten,
    mark: Mark,
    room: int,
    count: TokenCounter,
) -> str:
    room -= count(_line(candidate, "", now, wording, mark))
    text = shorten(plain_gist(candidate.memory), room, count) if room > 0 else ""
    return text and _line(candidate, text, now, wording, mark)
