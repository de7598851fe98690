"""Makes memories from what callers give."""

from collections.abc import Callable
from sys import intern
from typing import Any

from folkmind_protocol.facts import Fact
from folkmind_protocol.memories import Memory, NewMemory

_DEFAULTS = Memory._field_defaults


def from_fields(fields: dict[str, Any]) -> Memory:
    """Builds a memory from plain values, sharing the strings that many memories repeat."""
    get: Callable[..., Any] = fields.get
    return Memory(
        fields["id"],
        fields["timestamp"],
        intern(get("category", _DEFAULTS["category"])),
        tuple(map(intern, get("participants", ()))),
        get("content", ""),
        get("summary", ""),
        get("importance", _DEFAULTS["importance"]),
        intern(get("location", _DEFAULTS["location"])),
        tuple(map(intern, get("tags", ()))),
        get("pinned", False),
        get("secret", False),
        intern(get("source", "")),
        get("confidence", _DEFAULTS["confidence"]),
        get("metadata") or _DEFAULTS["metadata"],
        get("active", True),
        intern(get("summary_id", "")),
        tuple(map(_fact, facts)) if (facts := get("facts")) else (),
        intern(get("actor", "")),
        get("refuted", False),
    )


def _fact(given: Fact | dict[str, Any]) -> dict[str, Any]:
    fields = given if isinstance(given, dict) else vars(given)
    return {
        "subject": intern(fields["subject"]),
        "attribute": intern(fields["attribute"]),
        "value": fields["value"],
        "negated": fields.get("negated", False),
        "due": fields.get("due"),
    }


def from_given(given: NewMemory, memory_id: str, now: float) -> Memory:
    timestamp = int(now // 1) if given.timestamp is None else given.timestamp
    return from_fields(vars(given) | {"id": memory_id, "timestamp": timestamp})


def given_fields(memory: Memory) -> dict[str, Any]:
    """The changes that would turn another version of a memory into this one."""
    return {name: getattr(memory, name) for name in (*NewMemory.model_fields, "actor")}


def edited(memory: Memory, changes: dict[str, Any]) -> Memory:
    return from_fields(memory._asdict() | changes)


def one_line(text: str) -> str:
    """Text with every kind of line break made a space, so it cannot pose as a heading."""
    return " ".join(text.split())


def gist(memory: Memory, as_line: Callable[[str], str] = one_line) -> str:
    """The summary, or the content if `as_line` leaves nothing of that."""
    return as_line(memory.summary) or as_line(memory.content)
