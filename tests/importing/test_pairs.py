import json
import re

import pytest

from tests.importing.reading import read, refusal

FILE = "relationships.json"


@pytest.mark.parametrize(
    ("key", "known", "pair"),
    [
        ("Mara_Wren", [], ("Mara", "Wren")),
        ("Wren_Mara", [], ("Mara", "Wren")),
        ("Mara_town_witch", ["Mara", "town_witch"], ("Mara", "town_witch")),
        ("town_witch_Mara", ["Mara", "town_witch"], ("Mara", "town_witch")),
        # Both splits are of known names, but "guard" sorts after "captain_zed".
        (
            "guard_captain_zed",
            ["guard", "captain_zed", "guard_captain", "zed"],
            ("guard_captain", "zed"),
        ),
    ],
)
def test_a_key_is_split_by_known_names_and_their_order(key, known, pair):
    imported = read({FILE: {key: 62.0}}, known)
    assert (imported.relationships, imported.warnings) == ({pair: 62}, [])


def test_names_come_from_the_other_files_too():
    files = {
        FILE: {"a_b_c": 70},
        "x_memories.json": [{"content": "x", "participants": ["a_b"]}],
        "z.csv": "agent,content\nc,x\n",
    }
    imported = read(files)
    assert (imported.relationships, imported.warnings) == ({("a_b", "c"): 70}, [])


def test_a_split_with_an_unknown_name_is_reported():
    imported = read({FILE: {"Mara_town_witch": 52}}, ["Mara"])
    assert imported.relationships == {("Mara", "town_witch"): 52}
    assert "was read as 'Mara' with 'town_witch'" in imported.warnings[0]


@pytest.mark.parametrize("known", [[], ["a", "b_c", "a_b", "c"]])
def test_an_ambiguous_key_is_left_out_and_each_offered_cure_works(known):
    imported = read({FILE: {"a_b_c": 70, "Mara_Wren": 40}}, known)
    assert imported.relationships == {("Mara", "Wren"): 40}
    cures = re.findall(r'"\w+": \{.*?\}', imported.warnings[0])
    cured = [read({FILE: json.loads(f"{{{cure}}}")}, known).relationships for cure in cures]
    assert cured == [{("a", "b_c"): 70}, {("a_b", "c"): 70}]


@pytest.mark.parametrize("scores", [{"Mara": 9}, {"_Mara": 9}, {"Mara_Mara": 9}, {"A_B": None}])
def test_a_key_without_a_pair_or_a_score_is_left_out_with_a_warning(scores):
    imported = read({FILE: scores})
    assert imported.relationships == {}
    assert "left out" in imported.warnings[0]


@pytest.mark.parametrize(
    ("given", "score", "warnings"), [("62", 62, 0), (62.5, 63, 1), (140, 100, 1), (-3, 0, 1)]
)
def test_a_score_becomes_a_whole_number_within_bounds(given, score, warnings):
    imported = read({FILE: {"A_B": given}})
    assert (imported.relationships, len(imported.warnings)) == ({("A", "B"): score}, warnings)


def test_of_two_scores_for_a_pair_the_sorted_key_wins():
    imported = read({FILE: {"B_A": 10, "A_B": 90}})
    assert imported.relationships == {("A", "B"): 90}
    assert "10 was left out" in imported.warnings[0]


def test_an_unreadable_score_is_refused_by_its_key():
    assert refusal({FILE: {"A_B": "good"}}).startswith(f"{FILE}, key 'A_B': score 'good' is not")
