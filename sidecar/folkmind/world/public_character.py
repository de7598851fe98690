"""A character as it is for a caller without the `secrets` scope.

`WorldState` hands this out in place of the character, so what a handler reads of one is safe.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from folkmind.memory.public_editor import PublicEditor
from folkmind.search.index import SearchIndex
from folkmind.search.meaning import Vectors
from folkmind.world.character import Character
from folkmind.world.embeddings import Embeddings
from folkmind.world.records import Kind, Records, ValueT


class PublicCharacter(Character):
    """Serves one call. Reads leave secrets out, and changes go through to the character."""

    def __init__(self, whole: Character, reserves_id: Callable[[Character, str], bool]) -> None:
        self._whole = whole
        self._reserves_id = reserves_id
        self.name, self.partition, self.orders = whole.name, whole.partition, whole.orders
        self.editor = PublicEditor(whole.editor)
        self.table = whole.table.public()
        self.embeddings = _PublicEmbeddings(whole)
        self.records = _PublicRecords(whole)

    @property
    def whole(self) -> Character:
        return self._whole

    @property
    def index(self) -> SearchIndex:
        return self._whole.public_index()

    def hides(self, memory_id: str) -> bool:
        whole = self._whole
        return whole.table.is_secret(memory_id) or self._reserves_id(whole, memory_id)


class _PublicRecords(Records):
    def __init__(self, whole: Character) -> None:
        self._whole = whole

    def get(self, kind: Kind[ValueT], key: str = "") -> ValueT | None:
        value = self._whole.records.get(kind, key)
        return None if value is None or self._is_secret(kind, key, value) else value

    def items(self, kind: Kind[ValueT]) -> Iterator[tuple[str, ValueT]]:
        items = self._whole.records.items(kind)
        return (item for item in items if not self._is_secret(kind, *item))

    def put(self, kind: Kind[ValueT], key: str, value: ValueT | None) -> None:
        self._whole.records.put(kind, key, value)

    def _is_secret(self, kind: Kind[Any], key: str, value: Any) -> bool:
        return kind.is_secret is not None and kind.is_secret(self._whole.table, key, value)


class _PublicEmbeddings(Embeddings):
    def __init__(self, whole: Character) -> None:
        self._whole = whole

    def of(self, model: str) -> Vectors:
        """A score depends on the sum of all vectors, so those of secrets must be out of it."""
        vectors = self._whole.embeddings.of(model)
        if secret_rows := self._whole.table.secret_rows:
            vectors = deepcopy(vectors)
            for row in secret_rows:
                vectors.drop(row)
        return vectors
