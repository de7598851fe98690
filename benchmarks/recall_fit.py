"""Fits the weights of search's rescoring, and prints its cross-validated recall@5.

    python -m benchmarks.recall_fit DATA_FOLDER [--model NAME [--vectors FILE]]

A logistic regression learns, from pairs of shortlisted memories, to put the evidence first. The
files are those of `benchmarks.recall`. No row of figures comes from weights that saw its questions.
The last line goes into sidecar/folkmind/search/weights.py.
"""

import argparse
import pickle
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.recall import ALL_SETS, RESULTS, Case, read_cases
from folkmind.memory.entries import from_fields
from folkmind.memory.table import Mask, MemoryTable
from folkmind.search.index import Search, SearchIndex
from folkmind.search.meaning import Meaning, Vector, Vectors, compact
from folkmind.search.sequence import Scores
from folkmind.search.weights import BY_WORDS, WITH_A_MODEL
from folkmind.workers.embedder import Embedder
from folkmind_protocol.memories import MemoryFilter
from folkmind_protocol.settings import WorldSettings

_FOLDS = 5
_RIVALS = 40
_INVERSE_PENALTY = 3.0

Embed = Callable[[str, bool], Vector]
"""Takes a text, and whether it is a query."""


class Question(NamedTuple):
    data_set: str
    fold: int
    signals: Scores
    """A row for each shortlisted memory: its match, then the signals."""
    factors: Scores
    is_evidence: Mask
    evidence: int


def searches(case: Case, embed: Embed | None) -> Iterator[tuple[SearchIndex, Search]]:
    """One for each question of the case."""
    table, vectors, settings = MemoryTable(), Vectors(), WorldSettings()
    for fields in case["memories"]:
        row = table.append(from_fields(fields))
        if embed:
            vectors.put(row, embed(fields["content"], False))
    index = SearchIndex(table, settings.language)
    for question in case["questions"]:
        text = question["query"]
        meaning = Meaning(vectors, embed(text, True)) if embed else None
        yield index, Search(text, RESULTS, MemoryFilter(), case["now"], settings, meaning)


def questions_of(
    data_set: str, cases: list[Case], names: list[str], embed: Embed | None
) -> Iterator[Question]:
    """A conversation or story stays in one fold. A set of one case is split by its questions."""
    for number, case in enumerate(cases):
        for position, (index, search) in enumerate(searches(case, embed)):
            fold = (number if len(cases) > 1 else position) % _FOLDS
            evidence = set(case["questions"][position]["evidence"])
            signals, factors, ids = np.zeros((0, len(names) + 1)), np.zeros(0), []
            if shortlist := index.shortlist(search):
                rescoring = shortlist.rescoring
                ids = [case["memories"][row]["id"] for row in shortlist.rows]
                absent = np.zeros(len(ids))
                found = [rescoring.signals.get(name, absent) * rescoring.strength for name in names]
                signals = np.column_stack([rescoring.match / rescoring.unit, *found])
                factors = np.prod(list(shortlist.factors.values()), axis=0)
            is_evidence = np.array([each in evidence for each in ids], np.bool_)
            yield Question(data_set, fold, signals, factors, is_evidence, len(evidence))


def fit(questions: list[Question]) -> Scores:
    """The weights, of which the first is 1. Each question counts the same."""
    pairs, shares = [], []
    for question in questions:
        rivals = question.signals[~question.is_evidence][:_RIVALS]
        for right in question.signals[question.is_evidence] if len(rivals) else ():
            pairs.append(right - rivals)
            shares.append(np.full(len(rivals), 1 / question.evidence / len(rivals)))
    differences = np.concatenate(pairs)
    signs = np.resize([1, -1], len(differences))
    model = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, solver="newton-cholesky")
    model.fit(differences * signs[:, None], signs, np.concatenate(shares))
    weights: Scores = model.coef_[0] / model.coef_[0, 0]
    return weights


def recall(question: Question, weights: Scores) -> float:
    ranked = np.argsort(-(question.signals @ weights) * question.factors, kind="stable")
    return float(question.is_evidence[ranked[:RESULTS]].sum() / question.evidence)


def held_out(questions: list[Question], group: Callable[[Question], object]) -> dict[str, float]:
    """Each set's recall, where every group is scored with weights from the other groups."""
    weights = cache(lambda left_out: fit([each for each in questions if group(each) != left_out]))
    recalls: dict[str, list[float]] = {}
    for each in questions:
        recalls.setdefault(each.data_set, []).append(recall(each, weights(group(each))))
    return {name: round(float(np.mean(values)), 3) for name, values in recalls.items()}


def embedding(model: str, known: dict[tuple[str, bool], Vector]) -> Embed:
    embedder = Embedder(model)

    def embed(text: str, is_query: bool) -> Vector:
        if (text, is_query) not in known:
            known[text, is_query] = compact(embedder.embed([text], queries=is_query)[0])
        return known[text, is_query]

    return embed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help=f"the folder of {', '.join(ALL_SETS.values())}")
    parser.add_argument("--model", help="an embedding model: a hub name or a folder")
    parser.add_argument("--vectors", type=Path, help="keeps this model's vectors between runs")
    arguments = parser.parse_args()
    kept = arguments.vectors
    known = pickle.loads(kept.read_bytes()) if kept and kept.exists() else {}
    embed = embedding(arguments.model, known) if arguments.model else None
    names = list(WITH_A_MODEL if embed else BY_WORDS)
    questions = [
        question
        for data_set, file in ALL_SETS.items()
        for question in questions_of(data_set, read_cases(arguments.data / file), names, embed)
    ]
    if kept:
        kept.write_bytes(pickle.dumps(known))
    print("By conversation or story:", held_out(questions, lambda each: each.fold))
    print(
        "Without the whole set:   ", held_out(questions, lambda each: each.data_set.split("-")[0])
    )
    print(dict(zip(names, fit(questions)[1:].round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main()
