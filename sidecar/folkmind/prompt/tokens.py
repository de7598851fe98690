"""Counts tokens without knowing the model."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

TokenCounter: TypeAlias = Callable[[str], int]

# Capitalised words are cut finer, since invented names are in no vocabulary. A digit, a mark or a
# line break is a token of its own, as is a character of any script but Latin and Cyrillic.
_PIECES = re.compile("[a-z]{1,4}|[A-Z][a-z]{0,2}|[\u0430-\u044f]{1,2}|[^ ]").findall
# Models spell rare characters in bytes: allow for one in four of the wide ones, and every emoji.
_WIDE_RUNS = re.compile("[\u0900-\ud7ff]{4}").findall
_EMOJI = re.compile("[\u2300-\u2bff\U00010000-\U0010ffff]").findall
_REMEMBERED_LENGTH = 400


def estimate_tokens(text: str) -> int:
    """Errs on the high side, so that a budget holds whichever model reads the text."""
    if len(text) <= _REMEMBERED_LENGTH:
        return _remembered(text)
    # The lines of a whole prompt have just been counted, each with the break before it.
    first, *others = text.split("\n")
    return _in_line(first) + sum(_in_line("\n" + line) for line in others)


def _in_line(line: str) -> int:
    return _remembered(line) if len(line) <= _REMEMBERED_LENGTH else _estimate(line)


def _estimate(text: str) -> int:
    count = len(_PIECES(text))
    return count if text.isascii() else count + len(_WIDE_RUNS(text)) + 2 * len(_EMOJI(text))


# One prompt mostly repeats the lines of the one before.
_remembered = lru_cache(maxsize=2048)(_estimate)
