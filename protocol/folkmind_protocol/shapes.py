"""Where the memory rows are in a result, so that clients can turn them into objects."""

from types import UnionType
from typing import Any, TypeAlias, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from folkmind_protocol.memories import Memory

Shape: TypeAlias = "str | list[Shape] | dict[str, Shape] | None"
MEMORY_ROW = "memory"


def shape_of(annotation: Any) -> Shape:
    """`"memory"` is a row or null, `[shape]` a list, `{field: shape}` a map, None has no rows.

    `{}` is a map without rows, or null, for which GDScript gives an empty dictionary.
    """
    if annotation is Memory:
        return MEMORY_ROW
    if get_origin(annotation) is list:
        item = shape_of(get_args(annotation)[0])
        return [item] if item else None
    if get_origin(annotation) is UnionType:
        first = get_args(annotation)[0]
        return shape_of(first) or ({} if is_typeddict(first) else None)
    if is_typeddict(annotation):
        fields = {name: shape_of(inner) for name, inner in get_type_hints(annotation).items()}
        return {name: shape for name, shape in fields.items() if shape} or None
    return None


def revive(shape: Shape, value: Any) -> Any:
    """Returns `value` with each of its rows made a `Memory`."""
    if shape is None or value is None:
        return value
    if isinstance(shape, list):
        return [revive(shape[0], item) for item in value]
    if isinstance(shape, dict):
        return {name: revive(shape.get(name), item) for name, item in value.items()}
    memory = Memory(*value[: len(Memory._fields)])
    return memory._replace(
        participants=tuple(memory.participants), tags=tuple(memory.tags), facts=tuple(memory.facts)
    )
