"""The typed classes in which `FolkmindCharacter` gives its results."""

from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from folkmind_protocol.generate.gdscript import _FOLDER, _NOTICE, _SCALARS, _doc, _fit
from folkmind_protocol.operation import snake_case
from folkmind_protocol.operations.beliefs import Belief
from folkmind_protocol.operations.feelings import FeelingChange, Feelings
from folkmind_protocol.operations.knowledge import TraceStep

# Each class, with the fields that printing it shows.
_PRINTED: dict[Any, tuple[str, ...]] = {
    Belief: ("subject", "attribute", "value", "negated", "status"),
    Feelings: ("axes",),
    FeelingChange: ("axis", "change", "reason"),
    TraceStep: ("agent", "how"),
}
# By the name of a field, which means the same in each class that has it.
_HELP = {
    "subject": "Who or what it is about.",
    "attribute": "Which side of the subject it is about, such as `place`.",
    "value": "Text, a number, or true or false.",
    "negated": "The claim is that this is not the value.",
    "due": "For a promise, the time at which it is due. Otherwise null.",
    "confidence": "How sure the character is, from 0 to 1.",
    "timestamp": "When it happened, in seconds of the world's time.",
    "source": "Who told it. It is empty if the character knows it first-hand.",
    "memory_id": "The id of the memory that it comes from, if there is one.",
    "status": 'It is "held", "doubted", "outdated" or "refuted".',
    "axes": "The value on each axis.",
    "reasons": "The changes that count most now.",
    "axis": "The feeling that changed, such as `trust`.",
    "change": "The amount that was applied.",
    "remaining": "What is left of the change after fading.",
    "reason": "Why the feeling changed.",
    "agent": "The character that the memory passed through.",
    "how": 'It is "heard", "witnessed", "authored", "lore" or "lied".',
    "forgotten": "The character no longer has the memory.",
}


def render() -> dict[str, str]:
    """The text of each generated script, by its path in the repository."""
    return {f"{_FOLDER}/{snake_case(each.__name__)}.gd": _script(each) for each in _PRINTED}


def _type(annotation: Any) -> str:
    origin, inner = get_origin(annotation), get_args(annotation)
    if annotation in _PRINTED:
        return f"Folkmind{annotation.__name__}"
    if origin is list:
        return f"Array[{_type(inner[0])}]"
    if origin is dict:
        return f"Dictionary[{_type(inner[0])}, {_type(inner[1])}]"
    return "Variant" if origin is UnionType or annotation is Any else _SCALARS[annotation]


def _copying(name: str, annotation: Any) -> str:
    value = f'fields["{name}"]'
    if get_origin(annotation) is list:
        value += f".map({_type(get_args(annotation)[0])}.from_dict)"
    is_container = get_origin(annotation) in (list, dict)
    return f"\tresult.{name}.assign({value})" if is_container else f"\tresult.{name} = {value}"


def _script(result: Any) -> str:
    name, hints, printed = _type(result), get_type_hints(result), _PRINTED[result]
    described = _doc(result.__doc__, "It is a copy, which you get from [FolkmindCharacter].")
    variables = "\n".join(
        f"{_doc(_HELP[field])}\nvar {field}: {_type(hint)}" for field, hint in hints.items()
    )
    from_dict = [
        "## Converts a dictionary of [FolkmindMemoryManager]. Returns null for an empty one.",
        f"static func from_dict(fields: Dictionary) -> {name}:",
        f"\tif fields.is_empty():\n\t\treturn null\n\tvar result := {name}.new()",
        *(_copying(field, hint) for field, hint in hints.items()),
        "\treturn result",
    ]
    to_string = [
        "func _to_string() -> String:",
        _fit(1, "var shown := {", (f'"{field}": {field}' for field in printed), "}"),
        f'\treturn "<{name} %s>" % shown',
    ]
    head = f"{_NOTICE}\nclass_name {name}\nextends RefCounted\n{described}\n\n{variables}"
    return "\n\n\n".join([head, "\n".join(from_dict), "\n".join(to_string)]) + "\n"
