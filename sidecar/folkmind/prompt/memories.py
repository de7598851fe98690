"""A character's memories as prompt text."""

import numpy as np

from folkmind.memory import ranking
from folkmind.memory.entries import gist, one_line
from folkmind.memory.table import MemoryTable, Rows
from folkmind.prompt.time_labels import time_label
from folkmind_protocol.memories import Memory

_PER_SECTION = 3
_IMPORTANT = 0.8


def format_memories(
    table: MemoryTable, other_agent: str | None, now: float, half_life_hours: float
) -> tuple[str, list[Memory]]:
    """Returns the text, and the memories in it."""
    unused = table.active.copy()
    sections: list[str] = []
    used: list[Memory] = []

    def add_section(heading: str, rows: Rows, *, dated: bool = False) -> None:
        unused[rows] = False
        if memories := table.at(rows):
            used.extend(memories)
            lines = (
                f"- [{time_label(m.timestamp, now)}] {gist(m)}\n" if dated else f"- {gist(m)}\n"
                for m in memories
            )
            sections.append(f"{heading}:\n{''.join(lines)}")

    def most_salient(rows: Rows) -> Rows:
        return ranking.most_salient(table, rows, _PER_SECTION, now, half_life_hours)

    recent = ranking.newest(table, np.flatnonzero(unused), _PER_SECTION)
    add_section("Recent memories", recent, dated=True)
    if other_agent:
        shared = table.labelled("participant", other_agent)
        heading = f"Previous interactions with {one_line(other_agent)}"
        add_section(heading, most_salient(shared[unused[shared]]))
    rest = np.flatnonzero(unused)
    add_section("Important memories", most_salient(rest[table.importances[rest] >= _IMPORTANT]))
    return "\n".join(sections), used
