"""Adds a fact to a block's text, or replaces one, and leaves the rest as it is."""

import re
import unicodedata
from collections.abc import Iterator

from folkmind.memory.plain_text import plain_text

# Prompts put a bullet before each line, and models copy it.
_BULLET = re.compile(r"^[ \t]*- ", re.MULTILINE)
_SENTENCE_ENDS = ".,;!。，；！"
# Thai, Lao, Tibetan, Myanmar, Khmer and CJK, where a word may end at any letter.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)


class NotOnePlace(Exception):
    """The words to replace stand in no place, or in several."""

    def __init__(self, places: int) -> None:
        self.places = places


def without_bullets(text: str) -> str:
    return _BULLET.sub("", text)


def appended(value: str, fact: str) -> str:
    """The value with the fact on a new line, or as it was if it already has that line."""
    known = set(map(_gist, value.splitlines()))
    if all(_gist(line) in known for line in fact.splitlines() if line.strip()):
        return value
    return f"{value.rstrip()}\n{fact}" if value.strip() else fact


def with_fact_replaced(value: str, old: str, new: str) -> str:
    """Finds `old` as whole words, as stored or as a prompt shows it. Raises `NotOnePlace`."""
    stored = value.splitlines()
    shown = [plain_text(line) for line in stored]
    for pattern, replacement in _readings(old, new):
        for lines in (stored, shown):
            text = "\n".join(lines)
            places = list(_places(pattern, text))
            if len(places) > 1:
                raise NotOnePlace(len(places))
            if places:
                start, end = places[0]
                before, after = text[:start].split("\n"), text[end:].split("\n")
                changed = _joined(before[-1], replacement, after[0])
                kept_after = stored[len(stored) - len(after) + 1 :]
                return "\n".join([*stored[: len(before) - 1], *changed, *kept_after])
    raise NotOnePlace(0)


def _gist(line: str) -> str:
    return without_bullets(plain_text(line)).rstrip(_SENTENCE_ENDS).casefold()


def _readings(old: str, new: str) -> Iterator[tuple[re.Pattern[str], str]]:
    """From the most literal to the most forgiving, each with the replacement that suits it."""
    bare_old, bare_new = without_bullets(old), without_bullets(new)
    unended = bare_old.rstrip(_SENTENCE_ENDS), bare_new.rstrip(_SENTENCE_ENDS)
    for words, replacement in dict.fromkeys([(old, new), (bare_old, bare_new), unended]):
        if words.split():
            for flags in (re.NOFLAG, re.IGNORECASE):
                yield re.compile(r"\s+".join(map(re.escape, words.split())), flags), replacement


def _places(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while match := pattern.search(text, position):
        start, end = match.span()
        if _splits_a_word(text, start) or _splits_a_word(text, end):
            position = start + 1
        else:
            position = end
            yield start, end


def _splits_a_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and all(
        unicodedata.category(char)[0] in "LMN" and not _UNSPACED.match(char)
        for char in text[at - 1 : at + 1]
    )


def _joined(before: str, replacement: str, after: str) -> list[str]:
    """The changed line, with no doubled full stop, or no line if the change left it empty."""
    if replacement:
        doubled = replacement[-1] in _SENTENCE_ENDS and after.startswith(tuple(_SENTENCE_ENDS))
        return [before + (replacement[:-1] if doubled else replacement) + after]
    if not without_bullets(before).strip() or before.rstrip()[-1] in _SENTENCE_ENDS:
        after = after.lstrip(_SENTENCE_ENDS + " ")
    elif not after[:1].isalnum():
        before = before.rstrip()
    line = before + after
    return [line.rstrip()] if without_bullets(line).strip() else []
