from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmind.search import words
from folkmind_protocol.limits import MAX_TEXT_LENGTH
from folkmind_protocol.settings import Language
from tests.search.mind import Mind


@pytest.mark.parametrize(
    ("language", "query", "content"),
    [
        ("english", "DRAGONS", "A dragon burned the mill"),
        ("english", "who steals?", "Someone stole it"),
        ("english", "wolf", "Two wolves"),
        ("english", "Wren’s", "I met Wren"),
        ("english", "wren", "It is Wren's turn"),
        ("english", "cafe", "Met at the Café"),
        ("english", "cafe\u0301", "Met at the café"),
        ("english", "Søren", "soren waved"),
        ("english", "ＳＷＯＲＤ", "A sword"),
        ("english", "iron", "Picked up iron_sword"),
        ("english", "4711", "The code is 4711."),
        ("english", "灯笼", "Wren还给我一个灯笼"),
        ("english", "wren", "Wren还给我一个灯笼"),
        ("english", "谁见过龙？", "山上住着一条龙"),
        ("english", "ドラゴン", "山でドラゴンを見た"),
        ("english", "ﾄﾞﾗｺﾞﾝ", "山でドラゴンを見た"),
        ("english", "りんご", "あかいりんごをもらった"),
        ("english", "검", "도둑이검을훔쳤다"),
        ("english", "도둑", "도둑이 검을 훔쳤다"),
        ("english", "มังกร", "ฉันเห็นมังกรบนภูเขา"),
        ("hindi", "तलवार", "चोर ने तलवार चुराई"),
        ("german", "Häuser", "Das Haus brennt"),
        ("german", "STRASSE", "Auf der Straße"),
        ("french", "epee", "Il a volé l'épée"),
        ("french", "manger", "Elles sont mangées"),
        ("french", "mangees", "Elles sont mangées"),
        ("spanish", "cancion", "Cantó dos canciones"),
        ("russian", "красный дракон", "Видел красного дракона"),
        ("turkish", "istanbul", "İstanbul'da"),
        ("arabic", "كتاب", "كِتَاب"),
        ("none", "dragon", "A Dragon"),
    ],
)
def test_a_word_is_found_in_its_other_forms(language, query, content):
    others = ["ate lunch", "吃了午饭", "ひるごはんをたべた", "점심을 먹었다", "กินข้าว", "खाना खाया"]
    assert Mind(content, *others, language=language).contents(query) == [content]


def test_the_language_decides_which_endings_are_ignored():
    assert Mind("two dragons", language="none").search("dragon") == []
    assert Mind("Видел дракона", language="english").search("дракон") == []


@pytest.mark.parametrize("language", get_args(Language))
def test_every_language_setting_works(language):
    assert Mind("Wren", "Mara", language=language).contents("wren") == ["Wren"]


@pytest.mark.parametrize("query", ["", " ", "?!", "'", "\u0301", "🐉", "the zzyzx", "我的剑"])
def test_no_match_gives_no_result(query):
    assert Mind("the dragon slept", "我的猫").search(query) == []
    assert Mind().explain(query) == []


def test_summary_participants_location_and_tags_are_searched():
    mind = Mind("nothing much")
    found = mind.add("x", summary="duel", participants=("Wren",), location="Mill", tags=("debt",))
    for query in ("duel", "wren", "mill", "debts"):
        assert mind.ids(query) == [found]
    assert mind.search("unknown conversation") == []


def test_a_query_of_stop_words_finds_memories_that_have_them_all():
    mind = Mind("To be or not to be", "It is not so", "The Who played", "the end")
    assert mind.contents("to be or not") == ["To be or not to be"]
    assert mind.contents("the who") == ["The Who played"]
    assert mind.contents("where is it") == []


@pytest.mark.parametrize("name", ["A", "I", "Q", "He", "Will", "龙"])
def test_a_name_may_be_one_letter_or_a_common_word(name):
    mind = Mind()
    theirs = mind.add("gave a ring", participants=(name,))
    mind.add("gave a ring", participants=("Wren",))
    assert mind.ids(name)[0] == theirs
    assert mind.ids(f"what did {name} give?")[0] == theirs


def test_an_article_does_not_name_a_character_called_a():
    mind = Mind()
    mind.add("waved", participants=("A",))
    assert mind.search("a dragon") == []


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Bartholemew", "Bartholomew"),
        ("bartolomeu", "Bartholomew"),
        ("aldrik", "Aldric"),
        ("Katherine's", "Catherine"),
        ("Wern", "Wren"),
        ("Jon", "John"),
        ("Marra", "Mara"),
    ],
)
def test_a_misspelt_name_matches(query, name):
    mind = Mind("Tobias sold a horse")
    in_text = mind.add(f"{name} sold a horse")
    assert mind.ids(query) == [in_text]
    mind.forget(in_text)
    assert mind.search(query) == []
    participant = mind.add("sold a horse", participants=(name.lower(),))
    assert mind.ids(query.lower()) == [participant]


def test_only_unknown_words_are_corrected_and_only_to_names():
    mind = Mind("Mara sang", "Mira sang", "Cold night", "a wagon passed")
    assert mind.contents("Mara") == ["Mara sang"]
    for query in ("gold", "Gold", "colt", "wagom"):
        assert mind.search(query) == []


@pytest.mark.parametrize(
    "filler",
    [
        " ".join(f"w{number}" for number in range(9000)),
        "a" * MAX_TEXT_LENGTH,
        "".join(chr(0x4E00 + number * 7 % 20_000) for number in range(MAX_TEXT_LENGTH)),
        "a" + "\u0301\u0316" * MAX_TEXT_LENGTH,
        "ก" + "\u0e48\u0e38" * MAX_TEXT_LENGTH,
        "1 may " * MAX_TEXT_LENGTH,
    ],
    ids=["words", "one word", "ideographs", "accents", "tone marks", "dates"],
)
def test_the_end_of_the_longest_text_is_searched(filler):
    longest = filler[: MAX_TEXT_LENGTH - 7] + " dragon"
    assert Mind(longest, "ate lunch").contents("dragon") == [longest]
    assert Mind("a dragon", "ate lunch").contents(longest) == ["a dragon"]
    assert Mind(longest, "ate lunch").explain(longest)[0]["memory"].content == longest


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(), st.text(min_size=1), st.sampled_from(get_args(Language)))
def test_any_text_can_be_added_searched_and_forgotten(content, name, language):
    mind = Mind(language=language)
    memory_id = mind.add(f"Dragon {content}", participants=(name,))
    assert mind.explain(f"{content} {name} Dragon")[0]["memory"].id == memory_id
    mind.forget(memory_id)
    assert mind.search(f"{content} {name} Dragon") == []


def test_the_word_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(words, "_CACHED_WORDS", 10)
    analyser = words.Analyser("english")
    assert len(analyser.terms(" ".join(f"w{number}" for number in range(100)))) == 100
    assert len(analyser) <= 10
