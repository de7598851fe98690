"""Searching by meaning, with the real model."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.recall_unanswerable import measure
from folkmind.search.meaning import Meaning, Vectors, compact, embedded_text, from_text, to_text
from folkmind.workers.embedder import Embedder, ModelUnavailableError
from tests.search.mind import MODEL, Mind

THEFT = "the thief stole my sword"
VILLAGE = ["ate lunch", "took a walk by the river", THEFT, "it rained all night", "fed the hens"]


def meaning_of(query, mind, embedder):
    vectors = Vectors()
    for row, memory in enumerate(mind.table.rows):
        if memory:
            stored = to_text(compact(embedder.embed([embedded_text(memory)])[0]))
            vectors.put(row, from_text(stored))
    return Meaning(vectors, compact(embedder.embed([query])[0]))


def test_a_memory_is_found_by_its_meaning(embedder):
    mind, query = Mind(*VILLAGE), "who took my blade?"
    assert THEFT not in mind.contents(query)
    meaning = meaning_of(query, mind, embedder)
    assert mind.contents(query, meaning=meaning)[0] == THEFT
    for explanation in mind.explain(query, meaning=meaning):
        parts, factors = explanation["parts"], explanation["factors"]
        assert explanation["score"] == pytest.approx(
            sum(parts.values()) * math.prod(factors.values())
        )
        assert sum(explanation["terms"].values()) == pytest.approx(parts["words"])


@pytest.mark.parametrize(
    ("character", "answered", "found"), [("village", 9, 21), ("harbour", 8, 25)]
)
def test_most_questions_about_what_never_happened_get_nothing(embedder, character, answered, found):
    counts = measure(character, lambda text, _: compact(embedder.embed([text])[0]))
    assert counts.answered <= answered
    assert counts.found >= found


def test_a_name_alone_answers_only_a_question_about_that_name(embedder):
    mind = Mind(*VILLAGE, "Tom mended the roof")
    for query, expected in {
        "Did Tom join the navy?": [],
        "Tell me about Tom": ["Tom mended the roof"],
        "What did Tom repair?": ["Tom mended the roof"],
    }.items():
        assert mind.contents(query, meaning=meaning_of(query, mind, embedder)) == expected


def test_a_weight_of_zero_leaves_meaning_out(embedder):
    mind, query = Mind(*VILLAGE, semantic_weight=0), "who took my blade?"
    assert mind.explain(query, meaning=meaning_of(query, mind, embedder)) == mind.explain(query)


@pytest.mark.parametrize("query", ["xqzzy fnord", "asdfghjkl", "quantum chromodynamics", "", "?"])
def test_nonsense_finds_nothing(embedder, query):
    mind = Mind(*VILLAGE)
    assert mind.search(query, meaning=meaning_of(query, mind, embedder)) == []


@pytest.mark.parametrize("weight", [0.4, 1])
def test_a_memory_without_a_vector_is_found_by_its_words(embedder, weight):
    mind = Mind(*VILLAGE, semantic_weight=weight)
    meaning = meaning_of("dragon", mind, embedder)
    mind.add("saw a dragon")
    assert mind.contents("dragon", meaning=meaning)[0] == "saw a dragon"
    assert mind.contents("dragon", meaning=Meaning(Vectors(), meaning.query)) == ["saw a dragon"]


def test_dropped_vectors_leave_no_trace(embedder):
    mind, query = Mind(*VILLAGE, "lost my dagger"), "who took my blade?"
    meaning = meaning_of(query, mind, embedder)
    mind.edit("m2", content="picked apples")
    meaning.vectors.drop(2)
    assert 2 not in meaning.vectors
    assert "m2" not in mind.ids(query, meaning=meaning)
    mind.forget("m2")
    fresh = mind.reloaded()
    expected = fresh.explain(query, meaning=meaning_of(query, fresh, embedder))
    assert expected
    assert mind.explain(query, meaning=meaning) == expected


@pytest.mark.parametrize(
    ("content", "query", "unrelated"),
    [
        ("小偷偷走了我的剑", "谁拿了剑？", "量子力学"),
        ("どろぼうがかたなをぬすんだ", "かたな", "りょうしりきがく"),
        ("도둑이 검을 훔쳤다", "도둑", "양자 역학"),
        ("Вор украл мой меч", "меч", "квантовая механика"),
    ],
)
def test_an_english_model_leaves_other_scripts_to_the_words(embedder, content, query, unrelated):
    mind = Mind(content, "ate lunch")
    assert mind.explain(query, meaning=meaning_of(query, mind, embedder)) == mind.explain(query)
    assert mind.contents(query) == [content]
    assert mind.search(unrelated, meaning=meaning_of(unrelated, mind, embedder)) == []


def test_vectors_are_unit_and_independent_of_their_batch(embedder):
    together = embedder.embed([THEFT, "dragon " * 5000, "ate lunch"])
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(together[0], embedder.embed([THEFT])[0])
    assert embedder.embed([]).shape == (0, together.shape[1])


def test_a_vector_of_another_size_is_refused():
    vectors = Vectors()
    vectors.put(0, np.ones(4, np.int8))
    with pytest.raises(ValueError, match="3 dimensions"):
        vectors.put(1, np.ones(3, np.int8))


def test_identity_follows_the_files_and_not_their_place(embedder, folder):
    assert Embedder(str(folder)).identity == embedder.identity
    with (folder / "tokenizer.json").open("a") as file:
        file.write("\n")
    assert Embedder(str(folder)).identity != embedder.identity


def declaring(folder, file, **declared):
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_text(json.dumps(declared))
    return Embedder(str(folder))


def test_pooling_is_read_in_its_old_and_its_new_form(embedder, folder):
    file = "1_Pooling/config.json"
    old = declaring(folder, file, pooling_mode_cls_token=True, pooling_mode_mean_tokens=False)
    new = declaring(folder, file, pooling_mode="cls")
    assert old.identity == new.identity != embedder.identity
    assert np.array_equal(old.embed([THEFT]), new.embed([THEFT]))
    assert not np.allclose(new.embed([THEFT]), embedder.embed([THEFT]), atol=0.01)
    assert declaring(folder, file, pooling_mode="mean").identity == embedder.identity
    with pytest.raises(ModelUnavailableError, match="its pooling is weightedmean"):
        declaring(folder, file, pooling_mode_weightedmean_tokens=True)


def test_declared_prefixes_go_before_queries_and_memories(embedder, folder):
    file = "config_sentence_transformers.json"
    model = declaring(folder, file, prompts={"query": "q: ", "document": "d: "})
    assert np.array_equal(model.embed([THEFT], queries=True), embedder.embed([f"q: {THEFT}"]))
    assert np.array_equal(model.embed([THEFT]), embedder.embed([f"d: {THEFT}"]))
    assert model.identity != embedder.identity
    assert declaring(folder, file, prompts={"query": "q: "}).identity == embedder.identity


def test_a_model_that_finds_all_texts_alike_still_tells_them_apart(folder):
    # A long prefix makes MiniLM such a model.
    prefix = "Represent this memory of a character in a village game, for searching it later: "
    prompts = {"query": prefix, "document": prefix}
    model = declaring(folder, "config_sentence_transformers.json", prompts=prompts)
    mind = Mind(*VILLAGE)
    for query, first in {"who took my blade?": [THEFT], "quantum chromodynamics": []}.items():
        assert mind.contents(query, count=1, meaning=meaning_of(query, mind, model)) == first


def test_a_cached_model_loads_without_the_network_or_torch(embedder):
    script = f"""
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("network")
        raise OSError
sys.addaudithook(refuse)
from folkmind.workers.embedder import Embedder
assert "onnxruntime" not in sys.modules
print(Embedder({MODEL!r}).identity, "torch" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == [embedder.identity, "False"]


def test_a_missing_or_broken_model_is_one_clear_error(folder):
    with pytest.raises(ModelUnavailableError, match="no such folder"):
        Embedder(str(folder / "absent"))
    (folder / "model_quantized.onnx").write_bytes(b"not a model")
    with pytest.raises(ModelUnavailableError, match="cannot load"):
        Embedder(str(folder))
    (folder / "model_quantized.onnx").unlink()
    with pytest.raises(ModelUnavailableError, match="no ONNX file"):
        Embedder(str(folder))


def test_a_missing_extra_says_how_to_install_it(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModelUnavailableError, match=r"onnxruntime.*\[semantic\]"):
        Embedder(str(folder))


def test_an_answer_gains_from_the_meaning_of_its_question(embedder):
    query, answer = "a profession with horses", "Mara: I shoe horses."

    def context_after(line):
        mind = Mind(*VILLAGE, line, answer)
        found = mind.explain(query, meaning=meaning_of(query, mind, embedder))
        return next(each["parts"]["context"] for each in found if each["memory"].content == answer)

    asked, told = (context_after(f"Tom: Tell me your job{mark}") for mark in "?.")
    assert asked > 1.2 * told
