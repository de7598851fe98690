"""The worker process that chooses what a summary quotes.

scikit-learn takes seconds to import and holds the interpreter while it works, so it has a process
of its own, which answers one msgpack request after another until its input closes.
"""

import sys
import warnings

import msgpack
import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

_CHARACTERS_READ = 400


def choose(texts: list[str], importances: list[float], count: int) -> list[int]:
    """Sorts the texts into topics, and takes the most typical and important of each.

    A week of forty lunches and one fire is thus summarised by a lunch and the fire.
    """
    # Runs of characters need no word splitting, so they serve Chinese as well as English.
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    vectors = vectorizer.fit_transform(text[:_CHARACTERS_READ] for text in texts)
    weights = np.asarray(importances) + 0.1
    with warnings.catch_warnings(action="ignore"):  # Fewer distinct topics than asked is fine.
        topics = KMeans(min(count, len(texts)), n_init=4, random_state=0)
        labels = topics.fit_predict(vectors, sample_weight=weights**2)
    typicality = (vectors @ topics.cluster_centers_.T)[np.arange(len(texts)), labels]
    scores = np.round(typicality * weights**2, 9)
    return sorted(int(np.argmax(np.where(labels == topic, scores, -1))) for topic in set(labels))


def serve() -> None:
    requests = msgpack.Unpacker()
    while data := sys.stdin.buffer.read1():  # type: ignore[union-attr]
        requests.feed(data)
        for texts, importances, count in requests:
            sys.stdout.buffer.write(msgpack.packb(choose(texts, importances, count)))
            sys.stdout.buffer.flush()
