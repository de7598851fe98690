"""Reads a set of files into memories and relationship scores."""

import csv
import io
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from folkmind.importing.text import decode_text
from folkmind_protocol.errors import ErrorCode
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import validate


@dataclass
class Imported:
    played: dict[str, list[NewMemory]] = field(default_factory=dict)
    authored: dict[str, list[NewMemory]] = field(default_factory=dict)
    relationships: dict[tuple[str, str], int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def is_importable(file_name: str) -> bool:
    return file_name.lower().endswith(("_memories.json", "relationships.json", ".csv"))


def read_files(files: Mapping[str, bytes], known_names: Collection[str]) -> Imported:
    imported = Imported()
    scores: dict[str, float] = {}
    for name in sorted(files):
        text = decode_text(name, files[name])
        if name.lower().endswith(".csv"):
            for row in csv.DictReader(io.StringIO(text, newline="")):
                memories = imported.authored.setdefault(row.pop("agent"), [])
                memories.append(validate(NewMemory, row, name, ErrorCode.INVALID_IMPORT))
        elif "memories" in (document := json.loads(text)):
            imported.played[document["agent"]] = [
                validate(NewMemory, entry, name, ErrorCode.INVALID_IMPORT)
                for entry in document["memories"]
            ]
        else:
            scores |= document
    names = {*known_names, *imported.played}
    for key, score in scores.items():
        splits = [(key[:at], key[at + 1 :]) for at, mark in enumerate(key) if mark == "_"]
        pairs = [pair for pair in splits if names.issuperset(pair)]
        if len(pairs) == 1:
            imported.relationships[min(pairs[0]), max(pairs[0])] = round(score)
        else:
            imported.warnings.append(f"{key!r} does not name one pair of characters")
    return imported
