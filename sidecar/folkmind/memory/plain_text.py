"""Keeps stored text from posing as the structure of a prompt."""

import re
from functools import lru_cache

from folkmind.memory.bbcode import without_bbcode
from folkmind.memory.entries import gist, one_line
from folkmind_protocol.memories import Memory

_MAY_BE_MARKUP = re.compile(r"[<＜\[=#`~]|---").search
# Controls that are not white space, direction overrides, and the invisible tag characters.
_HIDDEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2060-\u2069\ufeff"
    "\U000e0000-\U000e007f]"
)
# Comparisons ("3 < 4") and hearts ("<3") stay as they are.
_TAG_OPENING = re.compile(r"[<＜](?![\d=-]| [^\W_])")
_CONTROL_WORD = re.compile(r"\[(/\w+|[A-Z]+(?:_[A-Z]+)+|INST)\]")
_RULE = re.compile(r"([=#`~-])\1{2,}")
_REMEMBERED_LENGTH = 400


def plain_text(text: str) -> str:
    """One line with no BBCode, tag, chat control word or ruled heading. Prose is unchanged.

    Put the result after a bullet or a label: alone on a line, any words can read as a heading.
    """
    return _remembered(text) if len(text) <= _REMEMBERED_LENGTH else _neutralised(text)


def plain_gist(memory: Memory) -> str:
    return gist(memory, plain_text) if memory.summary else plain_text(memory.content)


def _neutralised(text: str) -> str:
    if not text.isprintable():
        text = _HIDDEN.sub("", text)
    text = one_line(without_bbcode(text))
    if _MAY_BE_MARKUP(text):
        text = _RULE.sub(r"\1", _CONTROL_WORD.sub(r"(\1)", _TAG_OPENING.sub("‹", text)))
    return text


# One prompt mostly repeats the lines of the one before.
_remembered = lru_cache(maxsize=2048)(_neutralised)


def plain_lines(text: str, prefix: str = "- ") -> list[str]:
    """For text whose line breaks matter: each line that is not blank, behind a prefix."""
    lines = (plain_text(line) for line in text.splitlines())
    return [line if line.startswith(prefix) else prefix + line for line in lines if line]
