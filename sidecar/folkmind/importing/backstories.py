"""Turns the rows of spreadsheets into authored memories.

An author can correct a sheet, so unlike a player's files, a doubtful cell is an error.
"""

import re
from collections.abc import Collection
from typing import Any

from folkmind.importing import cells, times
from folkmind.importing.findings import Findings, Unreadable
from folkmind.importing.sheet import Sheet, title_key
from folkmind.importing.spellings import usual_spellings
from folkmind_protocol.errors import ErrorCode
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import quoted, validate
from folkmind_protocol.values import Message, Name

_TEXTS = {"agent", "id", "content", "summary", "category", "location", "source"}
_NOTHING = {"-", "–", "—", "n/a"}
_FORMULA_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|SPILL!|ERROR!)|Err:\d{3}")
# Spreadsheets count days from 1900: these are the years 1990 to 2050.
_DAY_NUMBERS = range(32_874, 55_154)


class _Owner(Message):
    agent: Name


class AuthoredMemories:
    def __init__(self) -> None:
        self._rows: list[tuple[str, NewMemory, str, Findings]] = []

    def read(self, sheet: Sheet, findings: Findings) -> None:
        if not sheet.rows:
            findings.warn("", "has no rows below its header")
        reader = _RowReader(sheet, findings)
        checked: set[str] = set()
        for place, row in sheet.rows:
            if fields := reader.fields(place, row):
                subject = findings.at(place)
                agent = fields.pop("agent")
                if agent not in checked:
                    validate(_Owner, {"agent": agent}, subject, ErrorCode.INVALID_IMPORT)
                    checked.add(agent)
                memory = validate(NewMemory, fields, subject, ErrorCode.INVALID_IMPORT)
                self._rows.append((agent, memory, place, findings))

    def by_agent(self, known_names: Collection[str]) -> dict[str, list[NewMemory]]:
        typed = (name for agent, memory, *_ in self._rows for name in (agent, *memory.participants))
        usual = usual_spellings(typed, known_names)
        respelt = {name for name in usual if usual[name] != name}
        authored: dict[str, list[NewMemory]] = {}
        seen: dict[tuple[str, str | None, str], tuple[NewMemory, str]] = {}
        for agent, memory, place, findings in self._rows:
            for name in (agent, *memory.participants):
                if name in respelt:
                    findings.warn(place, f"{quoted(name)} was read as {quoted(usual[name])}")
            agent = usual[agent]
            if not respelt.isdisjoint(memory.participants):
                participants = list(dict.fromkeys(usual[name] for name in memory.participants))
                memory = memory.model_copy(update={"participants": participants})
            # Without an id, an authored memory is known by its content.
            identity = (agent, memory.id, "" if memory.id else memory.content)
            if identity not in seen:
                seen[identity] = memory, findings.at(place)
                authored.setdefault(agent, []).append(memory)
            elif seen[identity][0] == memory:
                findings.warn(place, "repeats an earlier row exactly, and was imported once")
            else:
                shared = f"the id {quoted(memory.id)}" if memory.id else "the same content"
                raise findings.error(
                    place,
                    f"{quoted(agent)} has another memory with {shared} at {seen[identity][1]}; "
                    "give each its own id, or delete one",
                )
        return authored


class _RowReader:
    def __init__(self, sheet: Sheet, findings: Findings) -> None:
        self._sheet = sheet
        self._findings = findings
        self._extras = {
            title or f"column {column + 1}": column
            for column, title in enumerate(sheet.titles)
            if column not in sheet.columns.values()
        }
        # Most columns repeat a few values, which are read once.
        self._read_before: dict[tuple[str, str], object] = {}
        self._day_first: bool | None = None
        self._dates_only = False
        if (column := sheet.columns.get("timestamp")) is not None:
            self._day_first = times.day_comes_first(row[column] for _, row in sheet.rows)
            self._dates_only = title_key(sheet.titles[column]) == "date"

    def fields(self, place: str, row: list[str]) -> dict[str, Any] | None:
        """None for a row that is only a heading or a remark."""
        columns = self._sheet.columns
        if not row[columns["content"]]:
            filled = [cell for cell in row if cell]
            if len(filled) > 1:
                raise self._findings.error(place, "content is empty; fill it in, or delete the row")
            message = f"{quoted(filled[0])} stands alone, without content, and was left out"
            self._findings.warn(place, message, kind="alone")
            return None
        if not row[columns["agent"]]:
            raise self._findings.error(
                place, "agent is empty; name the character in every row, also in merged cells"
            )
        fields: dict[str, Any] = {}
        for name, column in columns.items():
            if not (cell := row[column]):
                continue
            if (name, cell) not in self._read_before:
                try:
                    self._read_before[name, cell] = self._value(name, cell, place)
                except Unreadable as cause:
                    raise self._findings.error(place, f"{name} {quoted(cell)} {cause}") from None
            if (value := self._read_before[name, cell]) is not None:
                fields[name] = value
        if extras := {title: row[column] for title, column in self._extras.items() if row[column]}:
            own = fields.get("metadata", {})
            if clashes := sorted(own.keys() & extras.keys()):
                raise self._findings.error(
                    place, f"{quoted(clashes[0])} is a column and a key of metadata; rename one"
                )
            fields["metadata"] = own | extras
        return fields

    def _value(self, name: str, cell: str, place: str) -> object:
        if _FORMULA_ERROR.fullmatch(cell):
            raise Unreadable("is a formula's error; correct the formula, or empty the cell")
        if name not in ("agent", "content") and cell.lower() in _NOTHING:
            self._findings.warn(place, f"{name} {quoted(cell)} was read as an empty cell")
            return None
        if name in _TEXTS:
            return cell.replace("\xa0", " ")
        match name:
            case "importance" | "confidence":
                fraction = cells.read_fraction(cell)
                if not 0 <= fraction <= 1:
                    raise Unreadable("is outside 0 to 1; write 7 out of 10 as 0.7 or 70%")
                return fraction
            case "timestamp":
                return self._timestamp(cell, place)
            case "participants" | "tags":
                return cells.read_list(cell.replace("\xa0", " "))
            case "metadata":
                return cells.read_map(cell)
        return cells.read_flag(cell)

    def _timestamp(self, cell: str, place: str) -> float:
        time = times.read_time(cell, self._day_first)
        if times.is_date(cell):
            return time
        if self._dates_only:
            raise Unreadable(
                'is a number in the "date" column; write a date such as 2024-01-31, or call the '
                'column "timestamp" if it holds seconds'
            )
        remark = ""
        if finer := times.from_finer_unit(time):
            time, remark = finer[0], f"was read as {finer[1]}"
        elif _DAY_NUMBERS.start <= time < _DAY_NUMBERS.stop:
            remark = "was read as seconds; if it is a spreadsheet's day number, format it as a date"
        elif "e" in cell.lower():
            remark = "may have been rounded by the spreadsheet; format the column as a number"
        if remark:
            self._findings.warn(place, f"timestamp {quoted(cell)} {remark}", kind=remark)
        return time
