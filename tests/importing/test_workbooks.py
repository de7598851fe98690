from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmind.importing.sizes import MAX_UNPACKED_BYTES
from tests.importing.making import Xml, ods, xlsx, zipped
from tests.importing.reading import read, refusal
from tests.importing.test_files import assert_read_or_refused_by_name

HEADER = ["agent", "content"]
ROWS = [
    ["Millbrook, act 1"],
    [],
    ["", "Character", "Memory", "Importance", "Secret", "Date", "id"],
    ["", "Mara", 'Wren said "sorry" & left,\nat night', 0.1 + 0.7, True, date(2024, 3, 15), 7],
    ["", "李明", "桥塌了", "", False, "", "007"],
]
AS_CSV = (
    "agent,content,importance,secret,date,id\n"
    'Mara,"Wren said ""sorry"" & left,\nat night",0.8,yes,2024-03-15,7\n李明,桥塌了,,no,,007\n'
)
formats = pytest.mark.parametrize(("name", "make"), [("a.xlsx", xlsx), ("a.ods", ods)])


@formats
def test_a_workbook_gives_the_same_memories_as_its_csv_file(name, make):
    assert read({name: make({"Act 1": ROWS})}) == read({"a.csv": AS_CSV})


def test_a_workbook_that_was_renamed_is_still_read():
    assert read({"a.csv": xlsx({"Act 1": ROWS})}) == read({"a.csv": AS_CSV})


@formats
def test_every_sheet_is_read_or_reported(name, make):
    tabs = {
        "Act 1": [HEADER, ["Mara", "Born"]],
        "Items": [["name", "description"], ["Sword", "Sharp"]],
        "Cast": [["name", "bio"], ["Tom", "A miller."]],
    }
    imported = read({name: make(tabs)})
    assert (list(imported.authored), list(imported.profiles)) == (["Mara"], ["Tom"])
    (warning,) = imported.warnings
    assert warning.startswith(f"{name}, sheet 'Items': has no header")


def test_a_charts_numbers_are_not_taken_for_cells():
    with ZipFile(book := BytesIO(xlsx({"Act 1": ROWS})), "a") as archive:
        archive.writestr("xl/charts/chart1.xml", "<c:pt><c:v>99.5</c:v></c:pt>")
    assert read({"a.xlsx": book.getvalue()}) == read({"a.csv": AS_CSV})


def test_a_hidden_sheet_is_left_out_with_a_warning():
    tabs = {"New": [HEADER, ["Mara", "Born"]], "Old": [HEADER, ["Tom", "Cut"]]}
    imported = read({"a.xlsx": xlsx(tabs, hidden=["Old"])})
    assert list(imported.authored) == ["Mara"]
    assert imported.warnings == ["a.xlsx, sheet 'Old': is hidden, and was left out"]


def test_a_name_that_is_merged_down_stands_for_each_row():
    book = xlsx({"A": [HEADER, ["Mara", "Born"], ["", "Left"]]}, merged="A2:A3")
    assert [each.content for each in read({"a.xlsx": book}).authored["Mara"]] == ["Born", "Left"]


@formats
def test_a_formulas_error_is_refused_by_sheet_and_row(name, make):
    book = make({"Act 1": [[], [*HEADER, "importance"], ["Mara", "Born", "#DIV/0!"]]})
    assert refusal({name: book}).startswith(
        f"{name}, sheet 'Act 1', row 3: importance '#DIV/0!' is a formula's error"
    )


@formats
def test_a_workbook_without_a_table_is_an_error_alone_and_a_warning_among_others(name, make):
    files = {name: make({"Budget": [["art", 100]]})}
    assert "has no header" in refusal(files)
    assert read(files | {"b.csv": AS_CSV}).warnings[0].endswith("and was left out")


def repeated(text, rows, columns=1):
    return Xml(
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'table:number-columns-repeated="{columns}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
    )


REFUSED = {
    "cut short": (lambda: xlsx({"A": ROWS})[:-40], "is damaged or cut short"),
    "empty": (lambda: b"", "is damaged or cut short"),
    "another archive": (lambda: zipped({"word/document.xml": "<a/>"}), "is damaged"),
    "password": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "has a password"),
    "password in LibreOffice": (
        lambda: zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}),
        "has a password",
    ),
    "unpacked": (lambda: zipped({"a.xml": bytes(MAX_UNPACKED_BYTES + 1)}), "64 MiB"),
    "stray cell": (
        lambda: xlsx({"A": [HEADER, [Xml('<c r="CA1000000"><v>1</v></c>')]]}),
        "reaches row 1000000 and column 79",
    ),
    "full": (lambda: xlsx({"A": [[Xml("<c><v>1</v></c>" * 1001)]] * 2000}), "2000000 cells;"),
    "repeated cell": (lambda: ods({"A": [repeated("x", 10**6, 90)]}), "2000000 cells"),
    "repeated text": (lambda: ods({"A": [repeated("x" * 1000, 10**6)]}), "64 MiB"),
    "shared text": (lambda: xlsx({"A": [["x" * 2**20]] * 100}), "64 MiB"),
    "spaces": (lambda: ods({"A": [repeated('<text:s text:c="2000000000"/>', 1)]}), "64 MiB"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_damaged_or_huge_workbook_is_refused_with_the_cause(case):
    make, cause = REFUSED[case]
    assert cause in refusal({"a.xlsx": make()})


@formats
@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.integers(0, 1500), st.integers(0, 3), st.binary(max_size=3))
def test_a_workbook_with_any_damage_is_read_or_refused_by_name(name, make, start, length, damage):
    data = make({"A": ROWS})
    assert_read_or_refused_by_name(name, data[:start] + damage + data[start + length :])
