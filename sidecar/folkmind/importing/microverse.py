"""Collects the characters of Microverse-style `NAME_memories.json` files."""

import hashlib
import json
import unicodedata
from collections import Counter
from typing import Any

from folkmind.importing import cells, times
from folkmind.importing.entries import Entry
from folkmind.importing.findings import Findings
from folkmind_protocol import limits
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import quoted

MEMORIES_SUFFIX = "_memories.json"
_UNNAMED = "(unnamed)"


def holds_memories(document: object) -> bool:
    return isinstance(document, list) or isinstance(_member(document, "memories"), list)


class PlayedMemories:
    def __init__(self) -> None:
        self._by_agent: dict[str, dict[str | None, NewMemory]] = {}

    def by_agent(self) -> dict[str, list[NewMemory]]:
        return {agent: list(memories.values()) for agent, memories in self._by_agent.items()}

    def read(self, base_name: str, document: Any, findings: Findings) -> None:
        if not holds_memories(document):
            raise findings.error(
                "", 'has no list of "memories"; write it as {"agent": "Mara", "memories": [...]}'
            )
        entries = document if isinstance(document, list) else _member(document, "memories")
        agent = _agent(base_name, _member(document, "agent"), findings)
        held = self._by_agent.setdefault(agent, {})
        day_first = times.day_comes_first(_member(entry, "timestamp") for entry in entries)
        alike: Counter[str] = Counter()
        for number, entry in enumerate(entries, 1):
            place = f"entry {number}"
            for memory in Entry(place, findings, day_first).read(entry):
                if memory.id is None:
                    # Counted, because the same thing can happen twice in a second.
                    digest = _digest(agent, memory)
                    alike[digest] += 1
                    memory = memory.model_copy(update={"id": f"imported-{digest}-{alike[digest]}"})
                _add(held, agent, memory, place, findings)


def _add(
    held: dict[str | None, NewMemory], agent: str, memory: NewMemory, place: str, findings: Findings
) -> None:
    shared_id = memory.id or ""
    while memory.id in held and held[memory.id] != memory:
        new_id = f"{shared_id[:200]}-{_digest(agent, memory)}"
        memory = memory.model_copy(update={"id": new_id})
    if memory.id in held:
        findings.warn(place, "repeats an earlier entry exactly, and was imported once")
        return
    if memory.id != shared_id:
        findings.warn(
            place,
            f"an earlier memory has the id {quoted(shared_id)}, so this one got {memory.id!r}",
            kind="id",
        )
    held[memory.id] = memory


def _digest(agent: str, memory: NewMemory) -> str:
    """Stored in players' worlds: a change here would import their files a second time."""
    # Editors change how accents and spaces are encoded.
    texts = [unicodedata.normalize("NFKC", text) for text in (memory.content, *memory.participants)]
    identity = [agent, memory.id, memory.timestamp, texts[0], texts[1:]]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]


def _agent(base_name: str, stated: object, findings: Findings) -> str:
    named = base_name.lower().endswith(MEMORIES_SUFFIX)
    # macOS hands out file names with their accents taken apart.
    from_file = unicodedata.normalize("NFC", base_name[: -len(MEMORIES_SUFFIX)]) if named else ""
    if isinstance(stated, int | float) and not isinstance(stated, bool):
        stated = str(stated).removesuffix(".0")
    if stated is not None and (not isinstance(stated, str) or len(stated) > limits.MAX_NAME_LENGTH):
        raise findings.error(
            "",
            f"agent {quoted(stated)} is not a name; "
            f"write a text of at most {limits.MAX_NAME_LENGTH} characters",
        )
    if stated and stated.strip() and stated.strip() != from_file:
        if named and unicodedata.normalize("NFC", stated) != from_file:
            findings.warn(
                "",
                f'was imported for {quoted(stated)}, as its "agent" says, although it is named '
                f"after {quoted(from_file)}",
            )
        return stated
    if not named or not from_file.isprintable():
        raise findings.error(
            "", f'names no character; add "agent", or call the file NAME{MEMORIES_SUFFIX}'
        )
    if not from_file.strip():
        findings.warn("", f"names no character, and was imported for {_UNNAMED!r}")
        return _UNNAMED
    return from_file


def _member(document: object, name: str) -> Any:
    if not isinstance(document, dict):
        return None
    if name in document:
        return document[name]
    return next((value for key, value in document.items() if cells.plain(key) == name), None)
