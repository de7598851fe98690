import csv
import io

import pytest

from folkmind_protocol.memories import NewMemory
from tests.importing.reading import read, refusal

ROWS = [
    ["agent", "content", "importance", "participants", "pinned"],
    ["Mara", 'Wren said "sorry"; then,\nhe left', "0.85", "Wren; Old Tom", "yes"],
    ["Old Tom", "The bridge fell", "", "", ""],
]
EXPECTED = {
    "Mara": [
        NewMemory(
            content=ROWS[1][1], importance=0.85, participants=["Wren", "Old Tom"], pinned=True
        )
    ],
    "Old Tom": [NewMemory(content="The bridge fell")],
}
MARCH_15 = 1710460800


def table(rows=ROWS, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def column(title, *cells):
    rows = [["Mara", f"memory {number}", cell] for number, cell in enumerate(cells)]
    return {"a.csv": table([["agent", "content", title], *rows])}


LAYOUTS = {
    "commas": table(),
    "semicolons": table(separator=";"),
    "tabs": table(separator="\t"),
    "bars": table(separator="|"),
    "sep line": "sep=~\r\n" + table(separator="~"),
    "old Mac": table().replace("\r\n", "\r").replace("\n", "\r"),
    "title": 'Millbrook; "act 1, draft\n\n' + table(),
    "title like a header": "Character, backstory\n,,\n" + table(),
    "titles": table(
        [[" Character", "MEMORY", "Importance (0-1)", "Participants", "Pinned?"], *ROWS[1:]]
    ),
    "column order": table([row[::-1] for row in ROWS]),
    "empty rows": table([ROWS[0], [], ROWS[1], [" "], ROWS[2], [""] * 5]),
    "empty columns": table([["", *row, ""] for row in ROWS]),
    "short row": table([*ROWS[:2], ROWS[2][:2]]),
    "repeated header": table([*ROWS[:2], ROWS[0], ROWS[2]]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_of_a_sheet_gives_the_same_memories(layout):
    imported = read({"a.csv": LAYOUTS[layout]})
    assert (imported.authored, imported.played, imported.warnings) == (EXPECTED, {}, [])


@pytest.mark.parametrize(
    ("field", "cell", "value"),
    [
        ("importance", "0,85", 0.85),
        ("importance", "57 %", 0.57),
        ("importance", "０．５５", 0.55),
        ("importance", "n/a", 0.5),
        ("secret", "X", True),
        ("secret", "WAHR", True),
        ("secret", "No", False),
        ("tags", "fire, night", ["fire", "night"]),
        ("participants", "Tom, the Elder | Wren", ["Tom, the Elder", "Wren"]),
        ("participants", "李明、小红", ["李明", "小红"]),
        ("tags", '["a;b", "c"]', ["a;b", "c"]),
        ("tags", "['a', 'b, c']", ["a", "b, c"]),
        ("id", "007", "007"),
        ("metadata", '{"quest": 3}', {"quest": 3}),
        ("timestamp", "0", 0),
        ("timestamp", "-86400", -86400),
        ("timestamp", "1,710,460,800", MARCH_15),
        ("timestamp", "2024-03-15", MARCH_15),
        ("timestamp", "2024-03-15T02:00:00+02:00", MARCH_15),
        ("timestamp", "2024/3/15 0:01", MARCH_15 + 60),
        ("timestamp", "15.03.2024", MARCH_15),
        ("timestamp", "3/15/2024 12:00:05 AM", MARCH_15 + 5),
        ("timestamp", "15-Mar-2024 1:00 pm", MARCH_15 + 13 * 3600),
        ("timestamp", "March 15, 2024", MARCH_15),
        ("timestamp", "1969-12-31", -86400),
    ],
)
def test_a_cell_is_read_as_people_type_it(field, cell, value):
    assert getattr(read(column(field, cell)).authored["Mara"][0], field) == value


@pytest.mark.parametrize(("other", "days"), [("15/03/2024", 19), ("03/15/2024", -11)])
def test_a_columns_other_dates_settle_the_order_of_day_and_month(other, days):
    memory = read(column("date", "03/04/2024", other)).authored["Mara"][0]
    assert memory.timestamp == MARCH_15 + days * 86400


@pytest.mark.parametrize(
    ("title", "cell", "cause"),
    [
        ("importance", "7", "0.7 or 70%"),
        ("importance", "NaN", "is not a number"),
        ("location", "#REF!", "formula"),
        ("pinned", "maybe", "neither yes nor no"),
        ("timestamp", "03/04/2024", "the day or the month"),
        ("timestamp", "1.234", "could be 1234 seconds"),
        ("timestamp", "2024-02-30", "is not a time"),
        ("timestamp", "3/15/24", "is not a time"),
        ("date", "45366", 'number in the "date" column'),
        ("metadata", "quest 3", "is not a JSON object"),
        ("metadata", r'{"a": "\ud83d"}', "metadata"),
        ("location", "x" * 300, "the limit is 256"),
    ],
)
def test_a_doubtful_cell_is_refused_by_file_line_and_cause(title, cell, cause):
    message = refusal(column(title, "", cell))
    assert message.startswith("a.csv, line 3: ")
    assert cause in message


@pytest.mark.parametrize(
    ("cell", "remark"),
    [("45366", "day number"), ("1.71046E+09", "rounded"), ("1710460800000", "milliseconds")],
)
def test_a_time_that_a_spreadsheet_may_have_changed_is_reported(cell, remark):
    assert remark in read(column("timestamp", cell)).warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a.csv: is empty"),
        ("Mara,The bridge fell\n", 'a.csv: has no header with the columns "agent" and "content"'),
        ("name,npc,content\n", "line 1: the columns 'name' and 'npc' could each be agent"),
        ("agent,content\nMara,Well, well\n", "line 2: 'well' lies beyond the last column"),
        ('agent,content\nMara,"a\nb"\nMara,"cut', "line 4: has a cell that does not end"),
        ('agent,content\nMara,"Run" he said\n', "line 2: has text after a closing quote"),
        ("agent,content\nMara,a\n,b\n", "line 3: agent is empty"),
        ("agent,content,tags\nMara,,fire\n", "line 2: content is empty"),
        ("agent,content\nMara,a\ncontent,agent\nb,Mara\n", "line 3: starts a second table"),
        ("agent,content,id\nMara,a,1\nMara,b,1\n", "with the id '1' at a.csv, line 2"),
        ("agent,content,tags\nMara,a,x\nMara,a,y\n", "with the same content at a.csv, line 2"),
    ],
)
def test_a_faulty_table_is_refused_by_its_line(text, cause):
    assert cause in refusal({"a.csv": text})


def test_an_unknown_column_is_kept_in_metadata_and_a_misspelling_pointed_out():
    imported = read(column("Importnace", "0.9"))
    assert imported.authored["Mara"][0].metadata == {"Importnace": "0.9"}
    assert "did you mean 'importance'?" in imported.warnings[0]


def test_headings_and_repeated_rows_are_left_out_with_a_warning():
    imported = read({"a.csv": "agent,content\nAct 1\nMara,a\nMara,a\n"})
    assert imported.authored == {"Mara": [NewMemory(content="a")]}
    assert [warning[:13] for warning in imported.warnings] == ["a.csv, line 2", "a.csv, line 4"]


def test_a_last_row_that_breaks_off_is_reported():
    assert "check that the file is complete" in read({"a.csv": table()[:-12]}).warnings[0]


def test_unquoted_dialogue_in_a_tab_separated_file_keeps_its_quotes():
    imported = read({"a.tsv": 'agent\tcontent\nMara\t"Run," he said\n'})
    assert imported.authored["Mara"][0].content == '"Run," he said'


def test_a_slip_in_a_name_does_not_make_a_second_character():
    imported = read({"a.csv": "agent,content,participants\nMARA,a,wren\nMara,b,\n"}, ["Wren"])
    assert [memory.participants for memory in imported.authored["Mara"]] == [["Wren"], []]
    assert imported.warnings == [
        "a.csv, line 2: 'MARA' was read as 'Mara'",
        "a.csv, line 2: 'wren' was read as 'Wren'",
    ]


def test_names_that_the_world_tells_apart_stay_apart():
    imported = read({"a.csv": "agent,content\nIT,a\nIt,b\n"}, ["IT", "It"])
    assert list(imported.authored) == ["IT", "It"]
