import json

import pytest

from folkmind_protocol import limits
from folkmind_protocol.memories import NewMemory
from tests.importing.reading import read, refusal

FILE = "Mara_memories.json"
ENTRY = {
    "id": "1710460800.25_77",
    "timestamp": 1710460800,
    "category": "event",
    "participants": ["Mara", "Wren"],
    "content": "Wren returned my lantern.\n灯笼",
    "summary": "Lantern back",
    "importance": 0.85,
    "location": "mill",
    "tags": ["favour"],
}


def saved(*entries):
    return {FILE: {"agent": "Mara", "memories": entries, "saved_at": 1710460900.5}}


def test_an_entry_is_read_field_for_field():
    imported = read(saved(ENTRY))
    assert imported.played == {"Mara": [NewMemory(**ENTRY)]}
    assert (imported.authored, imported.relationships, imported.warnings) == ({}, {}, [])


@pytest.mark.parametrize(
    "change",
    [
        {"timestamp": 1710460800.9},
        {"timestamp": "1710460800"},
        {"timestamp": "2024-03-15"},
        {"timestamp": "2024-03-15T01:00:00+01:00"},
        {"importance": "0.85"},
        {"importance": "85%"},
        {"participants": "Mara, Wren", "tags": "favour"},
        {"pinned": "no", "source": None},
    ],
)
def test_other_spellings_of_a_value_give_the_same_memory(change):
    assert read(saved(ENTRY | change)) == read(saved(ENTRY))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([ENTRY]),
        json.dumps({"Memories": [{key.title(): value for key, value in ENTRY.items()}]}),
        json.dumps([ENTRY], indent=1).replace("\n", "\r\n"),
        f'// Mara, "act 1\n[{json.dumps(ENTRY)},\n]',
        json.dumps([ENTRY]) + "\0" * 40,
    ],
)
def test_other_layouts_of_a_file_give_the_same_memory(text):
    assert read({FILE: text}) == read(saved(ENTRY))


def test_what_godot_writes_beyond_json_is_read():
    entries = (
        r'{"content": "a\vb, ] // nan \\v' + '\x1b", "importance": 1e99999}',
        '{"content": "old engine", "importance": nan, "odds": -inf}',
    )
    first, second = read({FILE: f"[{','.join(entries)}]"}).played["Mara"]
    assert (first.content, first.importance) == ("a\vb, ] // nan \\v\x1b", 1)
    assert (second.importance, second.metadata) == (0.5, {"odds": "-inf"})


def test_extra_keys_are_kept_in_metadata():
    entry = {"content": "x", "mood": {"joy": 1}, "metadata": {"quest": 3}}
    assert read(saved(entry)).played["Mara"][0].metadata == {"mood": {"joy": 1}, "quest": 3}


def test_an_extra_key_does_not_replace_one_of_metadata():
    entry = {"content": "x", "quest": 1, "metadata": {"quest": 3}}
    assert read(saved(entry)).played["Mara"][0].metadata == {"quest": 1, "metadata": {"quest": 3}}


@pytest.mark.parametrize(
    ("field", "given", "mended"),
    [
        ("importance", 7, 1.0),
        ("importance", -0.5, 0.0),
        ("timestamp", 1710460800123, 1710460800),
        ("timestamp", 2**62, None),
        ("participants", ["", "Wren"], ["Wren"]),
        ("location", "x" * 300, "x" * 256),
    ],
)
def test_a_value_out_of_bounds_is_mended_and_its_original_kept(field, given, mended):
    imported = read(saved(ENTRY | {field: given}))
    (memory,) = imported.played["Mara"]
    assert getattr(memory, field) == mended
    assert memory.metadata == {"before_import": {field: given}}
    assert imported.warnings[0].startswith(f"{FILE}, entry 1: {field} ")


def test_an_entry_without_content_is_kept_if_it_holds_anything_else():
    blank = {"content": "", "summary": "", "participants": [], "location": "unknown"}
    imported = read(saved(blank | {"summary": "Lantern"}, blank | {"tags": ["fire"]}, blank, None))
    assert [memory.content for memory in imported.played["Mara"]] == ["Lantern", "(no text)"]
    assert len(imported.warnings) == 3
    assert imported.warnings[2].endswith("was left out (and 1 more like it)")


def test_an_overlong_text_goes_on_in_further_memories():
    size = limits.MAX_TEXT_LENGTH
    content, summary = "a" * size * 3 + "end", "s" * size + "more"
    memories = read(saved(ENTRY | {"content": content, "summary": summary})).played["Mara"]
    assert "".join(memory.content for memory in memories) == content + "more"
    assert (memories[0].id, memories[0].summary) == (ENTRY["id"], "s" * size)


def test_characters_that_cannot_be_stored_are_removed_with_a_warning():
    imported = read(saved({"content": "a\0b\ud83d 🌉"}))
    assert imported.played["Mara"][0].content == "ab 🌉"
    assert "NUL" in imported.warnings[0]


def test_derived_ids_never_change_and_tell_equal_entries_apart():
    entry = {"content": "Ate lunch", "timestamp": 5}
    ids = [memory.id for memory in read(saved(entry, entry)).played["Mara"]]
    assert ids == ["imported-268f5cf443703593-1", "imported-268f5cf443703593-2"]
    later = read(saved({"content": "Woke up"}, entry, entry)).played["Mara"]
    assert [memory.id for memory in later[1:]] == ids


def test_a_derived_id_survives_an_editors_way_with_accents_and_spaces():
    first, second = (read(saved(text)).played["Mara"][0] for text in ("a é", "a\xa0e\u0301"))
    assert first.id == second.id


def test_two_characters_share_an_id():
    imported = read(saved(ENTRY) | {"Wren_memories.json": [ENTRY]})
    assert imported.played["Mara"] == imported.played["Wren"] == [NewMemory(**ENTRY)]
    assert imported.warnings == []


def test_an_id_used_twice_loses_no_memory_and_doubles_none():
    other = ENTRY | {"content": "The bridge fell"}
    imported = read(saved(ENTRY, other, ENTRY, other))
    first, second = imported.played["Mara"]
    assert (first.id, second.content) == (ENTRY["id"], "The bridge fell")
    assert second.id != first.id
    assert second.id in imported.warnings[0]


@pytest.mark.parametrize("agent", ["a/b", "MARA"])
def test_the_agent_key_outranks_the_file_name(agent):
    imported = read({FILE: {"agent": agent, "memories": [ENTRY]}})
    assert list(imported.played) == [agent]
    assert "named after 'Mara'" in imported.warnings[0]


def test_stray_spaces_around_the_agent_are_dropped():
    assert read({FILE: {"agent": " Mara ", "memories": [ENTRY]}}) == read(saved(ENTRY))


def test_a_name_from_a_file_name_has_its_accents_joined():
    assert list(read({"saves\\Rene\u0301_memories.JSON": [ENTRY]}).played) == ["René"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (ENTRY | {"importance": "high"}, "importance 'high' is not a number"),
        (ENTRY | {"timestamp": "03/04/2024"}, "could start with the day or the month"),
        (ENTRY | {"content": ["a"]}, "content ['a'] is not text"),
        ({"contents": "x"}, """has no "content" (is it 'contents'?)"""),
        (7, "7 is not a memory"),
    ],
)
def test_an_unreadable_entry_is_refused_by_file_number_and_cause(entry, cause):
    message = refusal(saved(ENTRY, entry))
    assert message.startswith(f"{FILE}, entry 2: ")
    assert cause in message


def test_a_file_cut_at_any_byte_is_called_cut_short():
    data = json.dumps(saved(ENTRY, ENTRY | {"pinned": True})[FILE], ensure_ascii=False).encode()
    data = data.replace(b"Wren r", rb"\u0057ren r")
    for length in range(1, len(data)):
        assert "cut short" in refusal({FILE: data[:length]}), data[:length]
    assert f"{FILE}, entry 2 (line 1" in refusal({FILE: data[: data.rindex(b"mill")]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('{"agent": "Mara"}', 'has no list of "memories"'),
        ('[{"content": "a" "id": "b"}]', "entry 1 (line 1, column 18): is not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["empty", "no list", "no comma", "deep"],
)
def test_a_file_that_is_not_memories_is_refused(text, cause):
    assert cause in refusal({FILE: text})
