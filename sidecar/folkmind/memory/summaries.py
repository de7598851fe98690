"""What a weekly summary says about its sources."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from folkmind.memory.entries import gist, one_line
from folkmind.memory.ranking import WEEK
from folkmind.memory.table import SUMMARY_CATEGORY
from folkmind_protocol.memories import Memory

HIGHLIGHTS = 4
# Bounds the work of rewriting one summary. A busier week gets several.
MAX_SOURCES = 250
_NAMED_PARTICIPANTS = 6
_HIGHLIGHT_LENGTH = 160


class Group(NamedTuple):
    """What the sources of one summary have in common."""

    week: int
    secret: bool
    heard: bool

    @classmethod
    def of(cls, memory: Memory) -> "Group":
        return cls(memory.timestamp // WEEK, memory.secret, bool(memory.source))

    def summary_id(self, part: int) -> str:
        marks = ("-secret" if self.secret else "") + ("-heard" if self.heard else "")
        return f"summary-{self.week}{marks}-{part}"


def draft(summary_id: str, sources: Sequence[Memory]) -> Memory:
    """A summary that is cheap enough to make during a write: it quotes the most important.

    One that quotes all its sources is final already.
    """
    participants = _most_common(
        chain.from_iterable(memory.participants for memory in sources), _NAMED_PARTICIPANTS
    )
    summary = Memory(
        id=summary_id,
        timestamp=min(memory.timestamp for memory in sources),
        category=SUMMARY_CATEGORY,
        participants=participants,
        location=_most_common((memory.location for memory in sources), 1)[0],
        tags=("consolidated",),
        secret=sources[0].secret,
        source=_most_common((memory.source for memory in sources), 1)[0],
        confidence=min(memory.confidence for memory in sources),
        refuted=all(memory.refuted for memory in sources),
        metadata={"source_count": len(sources), "draft": len(sources) > HIGHLIGHTS},
    )
    quoted = heapq.nlargest(HIGHLIGHTS, quotable(sources), key=lambda memory: memory.importance)
    return _quoting(summary, quoted)


def quotable(sources: Sequence[Memory]) -> Sequence[Memory]:
    """What is refuted is quoted only if all is, and the summary is then refuted itself."""
    return [memory for memory in sources if not memory.refuted] or sources


def finished(summary: Memory, highlights: Iterable[Memory]) -> Memory:
    return _quoting(summary._replace(metadata=summary.metadata | {"draft": False}), highlights)


def _quoting(summary: Memory, highlights: Iterable[Memory]) -> Memory:
    """The summary with its text made of who took part and these sources, in order of time.

    It has no words of its own, so that it suits a game in any language.
    """
    in_order = sorted(highlights, key=lambda memory: memory.timestamp)
    what = " | ".join(dict.fromkeys(_shortened(gist(memory)) for memory in in_order))
    who = one_line(", ".join(summary.participants))
    text = f"({who}) {what}" if who else what
    return summary._replace(content=text, summary=text)


def by_week(memories: Iterable[Memory]) -> list[Memory]:
    groups: dict[Group, list[Memory]] = {}
    for memory in memories:
        groups.setdefault(Group.of(memory), []).append(memory)
    return [draft(group.summary_id(1), groups[group]) for group in sorted(groups)]


def _most_common(values: Iterable[str], count: int) -> tuple[str, ...]:
    return tuple(value for value, _ in Counter(values).most_common(count))


def _shortened(text: str) -> str:
    return text if len(text) <= _HIGHLIGHT_LENGTH else text[: _HIGHLIGHT_LENGTH - 1].rstrip() + "…"
