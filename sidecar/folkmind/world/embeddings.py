"""One character's stored sentence vectors, and which are still to be made."""

from contextlib import suppress

from folkmind.memory.table import MemoryTable
from folkmind.search.meaning import Vector, Vectors, from_text
from folkmind.world.kinds import Embedding

_VECTOR_BYTES = 384 * 4


class Embeddings:
    """A row has at most one vector. Those of several models coexist while one replaces another."""

    def __init__(self, table: MemoryTable) -> None:
        self._table = table
        self._by_model: dict[str, Vectors] = {}
        self._wanted_model = ""
        self._missing: dict[int, None] = {}
        self._rows_seen = 0

    def of(self, model: str) -> Vectors:
        if model not in self._by_model:
            self._by_model[model] = Vectors()
        return self._by_model[model]

    def estimate_bytes(self) -> int:
        return len(self._by_model) * len(self._table.rows) * _VECTOR_BYTES

    def load(self, row: int, stored: Embedding) -> None:
        with suppress(ValueError):  # A vector is derived, so an unusable one is just made again.
            self.of(stored["model"]).put(row, from_text(stored["vector"]))

    def put(self, row: int, model: str, vector: Vector) -> None:
        self.drop(row)
        self.of(model).put(row, vector)
        self._missing.pop(row, None)

    def drop(self, row: int) -> bool:
        """For a row that was reworded or forgotten. Returns whether it had a vector."""
        holders = [vectors for vectors in self._by_model.values() if row in vectors]
        for vectors in holders:
            vectors.drop(row)
        if row < self._rows_seen and self._needs_vector(row):
            self._missing[row] = None
        else:
            self._missing.pop(row, None)
        return bool(holders)

    def missing(self, model: str) -> dict[int, None]:
        """The rows that lack a vector of this model."""
        if model != self._wanted_model:
            self._wanted_model, self._missing, self._rows_seen = model, {}, 0
        vectors = self.of(model)
        for row in range(self._rows_seen, len(self._table.rows)):
            if row not in vectors and self._needs_vector(row):
                self._missing[row] = None
        self._rows_seen = len(self._table.rows)
        return self._missing

    def _needs_vector(self, row: int) -> bool:
        memory = self._table.rows[row]
        return memory is not None and not self._table.is_summary(memory.id)
