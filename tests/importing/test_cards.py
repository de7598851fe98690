import json
import zlib
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmind.importing.sizes import MAX_UNPACKED_BYTES
from tests.importing.making import card, encoded, entry, picture, zipped
from tests.importing.reading import read, refusal
from tests.importing.test_files import assert_read_or_refused_by_name, json_values

FIELDS = {
    "description": "{{char}} keeps the café.\r\n<BOT> owes {{User}} money. {{user}} knows it.",
    "personality": "wary, kind",
    "scenario": "A storm keeps <USER> indoors.",
}
PERSONA = (
    "Mara keeps the café.\nMara owes the player money. The player knows it.\n"
    "Personality: wary, kind"
)
V2, V3 = card(2, **FIELDS), card(3, **FIELDS)
FORMS = {
    "1.json": card(1, **FIELDS),
    "2.json": V2,
    "3.json": V3,
    "with an older copy.json": V2 | {"name": "Old", "description": "Outdated"},
    "with nulls.json": card(2, **FIELDS, nickname=None, character_book=None, extensions=[]),
    "utf-16.json": json.dumps(V2, ensure_ascii=False).encode("utf-16"),
    "loose accents.json": normalize("NFD", json.dumps(V2, ensure_ascii=False)),
    "pasted name.json": card(2, **FIELDS, name="\xa0Mara\n"),
    "2.png": picture(chara=V2),
    "3.PNG": picture(chara=card(description="Outdated"), ccv3=V3),
    "unpadded.png": picture((b"tEXt", b"chara\0" + encoded(V2).rstrip(b"="))),
    "compressed.png": picture((b"zTXt", b"chara\0\0" + zlib.compress(encoded(V2)))),
    "international.png": picture((b"iTXt", b"chara\0\0\0en\0\0" + encoded(V2))),
    "3.charx": zipped({"card.json": json.dumps(V3), "assets/icon.png": picture()}),
}
WELL = ("The well is dry.", "well", "water")
BOOKS = {
    "version 3": {"spec": "lorebook_v3", "data": {"entries": [entry(*WELL, constant=True)]}},
    "version 2": {"entries": [entry(*WELL, constant=True)]},
    "SillyTavern": {"entries": {"0": {"key": WELL[1:], "content": WELL[0], "constant": True}}},
    "NovelAI": {"entries": [{"keys": WELL[1:], "text": WELL[0], "forceActivation": True}]},
    "Agnai": {"entries": [{"keywords": WELL[1:], "entry": WELL[0], "constant": True}]},
    "RisuAI": {
        "type": "risu",
        "data": [{"key": "well, water", "content": WELL[0], "alwaysActive": True}],
    },
}


def mara(**fields):
    imported = read({"a.json": card(3, **fields)})
    return imported.profiles["Mara"], imported.warnings


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_card_gives_the_same_character(name):
    imported = read({name: FORMS[name]})
    profile = imported.profiles["Mara"]
    assert (profile.persona, imported.warnings) == (PERSONA, [])
    assert [each.content for each in profile.memories if each.pinned] == [
        "A storm keeps the player indoors."
    ]


@pytest.mark.parametrize(
    ("text", "persona", "warns"),
    [
        ("{{char}} sings", "Mo sings", False),
        ("A{{// ask {{user}} }}B{{comment: x}}{{hidden_key:y}}", "AB", False),
        ("{{reverse:olleH}}", "Hello", False),
        (r"Likes {{random:tea\, hot,ale}}", "Likes tea, hot", True),
        ("Likes {{pick::{{user}}, a lot::ale}}", "Likes the player, a lot", True),
        ("Rolls {{roll:d6}}", "Rolls {{roll:d6}}", True),
    ],
)
def test_a_macro_is_filled_in_or_reported(text, persona, warns):
    profile, warnings = mara(description=text, nickname="Mo")
    assert (profile.persona, bool(warnings)) == (persona, warns)


def test_what_is_no_memory_is_left_out_and_reported():
    keys = ("first_mes", "mes_example", "system_prompt", "creator_notes")
    note = {"depth_prompt": {"prompt": "Unused"}}
    profile, (warning,) = mara(**dict.fromkeys(keys, "Unused"), extensions=note)
    assert "Unused" not in repr(profile)
    assert all(key in warning for key in (*keys, "depth_prompt"))


def test_a_description_too_long_for_the_persona_goes_on_in_memories():
    text = " ".join(f"Fact number {number} is true." for number in range(2000))
    profile, (warning,) = mara(description=text)
    assert 7000 < len(profile.persona) <= 8000
    assert " ".join(each.content for each in profile.memories).split() == text.split()
    assert "memories the rest" in warning


def test_a_cards_own_lorebook_becomes_its_memories():
    entries = [
        entry("@@depth 4\n{{char}} hid the key.", "key", "/k.y/i", "{{user}}", comment="Key"),
        entry("Cut", "a", enabled=False),
        entry("@@dont_activate\nCut too", "b"),
        entry("", "c"),
    ]
    profile, warnings = mara(character_book={"entries": entries})
    (lore,) = [each for each in profile.memories if each.category == "lore"]
    assert (lore.content, lore.tags) == ("Mara hid the key.", ["key", "The player"])
    assert lore.metadata == {"title": "Key"}
    assert [warning.partition(": ")[2] for warning in warnings] == [
        "its secondary keys and @@ rules were left out: any key finds it",
        "keys that are patterns, too long or too many were left out",
        "is switched off, and was left out (and 1 more like it)",
        "has no text, and was left out",
    ]


@pytest.mark.parametrize("program", BOOKS)
def test_each_programs_lorebook_becomes_the_lore_of_a_group(program):
    imported = read({"Millbrook.json": BOOKS[program]})
    (lore,) = imported.groups["Millbrook"].lore
    assert ((lore.content, *lore.tags), lore.pinned) == (WELL, True)
    assert "join_group" in imported.warnings[0]


def test_only_a_card_that_names_a_lorebook_joins_its_group():
    files = {"a.json": card(extensions={"world": "Inn"}), "b.json": card(name="Tom")}
    assert "uses the lorebook 'Inn'" in read(files).warnings[0]
    book = {"entries": [entry("{{char}} waters the ale.", "ale")]}
    group = read(files | {"Inn.json": book}).groups["Inn"]
    assert (group.members, group.lore[0].content) == (["Mara"], "Mara waters the ale.")


def test_a_picture_without_a_card_is_an_error_alone_and_a_warning_among_others():
    assert "without a character card in it; editors" in refusal({"a.png": picture()})
    (warning,) = read({"a.png": picture(), "b.json": V2}).warnings
    assert warning == "a.png: is a picture without a character card in it, and was left out"


def huge():
    return bytes(MAX_UNPACKED_BYTES + 1)


REFUSED = {
    "cut.png": (lambda: picture(chara=V2)[:-40], "is damaged or cut short"),
    "unnamed.json": (lambda: card(name=" "), 'needs a "name"'),
    "typed.json": (lambda: card(description=["a"]), "description"),
    "entry.json": (lambda: card(character_book={"entries": ["a"]}), "entry 1"),
    "long.json": (lambda: card(description="a" * 4_000_001), "4000000 characters"),
    "huge.charx": (lambda: zipped({"card.json": huge()}), "64 MiB"),
    "huge.png": (lambda: picture((b"zTXt", b"chara\0\0" + zlib.compress(huge(), 1))), "64 MiB"),
    "other.charx": (lambda: zipped({"a.txt": "a"}), "has no card.json"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_damaged_or_huge_card_is_refused_with_the_cause(name):
    make, cause = REFUSED[name]
    message = refusal({name: make()})
    assert message.startswith(name)
    assert cause in message


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.sampled_from(["name", "nickname", "scenario", "extensions", "character_book"]),
    st.sampled_from(["keys", "content", "comment", "constant"]),
    json_values,
)
def test_any_value_in_a_card_is_read_or_refused_by_name(field, of_entry, value):
    assert_read_or_refused_by_name("a.json", card(**{field: value}))
    book = {"entries": [entry(*WELL) | {of_entry: value}]}
    assert_read_or_refused_by_name("a.json", card(character_book=book))
