"""However an index came to hold its memories, it scores as scikit-learn and a new index do."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from folkmind.memory.ranking import DAY
from folkmind.search import bulk
from tests.search.mind import Mind


def test_word_scores_agree_with_scikit_learn_after_adds_edits_and_forgets():
    chance = random.Random(1)
    words = [f"w{number}" for number in range(60)]

    def text():
        frequencies = [1 / rank for rank in range(1, len(words) + 1)]
        return " ".join(chance.choices(words, frequencies, k=chance.randint(1, 25)))

    mind = Mind()
    for _ in range(12):
        for _ in range(20):
            mind.add(text())
        mind.index.catch_up(15)
        for memory in chance.sample(list(mind.table), 6):
            mind.edit(memory.id, content=text())
        for memory in chance.sample(list(mind.table), 6):
            mind.forget(memory.id)

        oracle = TfidfVectorizer(sublinear_tf=True, norm=None)
        matrix = oracle.fit_transform(memory.content for memory in mind.table)
        query = text()
        products = (matrix @ oracle.transform([query]).T).toarray().ravel()
        expected = {
            memory.id: product / math.sqrt(1 + length / 20)
            for memory, product, length in zip(mind.table, products, matrix.getnnz(1), strict=True)
            if product
        }
        found = {each["memory"].id: each["parts"]["words"] for each in mind.explain(query, 1000)}
        assert expected
        assert found == pytest.approx(expected)


WORDS = ["dragon", "dragons", "key?", "the", "Wren", "Wran", "Mara:", "灯笼", "mill", "ago"]
QUERIES = [
    "when dragon key",
    "A",
    "Wrin mill",
    "the",
    "Mara 灯 yesterday",
    "wren dragon today key mill",
]
contents = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
FIELDS = {
    "timestamp": st.sampled_from([0, 500, 1000, DAY]),
    "category": st.sampled_from(["conversation", "event"]),
    "participants": st.sampled_from([(), ("Wren",), ("Mara", "Wren Mill"), ("A",)]),
    "importance": st.sampled_from([0.1, 0.9]),
    "tags": st.sampled_from([(), ("key",)]),
    "active": st.booleans(),
}
adds = st.tuples(st.just("add"), contents, st.fixed_dictionaries({}, optional=FIELDS))
changes = st.fixed_dictionaries({}, optional={"content": contents, **FIELDS})
steps = st.one_of(
    adds,
    st.tuples(st.just("edit"), st.integers(0, 50), changes),
    st.tuples(st.just("forget"), st.integers(0, 50), st.none()),
    st.tuples(st.just("catch up"), st.integers(0, 3), st.none()),
    st.tuples(st.just("search"), st.sampled_from(QUERIES), st.none()),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(adds, min_size=4, max_size=10), st.lists(steps, min_size=4, max_size=25))
def test_an_index_with_a_history_scores_exactly_as_a_new_one(start, history):
    mind = Mind(now=DAY)
    for step, subject, fields in [*start, ("search", "key", None), *history]:
        ids = [memory.id for memory in mind.table]
        if step == "add":
            mind.add(subject, **fields)
        elif step == "catch up":
            mind.index.catch_up(subject)
        elif step == "search":
            mind.search(subject)
        elif ids and step == "edit":
            mind.edit(ids[subject % len(ids)], **fields)
        elif ids:
            mind.forget(ids[subject % len(ids)])
    fresh = mind.reloaded()
    for query in QUERIES:
        everything = mind.explain(query, 100)
        assert everything == fresh.explain(query, 100)
        assert mind.explain(query, 2) == everything[:2]


def test_the_index_hears_of_a_batch_of_edits_after_the_table_has_them_all():
    mind = Mind(*(f"Wren: is key {number} here?" for number in range(8)))
    mind.search("key")
    edits = [(2, None), (4, mind.table.rows[4]._replace(timestamp=DAY)), (3, None), (7, None)]
    before = list(mind.table.rows)
    for row, new in edits:
        mind.table.replace(row, new)
    for row, new in edits:
        mind.index.replaced(row, before[row], new)
    assert mind.explain("key 1 4 6", 10) == mind.reloaded().explain("key 1 4 6", 10)


texts = st.lists(st.sampled_from([*WORDS, "[b]", "[/b]", "é", "’s"]) | st.text(max_size=4)).map(
    "".join
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(texts, st.fixed_dictionaries({}, optional=FIELDS)), min_size=1, max_size=8),
    st.sampled_from(["english", "french"]),
)
def test_indexing_in_bulk_gives_what_indexing_one_by_one_does(memories, language):
    mind = Mind(now=DAY, language=language)
    for content, fields in [*memories, ("key " * 70, {}), ("", {})] * 12:
        mind.add(content, **fields)
        mind.index.catch_up(1)
    at_once = mind.reloaded()
    at_once.index.catch_up(20)
    for query in [*QUERIES, *(content for content, _ in memories)]:
        assert at_once.explain(query, 200) == mind.explain(query, 200)


def test_the_bulk_counter_starts_afresh_when_it_knows_too_many_words(monkeypatch):
    monkeypatch.setattr(bulk, "_CACHED_WORDS", 10)
    mind = Mind(*(f"w{number} dragon" for number in range(60)))
    mind.index.catch_up(30)
    assert [mind.contents(word) for word in ("w3", "w45")] == [["w3 dragon"], ["w45 dragon"]]
    assert len(bulk.bulk_counter("english")) <= 10


def test_catching_up_works_through_the_backlog_in_slices():
    mind = Mind(*["dragon"] * 10)
    mind.index.catch_up(4)
    assert mind.index.backlog == 6
    assert len(mind.search("dragon", 100)) == 10
    assert mind.index.backlog == 0
