import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmind.importing.profiles import passages_of
from tests.importing.reading import read, refusal
from tests.importing.test_backstories import table

HEADER = ["bio_url", "bio", "name", "voice_model", "race"]


def cast(*rows, header=HEADER):
    return {"cast.csv": table([header, *rows])}


def test_a_row_becomes_a_persona_and_other_columns_are_reported():
    imported = read(cast(["/wiki/Mara", "She keeps the inn.\nShe is 40.", "Mara", "Alto", "Elf"]))
    assert imported.profiles["Mara"].persona == "race: Elf\nShe keeps the inn.\nShe is 40."
    assert imported.warnings == ["cast.csv: these columns were left out: 'bio_url', 'voice_model'"]


def test_a_biography_of_many_pages_is_kept_whole_in_short_passages():
    bio = " ".join(f"In year {year} she moved house." for year in range(6000))
    profile = read(cast(["Mara", bio], header=["Name", "Biography"])).profiles["Mara"]
    assert bio.startswith(profile.persona.replace("\n", " "))
    assert 400 < len(profile.persona) <= 900
    assert " ".join(memory.content for memory in profile.memories) == bio
    assert all(len(each.content) <= 500 and each.content[-1] == "." for each in profile.memories)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from(["桥", "。", "word ", ". ", "\n", "x" * 300, '!" ']), max_size=300))
def test_passages_lose_nothing_and_stay_short_in_any_script(pieces):
    passages = [memory.content for memory in passages_of("".join(pieces))]
    assert "".join("".join(passages).split()) == "".join("".join(pieces).split())
    assert all(len(passage) <= 500 for passage in passages)


def test_each_row_that_is_left_out_is_named():
    rows = [["", "Two\nlines"], ["Mara", "First"], ["", "b"], ["MARA", "Second"], ["Tom", ""]]
    imported = read(cast(*rows, header=["name", "bio"]))
    assert {name: each.persona for name, each in imported.profiles.items()} == {"Mara": "First"}
    assert imported.warnings == [
        "cast.csv, line 2: has no name, and was left out (also line 5 (row 4))",
        "cast.csv, line 7 (row 6): has no text beside its name, and was left out",
        "cast.csv, line 6 (row 5): was left out, as 'Mara' is already described at cast.csv, "
        "line 4 (row 3)",
    ]


def test_a_row_of_totals_is_no_character_but_one_without_a_biography_is():
    rows = [["Tom", "", "Elf", "40"], ["Total", "", "", "40"]]
    imported = read(cast(*rows, header=["name", "bio", "race", "age"]))
    assert [each.persona for each in imported.profiles.values()] == ["race: Elf; age: 40"]
    assert [warning[:16] for warning in imported.warnings] == [
        "cast.csv, line 2",
        "cast.csv, line 3",
    ]


def test_a_short_personality_reaches_the_persona_before_a_long_biography():
    files = cast(["Mara", "She moved. " * 200, "wary"], header=["npc", "bio", "Personality"])
    assert read(files).profiles["Mara"].persona.startswith("Personality: wary\nShe moved.")


def test_a_sheet_of_memories_keeps_its_bio_column_in_metadata():
    imported = read(cast(["Mara", "Born", "Tall"], header=["name", "text", "bio"]))
    assert (imported.profiles, imported.authored["Mara"][0].metadata) == ({}, {"bio": "Tall"})


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        (["name", "description"], ["Sword", "Sharp"], '"name" and "bio"'),
        (["name", "bio"], ["Mara", "#REF!"], "line 2: 'bio' '#REF!' is a formula's error"),
        (["name", "bio"], ["x" * 300, "Tall"], "at most 256"),
    ],
)
def test_a_doubtful_cast_sheet_is_refused(header, row, cause):
    assert cause in refusal(cast(row, header=header))
