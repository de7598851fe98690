"""Finds the table in a spreadsheet's text: its separator, its header and its rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from folkmind.importing.cells import MEMORY_FIELDS, plain
from folkmind.importing.facts import FACT_COLUMNS, OPTIONAL_FACT_COLUMNS
from folkmind.importing.findings import Findings
from folkmind_protocol import limits
from folkmind_protocol.validation import quoted, suggestion

FIELDS = ("agent", *MEMORY_FIELDS)
_OTHER_TITLES = {
    "agent": ("character", "npc", "name", "agent name", "character name", "npc name"),
    "content": ("memory", "text", "backstory"),
    "timestamp": ("time", "date"),
    "participants": ("participant",),
    "tags": ("tag",),
    **{field: (f"fact {field}",) for field in (*FACT_COLUMNS, *OPTIONAL_FACT_COLUMNS)},
}
# Of a cast sheet, which has a row for each character. The first that it has is the main text.
BIOGRAPHY_TITLES = ("bio", "biography", "description", "background", "persona", "personality")
_SEPARATORS = ",;\t|，"
_LINES_SEARCHED = 100
_QUOTING = 'put the whole cell in double quotes, and write a quote inside it as ""'

Row = tuple[str, list[str]]


@dataclass(frozen=True)
class Sheet:
    """Each row has its place and a cell for each title. `columns` says where the fields are."""

    titles: list[str]
    columns: dict[str, int]
    rows: list[Row]
    from_workbook: bool = False

    @property
    def is_cast(self) -> bool:
        return len(self.columns) == 1


def read_sheet(text: str, findings: Findings) -> Sheet | None:
    """None if no line is the header of a table of memories or of characters."""
    lines = unicodedata.normalize("NFC", text).split("\n")
    declared = re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)
    separators = (declared[1].strip('" ') if declared else "") + _SEPARATORS
    top = lines[:_LINES_SEARCHED]
    header = _header(top, lambda at: [(each, _titles(top[at], each)) for each in separators])
    if header is None:
        return None
    number, separator, titles = header
    columns = _columns(titles, f"line {number}", findings)
    rows = _split(lines[number:], number + 1, separator, findings)
    return Sheet(titles, columns, list(_fit(rows, titles, lines[-1], findings)))


def read_grid(grid: list[list[str]], findings: Findings) -> Sheet | None:
    """The same for a workbook's sheet, whose rows are equally long."""
    grid = [[_trimmed(unicodedata.normalize("NFC", cell)) for cell in row] for row in grid]
    header = _header(["".join(row) for row in grid[:_LINES_SEARCHED]], lambda at: [("", grid[at])])
    if header is None:
        return None
    number, _, titles = header
    columns = _columns(titles, f"row {number}", findings)
    rows = [(f"row {at}", row) for at, row in enumerate(grid[number:], number + 1)]
    return Sheet(titles, columns, list(_fit(rows, titles, "", findings)), from_workbook=True)


def _header(
    lines: list[str], readings: Callable[[int], list[tuple[str, list[str]]]]
) -> tuple[int, str, list[str]] | None:
    """Its line's number, its separator and its titles. `readings` are the ways to split a line."""
    named = [
        (at + 1, separator, titles)
        for at in range(len(lines))
        for separator, titles in readings(at)
        if _columns_for("agent", titles)
    ]
    headers = [each for each in named if _lists_memories(each[2])] or [
        each for each in named if _lists_characters(each[2])
    ]
    if not headers:
        return None
    header = headers[0]
    for later in headers[1:]:
        # A title such as "Character, backstory" can pass for the header that follows it.
        between = "".join(lines[header[0] : later[0] - 1])
        if later[0] > header[0] and not re.search(r"\w", between):
            header = later
    return header


def title_key(title: str) -> str:
    """A title without its letter case and remarks: "Importance (0-1)" is "importance"."""
    return re.sub(r"[\W_]+", " ", re.split(r"[(\[]", plain(title), maxsplit=1)[0]).strip()


def _titles(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    titles = [_trimmed(cell) for cell in cells]
    while titles and not titles[-1]:
        titles.pop()
    return titles


def _lists_memories(titles: list[str]) -> bool:
    return bool(_columns_for("content", titles)) or _lists_facts(titles)


def _lists_facts(titles: list[str]) -> bool:
    return all(_columns_for(field, titles) for field in FACT_COLUMNS)


def _lists_characters(titles: list[str]) -> bool:
    keys = {title_key(title) for title in titles}
    # Tables of items and quests have a name and a description too.
    doubtful = {"description"} if "name" in keys else set()
    return bool(keys.intersection(BIOGRAPHY_TITLES) - doubtful)


def _columns_for(field: str, titles: list[str]) -> list[int]:
    """The columns whose titles come closest to the field's name."""
    others = _OTHER_TITLES.get(field, ())
    return (
        [column for column, title in enumerate(titles) if plain(title) == field]
        or [column for column, title in enumerate(titles) if title_key(title) == field]
        or [column for column, title in enumerate(titles) if title_key(title) in others]
    )


def _columns(titles: list[str], place: str, findings: Findings) -> dict[str, int]:
    columns = {}
    is_cast = not _lists_memories(titles)
    fields = (*FIELDS, *FACT_COLUMNS, *OPTIONAL_FACT_COLUMNS) if _lists_facts(titles) else FIELDS
    for field in ("agent",) if is_cast else fields:
        found = _columns_for(field, titles)
        if len(found) > 1:
            rivals = " and ".join(quoted(titles[column]) for column in found)
            raise findings.error(
                place, f"the columns {rivals} could each be {field}; give that title to only one"
            )
        if found:
            columns[field] = found[0]
    if is_cast:
        return columns
    unused = [field for field in fields if field not in columns]
    for column, title in enumerate(titles):
        if title and column not in columns.values():
            if titles.index(title) < column:
                raise findings.error(place, f"two columns are called {quoted(title)}; rename one")
            hint = suggestion(title_key(title), unused)
            findings.warn(place, f"{quoted(title)} is not a field{hint}, and is kept in metadata")
    missing = [field for field in FACT_COLUMNS if not _columns_for(field, titles)]
    if len(missing) == 1 and missing != ["attribute"]:
        findings.warn(place, f"holds no facts, since it has no column {quoted(missing[0])}")
    return columns


def _split(
    lines: list[str], first_line: int, separator: str, findings: Findings, quoting: bool = True
) -> list[Row]:
    csv.field_size_limit(limits.MAX_BULK_BYTES)  # A biography may be longer than the default.
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
    )
    rows = []
    line = first_line
    try:
        for row, cells in enumerate(reader, first_line):
            # A spreadsheet counts a cell of several lines as one row.
            place = f"line {line}" if row == line else f"line {line} (row {row})"
            rows.append((place, [_trimmed(cell) for cell in cells]))
            line = first_line + reader.line_num
    except csv.Error as error:
        stray_quote = "expected after" in str(error)
        if stray_quote and separator == "\t":
            # Some programs never quote tab-separated cells, so a line of dialogue starts with one.
            findings.warn(f"line {line}", "has quotes inside a cell, so all quotes were kept")
            return _split(lines, first_line, separator, findings, quoting=False)
        if stray_quote:
            cause = f"has text after a closing quote, or a quote that is not closed; {_QUOTING}"
        else:
            cause = f"has a cell that does not end: the file is cut short, or else {_QUOTING}"
        raise findings.error(f"line {line}", cause) from None
    return rows


def _fit(rows: list[Row], titles: list[str], last_line: str, findings: Findings) -> Iterator[Row]:
    width = len(titles)
    header = [title.lower() for title in titles]
    if last_line.strip() and rows and len(rows[-1][1]) < width:
        findings.warn(rows[-1][0], "ends before the last column; check that the file is complete")
    for place, cells in rows:
        if surplus := [cell for cell in cells[width:] if cell]:
            raise findings.error(
                place,
                f"{quoted(surplus[0])} lies beyond the last column; give its column a title, or "
                "put double quotes around a cell that contains the separator",
            )
        cells = cells[:width] + [""] * (width - len(cells))
        lowered = [cell.lower() for cell in cells]
        # Sheets that were pasted together repeat their header.
        if not any(cells) or lowered == header:
            continue
        if "agent" in lowered and "content" in lowered:
            raise findings.error(place, "starts a second table; put each table in its own file")
        yield place, cells


def _trimmed(cell: str) -> str:
    return cell.strip().strip("\0\ufeff\u200b").strip()
