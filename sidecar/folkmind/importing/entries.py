"""Turns one entry of a Microverse-style file into memories.

That code checks nothing but types, and a player cannot be asked to edit a save. So whatever it
could have written is mended, with a warning, and only what it could not have written is an error.
"""

import math
from typing import Any

from pydantic import ValidationError

from folkmind.importing import cells, times
from folkmind.importing.findings import Findings, Unreadable
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import quoted, suggestion, validate

_FIELDS = cells.MEMORY_FIELDS
_NO_TEXT = "(no text)"
_ORIGINALS = "before_import"


class Entry:
    def __init__(self, place: str, findings: Findings, day_first: bool | None) -> None:
        self._place = place
        self._findings = findings
        self._day_first = day_first
        self._originals: dict[str, object] = {}

    def read(self, given: object) -> list[NewMemory]:
        """Usually one memory: none if the entry holds nothing, several if it is too long."""
        if memory := _as_it_is(given):
            return [memory]
        if isinstance(given, str) or given is None:
            given = {"content": given}
        if not isinstance(given, dict):
            raise self._findings.error(
                self._place, f'{quoted(given)} is not a memory; write it as {{"content": "..."}}'
            )
        fields = self._fields(given)
        if not fields.get("content", "").strip() and not self._mend_content(fields):
            return []
        subject = self._findings.at(self._place)
        return [
            validate(NewMemory, part, subject, ErrorCode.INVALID_IMPORT)
            for part in self._parts(fields)
        ]

    def _fields(self, given: dict[str, Any]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        extras: dict[str, object] = {}
        for key, value in given.items():
            name = key if key in _FIELDS else cells.plain(key)
            if name not in _FIELDS or (name != key and (name in given or name in fields)):
                extras[key] = _finite(value)
                continue
            try:
                read = self._value(name, value)
            except Unreadable as cause:
                raise self._findings.error(self._place, f"{name} {quoted(value)} {cause}") from None
            if read is not None:
                fields[name] = read
        if "content" not in fields and "summary" not in fields and extras:
            hint = suggestion("content", extras).replace("did you mean", "is it")
            raise self._findings.error(
                self._place, f'has no "content"{hint}; put the memory\'s text under that key'
            )
        if self._originals:
            extras[_ORIGINALS] = self._originals
        if extras:
            own = fields.get("metadata", {})
            clash = not own.keys().isdisjoint(extras)
            fields["metadata"] = extras | ({"metadata": own} if clash else own)
        return fields

    def _value(self, name: str, value: object) -> object:
        if name in ("importance", "confidence"):
            return self._fraction(name, value)
        if value is None:
            return None
        if name in ("content", "summary"):
            return _text(value)
        if name in ("category", "location", "source"):
            return self._label(name, _text(value))
        if isinstance(value, str) and not value.strip():
            return None
        match name:
            case "id":
                return self._label(name, _text(value))
            case "timestamp":
                return self._timestamp(value)
            case "participants" | "tags":
                return self._names(name, value)
            case "metadata":
                return _finite(cells.read_map(value))
        return cells.read_flag(value)

    def _fraction(self, name: str, value: object) -> float | None:
        # Godot writes NaN as null or nan, depending on its version.
        if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
            self._warn(f"{name} has no value and was given the default")
            return None
        number = cells.read_fraction(value)
        held = min(max(number, 0.0), 1.0)
        if held != number:
            self._mend(name, value, f"is outside 0 to 1 and became {held:g}")
        return held

    def _timestamp(self, value: object) -> float | None:
        time = times.read_time(value, self._day_first)
        if finer := times.from_finer_unit(time):
            self._mend("timestamp", value, f"was read as {finer[1]}")
            return finer[0]
        if abs(time) > limits.MAX_SECONDS:
            self._mend("timestamp", value, "is out of range and became the world's time")
            return None
        return time

    def _label(self, name: str, text: str) -> str:
        if len(text) > limits.MAX_NAME_LENGTH:
            self._mend(name, text, f"was cut to {limits.MAX_NAME_LENGTH} characters")
        return text[: limits.MAX_NAME_LENGTH]

    def _names(self, name: str, value: object) -> list[str]:
        if isinstance(value, str):
            given = cells.read_list(value)
        else:
            items = value if isinstance(value, list) else [value]
            given = ["" if item is None else _text(item) for item in items]
        cut = [item[: limits.MAX_NAME_LENGTH] for item in given]
        kept = [item for item in cut if item.strip()][: limits.MAX_LABELS]
        if kept != given:
            self._mend(name, value, "had blank, overlong or too many names and was trimmed")
        return kept

    def _mend_content(self, fields: dict[str, Any]) -> bool:
        if fields.get("summary", "").strip():
            fields["content"] = fields["summary"]
            self._warn("has no content, so its summary was used")
        elif any(fields.get(name) for name in ("participants", "tags", "metadata")) or (
            fields.get("location", "") not in ("", "unknown")
        ):
            fields["content"] = _NO_TEXT
            self._warn(f"has no content or summary, and was kept as {_NO_TEXT!r}")
        else:
            self._warn("has no text, participants, tags or location, and was left out")
            return False
        return True

    def _parts(self, fields: dict[str, Any]) -> list[dict[str, Any]]:
        size = limits.MAX_TEXT_LENGTH
        content, summary = fields["content"], fields.get("summary", "")
        if len(content) <= size and len(summary) <= size:
            return [fields]
        self._warn(f"has a text of over {size} characters, which goes on in further memories")
        texts = [content] if summary == content else [content, summary[size:]]
        pieces = [text[at : at + size] for text in texts for at in range(0, len(text), size)]
        first, *further = (piece for piece in pieces if piece.strip())
        return [
            fields | {"content": first, "summary": summary[:size]},
            *(fields | {"id": None, "content": piece, "summary": ""} for piece in further),
        ]

    def _mend(self, name: str, original: object, change: str) -> None:
        # Several originals must fit in the metadata, beside the entry's own.
        kept = len(ascii(original)) <= limits.MAX_METADATA_BYTES // 8
        if kept:
            self._originals[name] = _finite(original)
        where = f"metadata.{_ORIGINALS}" if kept else "the file only"
        self._findings.warn(
            self._place,
            f"{name} {quoted(original)} {change}; the original is in {where}",
            kind=f"{name} {change} {where}",
        )

    def _warn(self, message: str) -> None:
        self._findings.warn(self._place, message)


def _as_it_is(given: object) -> NewMemory | None:
    """Nearly every entry needs no mending, and is read much faster without."""
    try:
        memory = NewMemory.model_validate(given)
    except ValidationError:
        return None
    is_plain = memory.model_fields_set.issubset(_FIELDS) and memory.content
    return memory if is_plain and not times.from_finer_unit(memory.timestamp or 0) else None


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Unreadable("is not text; write one text in double quotes")
    # Godot's JSON turns 7 into 7.0.
    return str(value).removesuffix(".0")


def _finite(value: object, depth: int = 0) -> object:
    """Spells infinity and NaN as text, which metadata can hold."""
    if depth > limits.MAX_NESTING:
        return value
    match value:
        case float() if not math.isfinite(value):
            return str(value)
        case int() if not -(2**63) <= value < 2**63:
            return str(value)
        case list():
            return [_finite(item, depth + 1) for item in value]
        case dict():
            return {key: _finite(item, depth + 1) for key, item in value.items()}
    return value
