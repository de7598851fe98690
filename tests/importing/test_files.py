import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmind.importing.files import is_importable
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.memories import NewMemory
from tests.importing.reading import as_bytes, read, refusal

FOLDER = {
    "Mara_memories.json": [{"content": "Ate lunch", "timestamp": "2024-03-15", "tags": ["é"]}],
    "relationships.json": {"Mara_Wren": 62.0, "a_b_c": 1},
    "act 1.csv": 'agent,content,importance,date\nMara,"Born, here",50%,3/15/2024\n',
    "act 2.txt": "agent\tcontent\nMara\tLeft home\n",
}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.mark.parametrize("name", [*FOLDER, "saves/李明_Memories.JSON", "A.TSV"])
def test_a_folders_memories_scores_and_sheets_are_importable(name):
    assert is_importable(name)


@pytest.mark.parametrize("name", ["settings.json", "a.csv.import", "saves/._a.csv", "~$a.csv"])
def test_a_folders_other_files_are_not(name):
    assert not is_importable(name)


def test_the_order_of_files_does_not_matter():
    imported = read(FOLDER)
    assert [memory.content for memory in imported.authored["Mara"]] == ["Born, here", "Left home"]
    assert read(dict(reversed(FOLDER.items()))) == imported


@pytest.mark.parametrize("notes", [b"Backstories for act 1.", b"", b"\x81\xff notes", b"\0\1\2\3"])
def test_notes_in_a_folder_are_passed_over_with_a_warning(notes):
    imported = read(FOLDER | {"README.txt": notes})
    assert imported.authored == read(FOLDER).authored
    assert imported.warnings[0].startswith("README.txt: is not a table")


@pytest.mark.parametrize("row", [b"Mara\ta\tb", "Mara\t桥塌了".encode()[:-1]])
def test_a_faulty_table_in_a_text_file_is_not_taken_for_notes(row):
    assert refusal(FOLDER | {"b.txt": b"agent\tcontent\n" + row}).startswith("b.txt, line 2")


def test_a_renamed_file_is_known_by_what_it_holds():
    imported = read({"mara.bak": {"agent": "Mara", "memories": ["Hi"]}, "old.json": {"A_B": 3}})
    assert (list(imported.played), imported.relationships) == (["Mara"], {("A", "B"): 3})
    assert "holds neither memories" in refusal({"settings.json": {"volume": 3}})


def test_a_file_name_cannot_steer_the_terminal():
    assert "\x1b" not in refusal({"\x1b[2J.csv": ""})


texts = st.text(max_size=5) | st.sampled_from(["", " ", "x" * 300])
typed_entries = st.fixed_dictionaries(
    dict.fromkeys(["id", "category", "content", "summary", "location"], texts)
    | dict.fromkeys(["participants", "tags"], st.lists(texts, max_size=3))
    | {"timestamp": st.integers(-(2**63), 2**63 - 1), "importance": st.floats()}
)


@seeded
@given(st.lists(typed_entries, max_size=4))
def test_nothing_that_the_microverse_style_code_can_save_blocks_an_import(entries):
    memories = read({"Mara_memories.json": entries}).played["Mara"]
    assert len({memory.id for memory in memories} - {None}) == len(memories)
    written = {entry["content"].replace("\0", "") for entry in entries}
    assert {text for text in written if text.strip()} <= {memory.content for memory in memories}


def assert_read_or_refused_by_name(name, body):
    try:
        imported = read({name: body})
    except FolkmindError as error:
        assert (error.code, error.message[: len(name)]) == ("invalid_import", name)
    else:
        for memories in (imported.played | imported.authored).values():
            assert [NewMemory(**memory.model_dump()) for memory in memories] == memories


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)


@seeded
@given(st.sampled_from([*NewMemory.model_fields, "extra"]), json_values)
def test_any_value_of_a_field_is_read_or_refused_by_name(field, value):
    assert_read_or_refused_by_name("Mara_memories.json", [{"content": "x", field: value}])


@seeded
@given(st.sampled_from(list(FOLDER)), st.integers(0, 110), st.integers(0, 3), st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused_by_name(name, start, length, damage):
    data = as_bytes(FOLDER[name])
    assert_read_or_refused_by_name(name, data[:start] + damage + data[start + length :])
