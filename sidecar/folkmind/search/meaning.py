"""Sentence vectors of one character's memories, for searching by meaning.

A vector is kept as one signed byte a dimension, scaled to use the whole range. Only its
direction matters, so the scale is not kept.
"""

import base64
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from folkmind.memory.bbcode import without_bbcode
from folkmind.memory.table import Mask, Rows
from folkmind_protocol.memories import Memory

Vector: TypeAlias = NDArray[np.int8]

# Models read a few hundred tokens at most, and tokenising the rest would be wasted.
_EMBEDDED_CHARACTERS = 2048
# Rows are widened to floats in blocks that stay in the processor's cache.
_BLOCK = 256
# The average of a few memories is their topic, and not what is usual.
_VECTORS_FOR_HALF_TRUST = 20


def embedded_text(memory: Memory) -> str:
    """The text that a memory's vector stands for. When it changes, the vector is out of date."""
    text = f"{memory.summary}\n{memory.content}" if memory.summary else memory.content
    return without_bbcode(text)[:_EMBEDDED_CHARACTERS]


def compact(embedding: NDArray[np.float32]) -> Vector:
    """One row of a model's output, in the form that is kept and searched with."""
    peak = float(np.abs(embedding).max())
    vector: Vector = np.rint(embedding * (127 / peak if peak else 0)).astype(np.int8)
    return vector


def to_text(vector: Vector) -> str:
    return base64.b64encode(vector.tobytes()).decode("ascii")


def from_text(text: str) -> Vector:
    """Raises ValueError if the text is not what `to_text` gives."""
    return np.frombuffer(base64.b64decode(text, validate=True), np.int8)


class Likeness(NamedTuple):
    """Cosines with a query, which are 0 where `known` is false."""

    known: Mask
    plain: NDArray[np.float64]
    distinctive: NDArray[np.float64]
    """Ignoring what the memories share, such as their style and the names that are in most."""


class Vectors:
    """The vectors of a table's rows, all from one model. Any row may be without one.

    A vector of zeros stands for a text that the model cannot read.
    """

    def __init__(self) -> None:
        self._matrix = np.zeros((0, 0), np.int8)
        self._lengths = np.zeros(0, np.float64)
        self._present = np.zeros(0, np.bool_)
        self._sum = np.zeros(0, np.int64)
        self._end = 0

    def __contains__(self, row: int) -> bool:
        return row < self._end and bool(self._present[row])

    def put(self, row: int, vector: Vector) -> None:
        """Raises ValueError if the vector's size differs from that of the earlier ones."""
        if self._end and len(vector) != self._matrix.shape[1]:
            raise ValueError(
                f"the vector has {len(vector)} dimensions and the others {self._matrix.shape[1]}"
            )
        if row >= len(self._present):
            self._grow(row + 16 + row // 4, len(vector))
        self.drop(row)
        self._matrix[row] = vector
        self._sum += vector
        self._lengths[row] = _length(vector)
        self._present[row] = True
        self._end = max(self._end, row + 1)

    def drop(self, row: int) -> None:
        """To be called when a row is forgotten, or its `embedded_text` changes."""
        if row < self._end:
            self._sum -= self._matrix[row]
            self._matrix[row] = self._lengths[row] = 0
            self._present[row] = False

    def compare(self, query: Vector, rows: Rows) -> Likeness:
        """How alike the query is to each of these rows, which are in order."""
        likeness = Likeness(np.zeros(len(rows), np.bool_), np.zeros(len(rows)), np.zeros(len(rows)))
        if len(query) != self._matrix.shape[1] or not query.any():
            return likeness
        rows = rows[: np.searchsorted(rows, self._end)]
        lengths = self._lengths[rows]
        likeness.known[: len(rows)] = lengths > 0
        distinctive = self._without_the_usual(query, int(likeness.known.sum()))
        products = self._products(np.stack([query, distinctive], axis=1))[rows]
        products /= np.maximum(lengths, 1)[:, None]
        likeness.plain[: len(rows)] = products[:, 0] / _length(query)
        likeness.distinctive[: len(rows)] = products[:, 1] / (_length(distinctive) or 1)
        return likeness

    def _without_the_usual(self, query: Vector, vectors: int) -> Vector:
        """Takes out of a query what all of the character's memories have in common."""
        usual = self._sum / (_length(self._sum) or 1)
        trust = vectors / (vectors + _VECTORS_FOR_HALF_TRUST)
        return compact((query - trust * float((usual * query).sum()) * usual).astype(np.float32))

    def _products(self, queries: NDArray[np.int8]) -> NDArray[np.float64]:
        # Up to 1,040 dimensions these sums of whole numbers are exact in 32-bit floats, so the
        # result does not depend on the order in which the processor adds them.
        exact: type[np.floating[Any]] = np.float32 if len(queries) <= 1040 else np.float64
        widened = queries.astype(exact)
        products = np.empty((self._end, queries.shape[1]))
        for start in range(0, self._end, _BLOCK):
            block = slice(start, min(start + _BLOCK, self._end))
            products[block] = self._matrix[block].astype(exact) @ widened
        return products

    def _grow(self, capacity: int, dimensions: int) -> None:
        if not self._end:
            self._matrix = np.zeros((0, dimensions), np.int8)
            self._sum = np.zeros(dimensions, np.int64)
        extra = (0, capacity - len(self._present))
        self._matrix = np.pad(self._matrix, (extra, (0, 0)))
        self._lengths, self._present = np.pad(self._lengths, extra), np.pad(self._present, extra)


class Meaning(NamedTuple):
    """What a search by meaning needs: the character's vectors, and the query's."""

    vectors: Vectors
    query: Vector


def _length(vector: NDArray[np.signedinteger[Any]]) -> float:
    return float(np.linalg.norm(vector))
