"""Makes memories from their stored fields, a field at a time, which is faster than one by one."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import Any

from folkmind.memory.entries import from_fields
from folkmind_protocol.memories import Memory

_memory_of = partial(tuple.__new__, Memory)


def from_stored(ids: Sequence[str], stored: Sequence[dict[str, Any]]) -> list[Memory]:
    """Gives what `from_fields` would. The JSON parser has already shared the short strings."""
    present = set[str]().union(*stored)
    columns: list[Iterable[Any]] = [ids]
    for name in Memory._fields[1:]:
        default = Memory._field_defaults.get(name)
        if name not in present or name == "facts":
            columns.append(repeat(default))
        elif isinstance(default, tuple):
            lists = [tuple(fields.get(name, ())) for fields in stored]
            columns.append(map({each: each for each in lists}.get, lists))
        else:
            columns.append([fields.get(name, default) for fields in stored])
    memories: list[Memory] = list(map(_memory_of, zip(*columns, strict=False)))
    if "facts" in present:
        for at, fields in enumerate(stored):
            if "facts" in fields:
                memories[at] = from_fields(fields | {"id": ids[at]})
    return memories
