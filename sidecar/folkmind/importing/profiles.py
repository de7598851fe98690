"""Turns a long text about a character into a persona, and into memories that a search can find."""

import hashlib
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from folkmind.importing.findings import Findings
from folkmind_protocol.memories import NewMemory

# Stored in players' worlds. By it, the next import finds the passages that a file no longer has.
PASSAGE_PREFIX = "passage-"
# About 150 tokens, so that a small prompt has room for a few.
_PASSAGE_LENGTH = 500
_MAX_LENGTH = 4_000_000
# Below the importance at which gossip begins: a description is no news.
_PERSONA_IMPORTANCE = 0.1
_AFTER_SENTENCE = re.compile(r"(?<=[.!?…;] )|(?<=[.!?][\"”’*)\]] )|(?<=[。！？；])(?![」』”])")


@dataclass(frozen=True)
class Profile:
    persona: str
    memories: list[NewMemory]


def profile_of(text: str, persona_length: int) -> Profile:
    """The persona is the text's beginning, and the memories hold all of it."""
    lines = list(_lines(text))
    count = length = 0
    while count < len(lines) and (length := length + len(lines[count]) + 1) <= persona_length:
        count += 1
    # Line for line, since a prompt leaves out a memory that is a line of a block.
    opening = [_memory(line, importance=_PERSONA_IMPORTANCE) for line in lines[:count]]
    rest = [_memory(passage, importance=0.5) for passage in _joined(lines[count:])]
    return Profile("\n".join(lines[:count]), distinct(opening + rest))


def passages_of(text: str, **fields: Any) -> list[NewMemory]:
    return [_memory(passage, **fields) for passage in _joined(_lines(text))]


def distinct(memories: Iterable[NewMemory]) -> list[NewMemory]:
    """Without repeats, and without lines that are only a rule or a bracket."""
    by_id = {memory.id: memory for memory in memories if re.search(r"[^\W_]", memory.content)}
    return list(by_id.values())


def require_bounded(texts: Iterable[str], place: str, findings: Findings) -> None:
    if sum(map(len, texts)) > _MAX_LENGTH:
        raise findings.error(place, f"has more than {_MAX_LENGTH} characters of text; split it up")


def _memory(content: str, **fields: Any) -> NewMemory:
    digest = hashlib.sha256(content.encode()).hexdigest()[:16]
    return NewMemory(id=PASSAGE_PREFIX + digest, content=content, **fields)


def _lines(text: str) -> Iterator[str]:
    """A line that is too long is broken after a sentence, or else between words."""
    for line in text.replace("\0", "").splitlines():
        sentences = _AFTER_SENTENCE.split(" ".join(line.split()))
        pieces = (
            piece
            for sentence in sentences
            for piece in (
                [sentence]
                if len(sentence) <= _PASSAGE_LENGTH
                else textwrap.wrap(sentence, _PASSAGE_LENGTH, drop_whitespace=False)
            )
        )
        yield from _joined(pieces, "")


def _joined(pieces: Iterable[str], separator: str = "\n") -> Iterator[str]:
    passage = ""
    for piece in pieces:
        if passage.strip() and len(passage) + len(separator) + len(piece) > _PASSAGE_LENGTH:
            yield passage.strip()
            passage = ""
        passage += separator + piece if passage else piece
    if passage.strip():
        yield passage.strip()
