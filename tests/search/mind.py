"""One character's table and index, driven as the world drives them."""

from itertools import count

from folkmind.memory.table import MemoryTable
from folkmind.search.index import Search, SearchIndex
from folkmind_protocol.memories import Memory, MemoryFilter
from folkmind_protocol.settings import WorldSettings

MODEL = "Xenova/all-MiniLM-L6-v2"


class Mind:
    def __init__(self, *contents, now=0, **settings):
        self.now = now
        self.settings = WorldSettings(**settings)
        self.table = MemoryTable()
        self.index = SearchIndex(self.table, self.settings.language)
        self._ids = count()
        for content in contents:
            self.add(content)

    def add(self, content, **fields):
        fields = {"id": f"m{next(self._ids)}", "timestamp": self.now, **fields}
        self.table.append(Memory(content=content, **fields))
        return fields["id"]

    def edit(self, memory_id, **changes):
        self._replace(memory_id, self.table.get(memory_id)._replace(**changes))

    def forget(self, memory_id):
        self._replace(memory_id, None)

    def search(self, query, count=5, meaning=None, disbelieved=(), **conditions):
        conditions = MemoryFilter(**conditions)
        return self.index.search(
            Search(query, count, conditions, self.now, self.settings, meaning, disbelieved)
        )

    def explain(self, query, count=5, meaning=None):
        return self.index.explain(
            Search(query, count, MemoryFilter(), self.now, self.settings, meaning)
        )

    def contents(self, query, **options):
        return [memory.content for memory in self.search(query, **options)]

    def ids(self, query, **options):
        return [memory.id for memory in self.search(query, **options)]

    def reloaded(self):
        fresh = Mind(now=self.now, **self.settings.model_dump())
        for memory in self.table:
            fresh.table.append(memory)
        return fresh

    def _replace(self, memory_id, new):
        row = self.table.row_of[memory_id]
        old = self.table.rows[row]
        self.table.replace(row, new)
        self.index.replaced(row, old, new)
