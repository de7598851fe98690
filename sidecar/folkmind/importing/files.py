"""Reads a set of files into memories and relationship scores."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from folkmind.importing.backstories import AuthoredMemories
from folkmind.importing.findings import Findings
from folkmind.importing.json_text import parse_json
from folkmind.importing.microverse import MEMORIES_SUFFIX, PlayedMemories, holds_memories
from folkmind.importing.pairs import read_scores
from folkmind.importing.sheet import read_sheet
from folkmind.importing.text import decode
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import quoted

_SCORES_FILE = "relationships.json"
_SHEET_SUFFIXES = (".csv", ".tsv", ".txt")


@dataclass
class Imported:
    """What the files hold. Every played memory has an id, and every pair is in sorted order."""

    played: dict[str, list[NewMemory]] = field(default_factory=dict)
    authored: dict[str, list[NewMemory]] = field(default_factory=dict)
    relationships: dict[tuple[str, str], int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def is_importable(file_name: str) -> bool:
    """Whether a file that lies in a folder belongs to an import of that folder."""
    name = _base_name(file_name).lower()
    # What macOS and Excel leave beside a file, under almost its name.
    if name.startswith(("._", "~$")):
        return False
    return name == _SCORES_FILE or name.endswith((MEMORIES_SUFFIX, *_SHEET_SUFFIXES))


def read_files(files: Mapping[str, bytes], known_names: Collection[str]) -> Imported:
    """Reads all of the files, or raises `invalid_import` for the first that cannot be read."""
    played, authored = PlayedMemories(), AuthoredMemories()
    score_files: list[tuple[object, Findings]] = []
    findings_by_file = {file_name: Findings(file_name) for file_name in sorted(files)}
    for file_name, findings in findings_by_file.items():
        base_name = _base_name(file_name)
        name = base_name.lower()
        if name.endswith(".txt") and len(files) > 1 and not _is_sheet(files[file_name]):
            findings.warn("", "is not a table with agent and content columns, and was left out")
            continue
        text = _lines(files[file_name], findings)
        if not _is_json(name, text):
            _read_backstories(text, authored, findings)
            continue
        document = parse_json(text, findings)
        if name.endswith(MEMORIES_SUFFIX) or (name != _SCORES_FILE and holds_memories(document)):
            played.read(base_name, document, findings)
        elif "relationship" in name or _holds_scores(document):
            score_files.append((document, findings))
        else:
            raise findings.error(
                "",
                'holds neither memories, as in {"agent": "Mara", "memories": [...]}, nor scores, '
                'as in {"Mara_Wren": 62}; write it in one of these forms',
            )

    imported = Imported(played=played.by_agent())
    names = {*known_names, *_names_in(imported.played)}
    imported.authored = authored.by_agent(names)
    names |= _names_in(imported.authored)
    for document, findings in score_files:
        read_scores(document, names, imported.relationships, findings)
    for findings in findings_by_file.values():
        imported.warnings += findings.warnings()
    return imported


def _base_name(file_name: str) -> str:
    return re.split(r"[/\\]", file_name)[-1]


def _lines(data: bytes, findings: Findings, errors: str = "strict") -> str:
    return decode(data, findings, errors).replace("\r\n", "\n").replace("\r", "\n")


def _is_json(name: str, text: str) -> bool:
    if name.endswith((".json", ".csv", ".tsv")):
        return name.endswith(".json")
    return re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text) is not None


def _is_sheet(data: bytes) -> bool:
    """Tells a table, even a faulty one, from the notes and licences that folders also hold."""
    unreported = Findings("")
    try:
        text = _lines(data, unreported, errors="replace")
    except FolkmindError:
        return False
    try:
        return read_sheet(text, unreported) is not None
    except FolkmindError:
        return True


def _read_backstories(text: str, authored: AuthoredMemories, findings: Findings) -> None:
    if not text.strip():
        raise findings.error("", "is empty; save the sheet again, or remove the file")
    sheet = read_sheet(text, findings)
    if sheet is None:
        first_line = text.strip().partition("\n")[0]
        raise findings.error(
            "",
            f'has no header with the columns "agent" and "content" (it starts with '
            f"{quoted(first_line)}); add a first line such as agent,content,importance",
        )
    authored.read(sheet, findings)


def _holds_scores(document: object) -> bool:
    return isinstance(document, dict) and all(
        "_" in key and isinstance(score, int | float) for key, score in document.items()
    )


def _names_in(memories: Mapping[str, list[NewMemory]]) -> set[str]:
    lists = (memory.participants for held in memories.values() for memory in held)
    return {*memories, *(name for participants in lists for name in participants)}
