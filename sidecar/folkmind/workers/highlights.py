"""The worker process that chooses what a summary quotes.

scikit-learn takes seconds to import and holds the interpreter while it works, so it has a process
of its own, which answers one msgpack request after another until its input closes.
"""

import re
import sys

import msgpack
import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

_CHARACTERS_READ = 400
_NUMBER = re.compile(r"\d+")


def choose(texts: list[str], importances: list[float], count: int) -> list[int]:
    """Sorts the texts into topics, and takes the most typical and important of each.

    A week of forty lunches and one fire is thus summarised by a lunch and the fire.
    """
    # Runs of characters need no word splitting, so they serve Chinese as well as English.
    # Without IDF, since what routine memories share is just what makes them one topic.
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), use_idf=False)
    vectors = vectorizer.fit_transform(_NUMBER.sub("0", text[:_CHARACTERS_READ]) for text in texts)
    weights = (np.asarray(importances) + 0.1) ** 2
    seeds = _far_apart((vectors @ vectors.T).toarray(), weights, count)
    topics = KMeans(len(seeds), init=vectors[seeds].toarray(), n_init=1, random_state=0)
    labels = topics.fit_predict(vectors, sample_weight=weights)
    typicality = (vectors @ topics.cluster_centers_.T)[np.arange(len(texts)), labels]
    scores = np.round(typicality * weights, 9)
    return sorted(int(np.argmax(np.where(labels == topic, scores, -1))) for topic in set(labels))


def _far_apart(
    likeness: NDArray[np.float64], weights: NDArray[np.float64], count: int
) -> list[int]:
    """Starting points that give a rare event a topic of its own, as random ones seldom would."""
    seeds = [int(np.argmax(weights))]
    while len(seeds) < count:
        novelty = np.round((1 - likeness[seeds].max(axis=0)) * weights, 9)
        if novelty.max() <= 0:
            break
        seeds.append(int(np.argmax(novelty)))
    return seeds


def serve() -> None:
    requests = msgpack.Unpacker()
    while data := sys.stdin.buffer.read1():  # type: ignore[union-attr]
        requests.feed(data)
        for texts, importances, count in requests:
            sys.stdout.buffer.write(msgpack.packb(choose(texts, importances, count)))
            sys.stdout.buffer.flush()
