"""Replaces a character's name wherever a feature keeps it."""

import json
from collections.abc import Callable
from typing import Any

from folkmind.world.records import Kind, Records, ValueT, pair_key
from folkmind_protocol.memories import Memory


class Renaming:
    """Also notes which of the two names it meets, since both together are a clash."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self.has_met_old = self.has_met_new = False

    def name(self, name: str) -> str:
        """For a name under which something is kept."""
        self.has_met_new |= name == self.new
        return str(self.mention(name))

    def mention(self, value: Any) -> Any:
        """For a value that may be a name."""
        self.has_met_old |= value == self.old
        return self.new if value == self.old else value

    def first_of_pair(self, key: str) -> str:
        first, second = json.loads(key)
        return pair_key(self.name(first), second)

    def fact(self, fact: dict[str, Any]) -> dict[str, Any]:
        return fact | {part: self.mention(fact[part]) for part in ("subject", "value")}

    def memory(self, memory: Memory) -> Memory:
        return memory._replace(
            participants=tuple(map(self.mention, memory.participants)),
            source=self.mention(memory.source),
            actor=self.mention(memory.actor),
            facts=tuple(map(self.fact, memory.facts)),
        )

    def rewrite(
        self,
        records: Records,
        kind: Kind[ValueT],
        key: Callable[[str], str] = str,
        value: Callable[[ValueT], ValueT] = lambda same: same,
    ) -> None:
        for old_key, old_value in list(records.items(kind)):
            if (new_key := key(old_key)) != old_key:
                records.put(kind, old_key, None)
            records.put(kind, new_key, value(old_value))

    def move_definition(self, records: Records, kind: Kind[Any]) -> None:
        """A game that was patched may have defined the new name already, and that wins."""
        if (defined := records.get(kind, self.old)) is not None:
            records.put(kind, self.old, None)
            records.put(kind, self.new, records.get(kind, self.new) or defined)
