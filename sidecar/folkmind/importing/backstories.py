"""Turns the rows of spreadsheets into authored memories.

An author can correct a sheet, so unlike a player's files, a doubtful cell is an error.
"""

from collections.abc import Collection
from typing import Any

from folkmind.importing import cells, times
from folkmind.importing.facts import FACT_COLUMNS, OPTIONAL_FACT_COLUMNS, read_value
from folkmind.importing.findings import Findings, Unreadable
from folkmind.importing.sheet import Sheet, title_key
from folkmind.importing.spellings import usual_spellings
from folkmind_protocol.errors import ErrorCode
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import quoted, validate
from folkmind_protocol.values import Message, Name

_TEXTS = {"agent", "id", "content", "summary", "category", "location", "source"}
_TEXTS |= {"subject", "attribute"}
_OF_A_FACT = (*FACT_COLUMNS, *OPTIONAL_FACT_COLUMNS)
# Spreadsheets count days from 1900: these are the years 1990 to 2050.
_DAY_NUMBERS = range(32_874, 55_154)


class _Owner(Message):
    agent: Name


class AuthoredMemories:
    def __init__(self) -> None:
        self._rows: list[tuple[str, NewMemory, str, Findings]] = []
        self.claims: list[tuple[NewMemory, str]] = []

    def read(self, sheet: Sheet, findings: Findings) -> None:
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
        seen: dict[tuple[str, str | None, str], tuple[NewMemory, str]] = {}
        for agent, memory, place, findings in self._rows:
            for name in (agent, *memory.participants):
                if name in respelt:
                    findings.warn(place, f"{quoted(name)} was read as {quoted(usual[name])}")
            agent = usual[agent]
            if not respelt.isdisjoint(memory.participants):
                participants = list(dict.fromkeys(usual[name] for name in memory.participants))
                memory = memory.model_copy(update={"participants": participants})
            # Without an id, an authored memory is known by its content, or else by its facts.
            identity = (agent, memory.id, "" if memory.id else memory.content or repr(memory.facts))
            if identity not in seen:
                seen[identity] = memory, findings.at(place)
            elif joined := _with_further_fact(seen[identity][0], memory, findings.at(place)):
                seen[identity] = joined, seen[identity][1]
            elif _is_repeat(seen[identity][0], memory):
                findings.warn(place, "repeats an earlier row exactly, and was imported once")
            else:
                shared = f"the id {quoted(memory.id)}" if memory.id else "the same content"
                raise findings.error(
                    place,
                    f"{quoted(agent)} has another memory with {shared} at {seen[identity][1]}; "
                    "give each its own id, or delete one",
                )
        authored: dict[str, list[NewMemory]] = {}
        for (agent, *_), (memory, _) in seen.items():
            authored.setdefault(agent, []).append(memory)
        self.claims = [each for each in seen.values() if each[0].facts]
        return authored


def _with_further_fact(first: NewMemory, later: NewMemory, subject: str) -> NewMemory | None:
    """A row holds one fact. A later row of the same memory may leave its other cells empty."""
    given = later.model_fields_set - {"facts"}
    agrees = all(getattr(first, name) == getattr(later, name) for name in given)
    if not (agrees and later.facts) or later.facts[0] in first.facts:
        return None
    fields = first.model_dump(exclude_unset=True) | {"facts": first.facts + later.facts}
    return validate(NewMemory, fields, subject, ErrorCode.INVALID_IMPORT)


def _is_repeat(first: NewMemory, later: NewMemory) -> bool:
    same_fact = later.facts and later.facts[0] in first.facts
    return later == (first.model_copy(update={"facts": later.facts}) if same_fact else first)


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
        dated = [sheet.columns[name] for name in ("timestamp", "due") if name in sheet.columns]
        self._day_first = times.day_comes_first(row[at] for _, row in sheet.rows for at in dated)
        column = sheet.columns.get("timestamp")
        self._dates_only = column is not None and title_key(sheet.titles[column]) == "date"

    def fields(self, place: str, row: list[str]) -> dict[str, Any] | None:
        """None for a row that is only a heading or a remark."""
        columns = self._sheet.columns
        says = [row[columns[name]] for name in ("content", *FACT_COLUMNS) if name in columns]
        filled = [cell for cell in row if cell]
        if not any(says) or (len(filled) == 1 and not ("content" in columns and says[0])):
            if len(filled) > 1:
                empty = "content" if "content" in columns else "the fact"
                raise self._findings.error(
                    place, f"{empty} is empty; fill it in, or delete the row"
                )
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
        fact = {name: fields.pop(name) for name in _OF_A_FACT if name in fields}
        # A column of check boxes says FALSE in every row.
        if fact and fact != {"negated": False}:
            fields["facts"] = [self._complete(fact, place)]
        if extras := {title: row[column] for title, column in self._extras.items() if row[column]}:
            own = fields.get("metadata", {})
            if clashes := sorted(own.keys() & extras.keys()):
                raise self._findings.error(
                    place, f"{quoted(clashes[0])} is a column and a key of metadata; rename one"
                )
            fields["metadata"] = own | extras
        return fields

    def _complete(self, fact: dict[str, Any], place: str) -> dict[str, Any]:
        if missing := [name for name in FACT_COLUMNS if name not in fact]:
            cure = "a fact needs a subject, an attribute and a value"
            raise self._findings.error(place, f"{missing[0]} is empty; {cure}")
        return fact

    def _value(self, name: str, cell: str, place: str) -> object:
        if cells.is_formula_error(cell):
            raise Unreadable(cells.FORMULA_ERROR)
        if name not in ("agent", "content") and cell.lower() in cells.NOTHING:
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
            case "timestamp" | "due":
                return self._time(name, cell, place)
            case "value":
                return read_value(cell, from_workbook=self._sheet.from_workbook)
            case "participants" | "tags":
                return cells.read_list(cell.replace("\xa0", " "))
            case "metadata":
                return cells.read_map(cell)
        return cells.read_flag(cell)

    def _time(self, name: str, cell: str, place: str) -> float:
        time = times.read_time(cell, self._day_first)
        if times.is_date(cell):
            return time
        if self._dates_only and name == "timestamp":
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
            self._findings.warn(place, f"{name} {quoted(cell)} {remark}", kind=remark)
        return time
