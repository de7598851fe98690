"""Reads a lorebook, as cards, SillyTavern, NovelAI, Agnai and RisuAI write it."""

import re
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, model_validator

from folkmind.importing.findings import Findings
from folkmind.importing.macros import resolved
from folkmind.importing.profiles import distinct, passages_of, require_bounded
from folkmind.importing.spellings import is_name, tidy_name
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.validation import quoted, validate

_TEXT_KEYS = ("content", "text", "entry")
_KEYWORD_KEYS = ("keys", "key", "keywords")
_DECORATOR = re.compile(r"^@@.*$", re.MULTILINE)
_PATTERN = re.compile(r"/.+/[a-z]*")

Keywords = Annotated[
    list[str], BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given)
]


class Lenient(BaseModel, coerce_numbers_to_str=True, defer_build=True):
    """Each program adds keys of its own, and writes null or "" for what it lacks."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise ValueError("should be an object in curly braces")
        return {key: value for key, value in given.items() if value not in (None, "", [])}


def named(*keys: str, default: Any) -> Any:
    return Field(default, validation_alias=AliasChoices(*keys))


class _Entry(Lenient):
    content: str = named(*_TEXT_KEYS, default="")
    keys: Keywords = named(*_KEYWORD_KEYS, default=[])
    secondary_keys: Keywords = named("secondary_keys", "keysecondary", "secondkey", default=[])
    title: str = named("name", "comment", "displayName", default="")
    constant: bool = named("constant", "forceActivation", "alwaysActive", default=False)
    enabled: bool = True
    disable: bool = False


def is_lorebook(document: object) -> bool:
    if not isinstance(document, dict):
        return False
    return document.get("spec") == "lorebook_v3" or any(
        isinstance(entry, dict) and entry.keys() & _TEXT_KEYS and entry.keys() & _KEYWORD_KEYS
        for entry in _entries(document) or ()
    )


def title_of(book: dict[str, Any]) -> str:
    name = _body(book).get("name")
    return tidy_name(name) if isinstance(name, str) and is_name(name) else ""


def read_lore(
    book: dict[str, Any], character: str, player: str, findings: Findings
) -> list[NewMemory]:
    given = _entries(book)
    if given is None:
        raise findings.error("", 'has a lorebook without a list of "entries"; export it again')
    if len(given) > limits.MAX_COUNT:
        raise findings.error("", f"has more than {limits.MAX_COUNT} entries; split it up")
    entries = [
        validate(_Entry, entry, findings.at(f"entry {number}"), ErrorCode.INVALID_IMPORT)
        for number, entry in enumerate(given, 1)
    ]
    require_bounded((entry.content for entry in entries), "", findings)
    memories = []
    for number, entry in enumerate(entries, 1):
        place = f"entry {number}" + (f" ({quoted(entry.title)})" if entry.title else "")
        memories += _memories(entry, character, player, place, findings)
    if len(memories) > limits.MAX_COUNT:
        raise findings.error("", f"makes more than {limits.MAX_COUNT} memories; split it up")
    return distinct(memories)


def _memories(
    entry: _Entry, character: str, player: str, place: str, findings: Findings
) -> list[NewMemory]:
    decorators = {line.split()[0] for line in _DECORATOR.findall(entry.content)}
    is_forced = "@@activate" in decorators
    if entry.disable or not entry.enabled or ("@@dont_activate" in decorators and not is_forced):
        findings.warn(place, "is switched off, and was left out")
        return []
    text = resolved(_DECORATOR.sub("", entry.content), character, player, place, findings)
    if not text:
        findings.warn(place, "has no text, and was left out")
        return []
    if entry.secondary_keys or decorators - {"@@activate", "@@dont_activate"}:
        findings.warn(place, "its secondary keys and @@ rules were left out: any key finds it")
    keys = [resolved(key, character, player, place, findings) for key in entry.keys if key.strip()]
    tags = [key for key in keys if is_name(key) and not _PATTERN.fullmatch(key)]
    tags = tags[: limits.MAX_LABELS]
    if tags != keys:
        findings.warn(place, "keys that are patterns, too long or too many were left out")
    return passages_of(
        text,
        category="lore",
        tags=list(dict.fromkeys(tags)),
        pinned=entry.constant or is_forced,
        metadata={"title": entry.title[: limits.MAX_NAME_LENGTH]} if entry.title else {},
    )


def _body(book: dict[str, Any]) -> dict[str, Any]:
    return book["data"] if isinstance(book.get("data"), dict) else book


def _entries(book: dict[str, Any]) -> list[Any] | None:
    entries = book.get("data") if book.get("type") == "risu" else _body(book).get("entries")
    if isinstance(entries, dict):
        return list(entries.values())
    return entries if isinstance(entries, list) else None
