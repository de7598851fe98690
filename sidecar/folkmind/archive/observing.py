"""Finds events, characters and numbers in a game's own state. What is absent is no error."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from folkmind.archive.contents import MAX_READING, Reading, Status
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.archive import ArchiveSettings
from folkmind_protocol.validation import quoted

_EVENT_LENGTH = 240
_WORD_LENGTH = 60
_TEXT_KEYS = ("text", "content", "description")


class Happening(NamedTuple):
    text: str
    importance: float | None
    flagged: bool


def happenings(roots: dict[str, Any], settings: ArchiveSettings) -> list[Happening]:
    """`roots` has the turn's `state` and `delta`."""
    found = (
        _happening(entry, path, flagged)
        for paths, flagged in ((settings.flag_paths, True), (settings.event_paths, False))
        for path in paths
        for entry in _entries(_at(roots, path), _last_step(path))
    )
    return [happening for happening in found if happening.text]


def statuses(roots: dict[str, Any], turn: int, settings: ArchiveSettings) -> Iterator[Status]:
    for path in settings.character_paths:
        found = _characters(_at(roots, path), _last_step(path), settings.character_fields)
        for key, character in found:
            own_id, name = _short(character.get("id")), _short(character.get("name"))
            if known_as := own_id or _short(key) or name:
                shown = ([each, _field(character, each)] for each in settings.character_fields)
                fields = [pair for pair in shown if pair[1]]
                yield Status(id=known_as, name=name or known_as, turn=turn, fields=fields)


def readings(roots: dict[str, Any], settings: ArchiveSettings) -> dict[str, Reading]:
    found: dict[str, Reading] = {}
    for name, path in sorted(settings.number_paths.items()):
        value = _at(roots, path)
        if isinstance(value, int | float) and not isinstance(value, bool):
            found[name] = max(-MAX_READING, min(MAX_READING, float(value)))
        elif word := _short(value):
            found[name] = word
    return found


def in_words(value: object) -> str:
    """Spells 3 and 3.0 alike, since Godot's JSON does not tell them apart."""
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if abs(value) < 0.1 or abs(value) >= 1e15:
            return f"{value + 0.0:.3g}"
        case float():
            return f"{value:.2f}".rstrip("0").removesuffix(".")
        case list():
            return f"({','.join(map(in_words, value))})"
        case dict():
            return ", ".join(f"{key}: {in_words(item)}" for key, item in value.items())
    return str(value)


def _at(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def _last_step(path: str) -> str:
    return path.rpartition(".")[2]


def _short(value: object, length: int = _WORD_LENGTH) -> str:
    text = " ".join(in_words(value).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def _entries(value: Any, own_key: str) -> list[Any]:
    if isinstance(value, bool):
        return [own_key] if value else []
    if isinstance(value, dict) and all(isinstance(item, bool) for item in value.values()):
        return [flag for flag, is_set in value.items() if is_set]
    return value if isinstance(value, list) else [value]


def _happening(entry: Any, path: str, flagged: bool) -> Happening:
    if not isinstance(entry, dict):
        return Happening(_short(entry, _EVENT_LENGTH), None, flagged)
    rest = dict(entry)
    importance = rest.pop("importance", None)
    flagged = bool(rest.pop("flagged", False)) or flagged
    told = [rest[key] for key in _TEXT_KEYS if key in rest] or [rest]
    text = next(filter(None, (_short(each, _EVENT_LENGTH) for each in told)), "")
    if importance is None:
        return Happening(text, None, flagged)
    if type(importance) not in (int, float) or not 0 <= importance <= 1:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            f"record_turn: the importance of {quoted(text)} in {path} should be a number from 0"
            f" to 1, got {quoted(importance)}",
        )
    return Happening(text, float(importance), flagged)


def _characters(
    value: Any, own_key: str, fields: list[str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """From a list of characters, a map of them by id, or a single one."""
    if isinstance(value, list):
        yield from (("", each) for each in value if isinstance(each, dict))
    elif isinstance(value, dict):
        if any(isinstance(value.get(key), str | int | float) for key in ("id", "name")):
            yield "", value
            return
        has_a_field = any(_at(value, field) is not None for field in fields)
        if has_a_field or isinstance(value.get("x"), int | float):
            yield own_key, value
            return
        for key, each in value.items():
            if each is not None:
                yield key, each if isinstance(each, dict) else {"position": each}


def _field(character: dict[str, Any], name: str) -> str:
    value = _at(character, name)
    if value is None and name == "position":
        value = [character[axis] for axis in "xyz" if axis in character] or None
    return _short(value)
