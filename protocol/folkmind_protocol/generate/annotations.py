"""Spells the protocol's types as Python does."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin


def type_name(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is None or annotation is NoneType:
        return "None"
    if origin is Annotated:
        return type_name(arguments[0])
    if origin is Literal:
        return type_name(type(arguments[0]))
    if origin is UnionType or origin is Union:
        return " | ".join(map(type_name, arguments))
    if origin is tuple:
        return f"list[{type_name(arguments[0])}]"
    if origin is not None:
        return f"{origin.__name__}[{', '.join(map(type_name, arguments))}]"
    return str(annotation.__name__)


def classes_in(annotation: Any) -> list[type]:
    """The protocol's own classes that an annotation mentions."""
    if get_origin(annotation) is not None:
        return [found for inner in get_args(annotation) for found in classes_in(inner)]
    is_ours = isinstance(annotation, type) and annotation.__module__.startswith("folkmind_protocol")
    return [annotation] if is_ours else []
