"""Tells what each file of an import is, and hands it to the reader of that kind."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from folkmind.importing.backstories import AuthoredMemories
from folkmind.importing.card_files import is_packed_card, unpack_card
from folkmind.importing.cards import is_card, read_card
from folkmind.importing.cast import Cast, Group
from folkmind.importing.findings import Findings, Unrelated
from folkmind.importing.json_text import parse_json
from folkmind.importing.lorebooks import is_lorebook
from folkmind.importing.microverse import MEMORIES_SUFFIX, PlayedMemories, holds_memories
from folkmind.importing.pairs import read_scores
from folkmind.importing.profiles import Profile
from folkmind.importing.sheet import Sheet, read_grid, read_sheet
from folkmind.importing.spellings import tidy_name
from folkmind.importing.text import decode
from folkmind.importing.workbooks import WORKBOOK_SUFFIXES, is_workbook, read_tabs
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.operations.saves import DEFAULT_PLAYER
from folkmind_protocol.validation import quoted

_SCORES_FILE = "relationships.json"
_SHEET_SUFFIXES = (".csv", ".tsv")
_SUFFIXES = (MEMORIES_SUFFIX, *_SHEET_SUFFIXES, ".txt", *WORKBOOK_SUFFIXES, ".charx", ".lorebook")
_NO_HEADER = 'has no header with the columns "agent" and "content", or "name" and "bio"'
_ADD_HEADER = "add a first line such as agent,content,importance"


@dataclass
class Imported:
    """What the files hold. Every played memory has an id, and every pair is in sorted order.

    `claims` are the authored memories that have facts, each with its file and row.
    """

    played: dict[str, list[NewMemory]] = field(default_factory=dict)
    authored: dict[str, list[NewMemory]] = field(default_factory=dict)
    claims: list[tuple[NewMemory, str]] = field(default_factory=list)
    profiles: dict[str, Profile] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)
    relationships: dict[tuple[str, str], int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def is_importable(file_name: str) -> bool:
    """Whether its name alone says that a file in a folder belongs to an import of that folder."""
    name = _base_name(file_name).lower()
    return not _is_leftover(name) and (name == _SCORES_FILE or name.endswith(_SUFFIXES))


def may_be_card(file_name: str) -> bool:
    name = _base_name(file_name).lower()
    return not _is_leftover(name) and name.endswith((".json", ".png", ".apng"))


def why_no_card(file_name: str, data: bytes) -> str:
    """Empty for a card or a lorebook. A game's folder also holds other pictures and JSON."""
    findings = Findings(file_name)
    try:
        if is_packed_card(file_name.lower(), data):
            data = unpack_card(file_name.lower(), data, findings)
        document = parse_json(_lines(data, findings), findings)
    except Unrelated as unrelated:
        return unrelated.cause
    except FolkmindError as error:
        return error.message.removeprefix(findings.at("")).lstrip(",: ").partition(";")[0]
    return "" if is_card(document) or is_lorebook(document) else "is no character card or lorebook"


def read_files(
    files: Mapping[str, bytes], known_names: Collection[str], player: str = DEFAULT_PLAYER
) -> Imported:
    """Reads all of the files, or raises `invalid_import` for the first that cannot be read."""
    reader = _Reader(player, among_others=len(files) > 1)
    findings_by_file = {file_name: Findings(file_name) for file_name in sorted(files)}
    for file_name, findings in findings_by_file.items():
        try:
            reader.read(_base_name(file_name), files[file_name], findings)
        except Unrelated as unrelated:
            if len(files) == 1:
                raise findings.error("", f"{unrelated.cause}; {unrelated.cure}") from None
            findings.warn("", f"{unrelated.cause}, and was left out")
    imported = reader.imported(known_names)
    for findings in findings_by_file.values():
        imported.warnings += findings.warnings()
    return imported


class _Reader:
    def __init__(self, player: str, *, among_others: bool) -> None:
        self._player, self._among_others = player, among_others
        self._played, self._authored, self._cast = (
            PlayedMemories(),
            AuthoredMemories(),
            Cast(player),
        )
        self._score_files: list[tuple[object, Findings]] = []

    def read(self, base_name: str, data: bytes, findings: Findings) -> None:
        name = base_name.lower()
        if _is_leftover(name) and self._among_others:
            raise Unrelated("was left behind by another program", "")
        if is_workbook(name, data):
            return self._read_workbook(data, findings)
        if is_packed_card(name, data):
            text = _lines(unpack_card(name, data, findings), findings)
            return self._read_json(base_name, parse_json(text, findings), findings)
        says_kind = name.endswith((".json", ".lorebook", *_SHEET_SUFFIXES))
        if self._among_others and not says_kind and not _is_json_or_sheet(name, data):
            raise Unrelated("is not a table of memories or characters", "")
        text = _lines(data, findings)
        if _is_json(name, text):
            return self._read_json(base_name, parse_json(text, findings), findings)
        if not text.strip():
            raise findings.error("", "is empty; save the sheet again, or remove the file")
        if sheet := read_sheet(text, findings):
            return self._add_sheet(sheet, findings)
        first_line = quoted(text.strip().partition("\n")[0])
        raise findings.error("", f"{_NO_HEADER} (it starts with {first_line}); {_ADD_HEADER}")

    def imported(self, known_names: Collection[str]) -> Imported:
        imported = Imported(played=self._played.by_agent())
        names = {*known_names, *_names_in(imported.played)}
        imported.profiles, imported.groups = self._cast.build(names)
        names.update(imported.profiles)
        imported.authored = self._authored.by_agent(names)
        imported.claims = self._authored.claims
        names |= _names_in(imported.authored)
        for document, findings in self._score_files:
            read_scores(document, names, imported.relationships, findings)
        return imported

    def _read_json(self, base_name: str, document: Any, findings: Findings) -> None:
        name = base_name.lower()
        if name.endswith(MEMORIES_SUFFIX) or (name != _SCORES_FILE and holds_memories(document)):
            self._played.read(base_name, document, findings)
        elif is_card(document):
            self._cast.add_card(read_card(document, self._player, findings))
        elif is_lorebook(document):
            stem = tidy_name(base_name.rpartition(".")[0] or base_name)
            self._cast.add_lorebook(stem, document, findings)
        elif "relationship" in name or _holds_scores(document):
            self._score_files.append((document, findings))
        else:
            raise Unrelated(
                'holds neither memories, as in {"agent": "Mara", "memories": [...]}, nor scores, '
                'as in {"Mara_Wren": 62}, nor a character card or a lorebook',
                "write it in one of these forms",
            )

    def _read_workbook(self, data: bytes, findings: Findings) -> None:
        has_table = False
        for grid, of_tab in read_tabs(data, findings):
            if sheet := read_grid(grid, of_tab):
                self._add_sheet(sheet, of_tab)
                has_table = True
            elif any(map(any, grid)):
                of_tab.warn("", f"{_NO_HEADER}, and was left out")
        if not has_table:
            raise Unrelated(_NO_HEADER, "give a sheet that is not hidden such a first row")

    def _add_sheet(self, sheet: Sheet, findings: Findings) -> None:
        if not sheet.rows:
            findings.warn("", "has no rows below its header")
        if sheet.is_cast:
            self._cast.add_sheet(sheet, findings)
        else:
            self._authored.read(sheet, findings)


def _base_name(file_name: str) -> str:
    return re.split(r"[/\\]", file_name)[-1]


def _is_leftover(name: str) -> bool:
    """What macOS and Excel leave beside a file, under almost its name."""
    return name.startswith(("._", "~$"))


def _lines(data: bytes, findings: Findings, errors: str = "strict") -> str:
    return decode(data, findings, errors).replace("\r\n", "\n").replace("\r", "\n")


def _is_json(name: str, text: str) -> bool:
    if name.endswith((".json", ".lorebook", *_SHEET_SUFFIXES)):
        return not name.endswith(_SHEET_SUFFIXES)
    return re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text) is not None


def _is_json_or_sheet(name: str, data: bytes) -> bool:
    """Tells a table, even a faulty one, from the notes and licences that folders also hold."""
    unreported = Findings("")
    try:
        text = _lines(data, unreported, errors="replace")
    except FolkmindError:
        return False
    try:
        is_json = not name.endswith(".txt") and _is_json(name, text)
        return is_json or read_sheet(text, unreported) is not None
    except FolkmindError:
        return True


def _holds_scores(document: object) -> bool:
    return isinstance(document, dict) and all(
        "_" in key and isinstance(score, int | float) for key, score in document.items()
    )


def _names_in(memories: Mapping[str, list[NewMemory]]) -> set[str]:
    lists = (memory.participants for held in memories.values() for memory in held)
    return {*memories, *(name for participants in lists for name in participants)}
