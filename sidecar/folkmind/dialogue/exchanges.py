"""An exchange as a memory, from which later turns read it back."""

from itertools import groupby
from typing import NamedTuple

from folkmind.dialogue.chat import Exchange
from folkmind.memory import ranking
from folkmind.memory.entries import one_line
from folkmind.memory.table import MemoryTable
from folkmind_protocol.memories import MemoryFilter

TAG = "dialogue"
# After so long a silence a conversation is over, and is recalled like any other memory.
_CONVERSATION_SECONDS = 3600


class Recent(NamedTuple):
    """The conversation so far, oldest first, and the ids of the memories that hold it."""

    exchanges: list[Exchange]
    ids: set[str]


def transcript(agent: str, speaker: str, exchange: Exchange) -> str:
    lines = zip((speaker, agent), map(one_line, exchange), strict=True)
    return "\n".join(_prefix(name) + text for name, text in lines if text)


def without_reply(text: str, agent: str) -> str:
    return "\n".join(line for line in text.split("\n") if not line.startswith(_prefix(agent)))


def recent(
    table: MemoryTable, agent: str, speaker: str, said: str, count: int, now: float
) -> Recent:
    """What came before the speaker `said` this. It follows what the game has edited."""
    wanted = MemoryFilter.model_construct(
        participant=speaker, tags=[TAG], after_timestamp=now - _CONVERSATION_SECONDS
    )
    prefixes = _prefix(speaker), _prefix(agent)
    lines: list[tuple[bool, str]] = []
    ids = set()
    is_open = False
    for memory in reversed(table.at(ranking.newest(table, table.select(wanted), count))):
        own = [(line.startswith(prefixes[1]), line) for line in memory.content.split("\n")]
        is_overheard = len(memory.participants) > 1 and not any(is_own for is_own, _ in own)
        if is_overheard or not all(line.startswith(prefixes) for _, line in own):
            continue
        ids.add(memory.id)
        # When two characters talk, the reply in one exchange is the line of the next.
        lines += own[1:] if own[:1] == lines[-1:] and len(own) > 1 else own
        is_open = not own[-1][0]
    if is_open and lines[-1][1] == prefixes[0] + one_line(said):
        lines.pop()
    exchanges: list[Exchange] = []
    for is_own, run in groupby(lines, key=lambda line: line[0]):
        text = " ".join(line.removeprefix(prefixes[is_own]) for _, line in run)
        if is_own and exchanges:
            exchanges[-1] = exchanges[-1]._replace(reply=text)
        else:
            exchanges.append(Exchange("", text) if is_own else Exchange(text, ""))
    return Recent(exchanges, ids)


def _prefix(name: str) -> str:
    return f"{one_line(name)}: "
