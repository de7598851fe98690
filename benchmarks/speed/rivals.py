"""An add and a search in two stores that a developer might use instead, both in process."""

import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from statistics import median

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from benchmarks.speed.workload import Workload
from folkmind.workers.embedder import Embedder

_MODEL = "Xenova/all-MiniLM-L6-v2"
_SAMPLES = 100


def fts5(workload: Workload, size: int) -> float:
    """On disk, in WAL mode, not waiting for the disk at a commit."""
    texts = [memory["content"] for memory in workload.memories(size + _SAMPLES)]
    with closing(sqlite3.connect(workload.new_folder() / "fts.db")) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            " CREATE VIRTUAL TABLE memories USING fts5(content, tokenize = 'porter')"
        )
        with database:
            database.executemany("INSERT INTO memories VALUES (?)", zip(texts[:size]))

        def add_and_search(sample: int) -> object:
            with database:
                database.execute("INSERT INTO memories VALUES (?)", [texts[size + sample]])
            words = " OR ".join(f'"{w}"' for w in re.findall(r"\w+", workload.queries[sample]))
            query = "SELECT content FROM memories WHERE memories MATCH ? ORDER BY rank LIMIT 5"
            return database.execute(query, [words]).fetchall()

        return _median_ms(add_and_search)


def chroma(workload: Workload, size: int) -> tuple[float, float]:
    """A persistent collection: given ready vectors, and then embedding the memory and the query.

    It cannot search text without a model. The vectors that fill it are cheap stand-ins.
    """
    import chromadb

    texts = [memory["content"] for memory in workload.memories(size + _SAMPLES)]
    vectors, queries = _vectors(texts), _vectors(workload.queries)
    settings = chromadb.Settings(anonymized_telemetry=False)
    client = chromadb.PersistentClient(str(workload.new_folder()), settings)
    collection = client.create_collection("memories", embedding_function=None)

    def add(start: int, end: int) -> None:
        ids = [str(number) for number in range(start, end)]
        collection.add(ids=ids, embeddings=vectors[start:end], documents=texts[start:end])

    for start in range(0, size, 5000):
        add(start, min(start + 5000, size))

    def add_and_search(sample: int) -> object:
        add(size + sample, size + sample + 1)
        return collection.query(query_embeddings=queries[sample : sample + 1], n_results=5)

    def embed_add_and_search(sample: int) -> object:
        text = texts[size + sample]
        collection.add(ids=[f"new {sample}"], embeddings=embedder.embed([text]), documents=[text])
        query = embedder.embed([workload.queries[sample]])
        return collection.query(query_embeddings=query, n_results=5)

    embedder = Embedder(_MODEL)
    return _median_ms(add_and_search), _median_ms(embed_add_and_search)


def _vectors(texts: list[str]) -> np.ndarray:
    """Of MiniLM's size. The noise keeps repeated texts from being the same point."""
    hashed = HashingVectorizer(n_features=384, dtype=np.float32).transform(texts).toarray()
    return hashed + np.random.default_rng(0).normal(0, 0.005, hashed.shape).astype(np.float32)


def _median_ms(work: Callable[[int], object]) -> float:
    times = []
    for sample in range(_SAMPLES):
        started = time.perf_counter()
        assert work(sample)
        times.append(time.perf_counter() - started)
    return median(times) * 1000
