"""Reads the cells of an Excel or LibreOffice workbook as the text that a CSV file would hold."""

import re
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from typing import TYPE_CHECKING
from xml.parsers import expat
from zipfile import ZipFile

from folkmind.importing import sizes
from folkmind.importing.findings import Findings
from folkmind_protocol.errors import FolkmindError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
_SAVE_AGAIN = "save it as .xlsx or .ods without a password"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# The library reads a formula's error as an empty cell. Marked as text, it can be reported.
_EXCEL_ERROR = re.compile(rb"""(?<=\st=["'])e(?=["'][^<>]*><)""")
_CALC_ERROR = re.compile(rb' office:string-value=""')
_CELL_NAME = re.compile(r"([A-Z]{1,3})(\d+)", re.IGNORECASE)


def is_workbook(name: str, data: bytes) -> bool:
    """Also one that was only renamed to .csv."""
    is_zip = data.startswith(b"PK\3\4")
    return name.endswith(WORKBOOK_SUFFIXES) or (
        is_zip and (b"xl/workbook.xml" in data or b"opendocument.spreadsheet" in data[:200])
    )


def read_tabs(data: bytes, findings: Findings) -> Iterator[tuple[list[list[str]], Findings]]:
    """The rows of each sheet that is shown, with findings that name the sheet."""
    import python_calamine as calamine  # Here, since most imports hold no workbook.

    if data.startswith(_OLE_SIGNATURE):
        raise findings.error("", f"has a password, or the old format .xls; {_SAVE_AGAIN}")
    try:
        measured = _measured(data, findings)
        # The library cannot read the merged cells of an .ods file, and raises if asked to.
        is_xlsx = "content.xml" not in ZipFile(measured).namelist()
        measured.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(measured)
        for tab in workbook.sheets_metadata:
            of_tab = findings.of_sheet(tab.name)
            if tab.visible != calamine.SheetVisibleEnum.Visible:
                of_tab.warn("", "is hidden, and was left out")
            elif tab.typ != calamine.SheetTypeEnum.WorkSheet:
                of_tab.warn("", "holds no cells, and was left out")
            else:
                cells = workbook.get_sheet_by_name(tab.name, load_merged_cells=is_xlsx)
                yield _rows(cells, with_merges=is_xlsx), of_tab
    except (calamine.CalamineError, expat.ExpatError, ValueError, LookupError) as error:
        raise sizes.damaged(findings, error) from None


def _rows(tab: "CalamineSheet", *, with_merges: bool) -> list[list[str]]:
    rows = [[_text(cell) for cell in row] for row in tab.to_python(skip_empty_area=False)]
    # A name that is merged down over several rows stands for each of them.
    for (top, left), (bottom, _) in tab.merged_cell_ranges if with_merges else ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(row):
                row[left] = rows[top][left]
    return rows


def _text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15g}"  # As many digits as a spreadsheet shows.
        case timedelta():
            return _text(cell.total_seconds())
    return re.sub(r"\r\n?", "\n", str(cell))


def _measured(data: bytes, findings: Findings) -> BytesIO:
    """The workbook without its pictures, once its cells are known to fit in memory."""
    parts = sizes.unzipped(
        data, lambda name: name.lower().endswith((".xml", ".rels", "mimetype")), findings
    )
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise findings.error("", f"has a password; {_SAVE_AGAIN}")
    # Parsing so many takes seconds.
    if sum(part.count(b"</v>") for part in parts.values()) > sizes.MAX_CELLS:
        raise _too_many_cells(findings)
    extent, packed = _Extent(findings), BytesIO()
    with ZipFile(packed, "w") as archive:
        for name in sorted(parts, key=lambda name: "sharedstrings" not in name.lower()):
            if name.lower().endswith(".xml") and parts[name]:
                extent.measure(parts[name])
            archive.writestr(name, _CALC_ERROR.sub(b"", _EXCEL_ERROR.sub(b"str", parts[name])))
    packed.seek(0)
    return packed


def _too_many_cells(findings: Findings, detail: str = "") -> FolkmindError:
    cure = "delete stray cells, or split it up"
    return findings.error("", f"spreads over more than {sizes.MAX_CELLS} cells{detail}; {cure}")


class _Extent:
    """Counts what the library will allocate: it ends the process if memory runs out.

    It fills the whole rectangle up to a sheet's farthest cell, and copies a text into every cell
    that shares or repeats it.
    """

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._shared_lengths: list[int] = []
        self._characters = self._cells = 0
        self._height = self._width = self._row = self._column = 0
        self._row_repeats = self._copies = 1
        self._tag, self._is_shared = "", False

    def measure(self, xml: bytes) -> None:
        self._row, self._copies, self._is_shared = 0, 1, False
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = self._text
        parser.Parse(xml, True)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._tag = name.rpartition(":")[2]
        match self._tag:
            case "sheetData" | "table":
                self._cells += self._height * self._width
                self._height = self._width = self._row = 0
            case "si":
                self._shared_lengths.append(0)
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "c":
                self._column += 1
                self._is_shared = attributes.get("t") == "s"
                if cell := _CELL_NAME.fullmatch(attributes.get("r", "")):
                    letters = enumerate(reversed(cell[1].upper()))
                    self._column = sum((ord(each) - 64) * 26**at for at, each in letters)
                    self._row = int(cell[2])
            case "v" | "is":
                self._filled()
            case "table-row":
                self._row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
                self._row, self._column = self._row + self._row_repeats, 0
            case "table-cell" | "covered-table-cell":
                repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
                self._column += repeats
                self._copies = 1
                if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                    self._copies = repeats * self._row_repeats
                    self._filled()
                    self._count(len(attributes.get("office:string-value", "")))
            case "s":
                self._count(abs(int(attributes.get("text:c", 1))))

    def _text(self, text: str) -> None:
        if self._tag == "v" and self._is_shared and text.strip():
            self._count(self._shared_lengths[int(text)])
        elif self._tag == "t" and self._shared_lengths and not self._row:
            self._shared_lengths[-1] += len(text)
        else:
            self._count(len(text))

    def _filled(self) -> None:
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._cells + self._height * self._width > sizes.MAX_CELLS:
            reach = f" (a sheet reaches row {self._height} and column {self._width})"
            raise _too_many_cells(self._findings, reach)

    def _count(self, characters: int) -> None:
        self._characters += characters * self._copies
        if self._characters > sizes.MAX_UNPACKED_BYTES:
            raise sizes.too_large(self._findings)
