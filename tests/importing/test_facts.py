import pytest

from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.facts import Fact
from tests.importing.making import xlsx
from tests.importing.reading import read, refusal
from tests.importing.test_backstories import MARCH_15, table

HEADER = ["agent", "content", "Subject", "Attribute", "Value"]


def sheet(*rows, more=()):
    return {"a.csv": table([[*HEADER, *more], *rows])}


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("chest", "chest"),
        ("40", 40),
        ("40.0", 40),
        ("-0,5", -0.5),
        ("0.125", 0.125),
        ("1,000,000", 10**6),
        ("1\xa0000", 1000),
        ("1.234,5", 1234.5),
        ("1.5E+06", 1_500_000),
        ("40%", 0.4),
        ("TRUE", True),
        ("no", False),
        ("FALSCH", False),
        ("0", 0),
        ("007", "007"),
        ("x", "x"),
        ('"40"', "40"),
        ("“no”", "no"),
    ],
)
def test_a_value_is_read_as_spreadsheets_write_it(cell, value):
    (fact,) = read(sheet(["Mara", "I know", "Tom", "has", cell])).authored["Mara"][0].facts
    assert (fact.value, type(fact.value)) == (value, type(value))


def test_a_workbooks_numbers_and_check_boxes_are_values():
    rows = [["Mara", str(value), "Tom", "has", value] for value in (40, 1.125, True)]
    memories = read({"a.xlsx": xlsx({"A": [HEADER, *rows]})}).authored["Mara"]
    assert [repr(memory.facts[0].value) for memory in memories] == ["40", "1.125", "True"]


def test_a_fact_can_be_negated_or_due_and_a_row_can_have_none():
    rows = [
        ["Mara", "A promise", "Tom", "owes", "40", "TRUE", "2024-03-15"],
        ["Mara", "No fact", "", "", "-", "FALSE", ""],
    ]
    promise, plain = read(sheet(*rows, more=["Negated?", "Due"])).authored["Mara"]
    fact = Fact(subject="Tom", attribute="owes", value=40, negated=True, due=MARCH_15)
    assert (promise.facts, plain.facts) == ([fact], [])


def test_rows_of_one_memory_add_up_their_facts():
    first = ["Mara", "Tom hid it", "key", "place", "chest", "hid"]
    imported = read(sheet(first, ["Mara", "", "key", "owner", "Tom", "hid"], first, more=["id"]))
    (memory,) = imported.authored["Mara"]
    assert [fact.value for fact in memory.facts] == ["chest", "Tom"]
    assert imported.warnings == [
        "a.csv, line 4: repeats an earlier row exactly, and was imported once"
    ]


def test_a_sheet_of_facts_needs_no_content():
    text = "agent,subject,attribute,value\nMara,key,place,chest\nMara,Tom,place,mill\n"
    memories = read({"a.csv": text}).authored["Mara"]
    assert [memory.facts[0].subject for memory in memories] == ["key", "Tom"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["Tom", "", "40"], "attribute is empty"),
        (["Tom", "owes", ""], "value is empty"),
        (["Tom", "owes", "1,000"], "could be 1000 or a decimal"),
        (["Tom", "owes", "#N/A"], "formula"),
        (["Tom", "owes", "x" * 300], "256"),
    ],
)
def test_a_doubtful_fact_is_refused_by_its_line(row, cause):
    message = refusal(sheet(["Mara", "I know", *row]))
    assert message.startswith("a.csv, line 2: ")
    assert cause in message


@pytest.mark.parametrize("titles", [["value"], ["subject", "value", "due", "negated"], ["facts"]])
def test_without_all_three_columns_they_stay_in_metadata(titles):
    imported = read({"a.csv": table([["agent", "content", *titles], ["Mara", "Born", *titles]])})
    (memory,) = imported.authored["Mara"]
    assert (memory.facts, memory.metadata) == ([], {title: title for title in titles})
    assert len(imported.warnings) == len(titles)


FACTS = b"agent,content,subject,attribute,value\nMara,,key,place,chest\nMara,A loan,Tom,owes,40\n"


def test_a_character_believes_the_facts_of_a_sheet_and_gets_them_once(game):
    game.define_attributes({"place": {"text": "{subject} is in the {value}"}, "owes": {}})
    assert [game.import_files({"a.csv": FACTS})["memories"] for _ in range(2)] == [2, 0]
    assert game.believes("Mara", "Tom", "owes", 40)
    assert game.believes("Mara", "key", "place", "chest")
    assert {each.content for each in game.get_memories("Mara")} == {"key is in the chest", "A loan"}


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"place": {}, "owes": {}}, "a.csv, line 2: content is required"),
        ({"place": {"text": "{subject} {value}"}, "owed": {}}, "a.csv, line 3: .*'owed'"),
    ],
)
def test_a_fact_that_the_world_refuses_is_named_by_its_line(game, attributes, cause):
    game.define_attributes(attributes)
    with pytest.raises(FolkmindError, match=cause) as caught:
        game.import_files({"a.csv": FACTS})
    assert (caught.value.code, game.list_agents()) == ("invalid_import", [])


def test_a_saved_games_own_key_called_facts_stays_in_metadata():
    (memory,) = read({"A_memories.json": [{"content": "Born", "facts": []}]}).played["A"]
    assert memory.metadata == {"facts": []}
