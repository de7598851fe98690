"""Fits sections of prompt text into a number of tokens."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from folkmind.prompt.tokens import TokenCounter

# No tokenizer averages this many characters to a token, so longer text is not worth counting.
_CHARACTERS_IN_A_TOKEN = 32


@dataclass(eq=False, slots=True)
class Item:
    """What goes in whole or not at all. `text` begins with its own line break or space.

    An item that `needs` another is left out without it, and must not be the more useful.
    """

    id: str
    text: str
    usefulness: float
    needs: "Item | None" = None


@dataclass(eq=False, slots=True)
class Section:
    name: str
    heading: str
    items: list[Item] = field(default_factory=list)
    ending: str = ""


class Fit(NamedTuple):
    text: str
    tokens: int
    kept: set[Item]


def render(sections: Iterable[Section], kept: set[Item] | None = None) -> str:
    """A section without items leaves no trace."""
    texts = []
    for section in sections:
        if body := "".join(item.text for item in section.items if kept is None or item in kept):
            texts.append(_framed(section, body))
    return "\n\n".join(texts)


def fit(sections: list[Section], budget: int, count: TokenCounter) -> Fit:
    """Takes items from the most useful down. One that is too large does not shut out the rest."""
    offered = [(item, section) for section in sections for item in section.items]
    offered.sort(key=lambda pair: -pair[0].usefulness)
    kept: dict[Item, None] = {}
    opened: set[Section] = set()
    room = budget
    for item, section in offered:
        if item.needs and item.needs not in kept:
            continue
        added = item.text
        if section not in opened:
            added = ("\n\n" if kept else "") + _framed(section, added)
        if len(added) <= room * _CHARACTERS_IN_A_TOKEN and (cost := count(added)) <= room:
            room -= cost
            opened.add(section)
            kept[item] = None
    while True:
        # A real tokenizer may count the whole differently from its parts.
        text = render(sections, set(kept))
        tokens = count(text) if text else 0
        if tokens <= budget:
            return Fit(text, tokens, set(kept))
        kept.popitem()


def _framed(section: Section, body: str) -> str:
    ending = section.ending and f"\n{section.ending}"
    return f"{section.heading}{body}{ending}".lstrip("\n")
