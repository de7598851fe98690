"""Fits sections of prompt text into a number of tokens."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from folkmind.prompt.tokens import TokenCounter

# No tokenizer averages this many characters to a token, so longer text is not worth counting.
_CHARACTERS_IN_A_TOKEN = 32
# What is shortened leaves room for the rest, unless the budget is too small to share.
_SHORTENED_SHARE = 3
_SHORTENED_TOKENS = 80


@dataclass(eq=False, slots=True)
class Item:
    """Goes in whole, unless it can be shortened. `text` begins with its own line break or space.

    An item that `needs` another is left out without it, and must not be the more useful.
    """

    id: str
    text: str
    usefulness: float
    needs: "Item | None" = None
    shorten: Callable[[int, TokenCounter], str] | None = None
    """Gives a text of at most that many tokens, or an empty one."""


@dataclass(eq=False, slots=True)
class Section:
    name: str
    heading: str
    items: list[Item] = field(default_factory=list)
    ending: str = ""


class Fit(NamedTuple):
    text: str
    tokens: int
    kept: dict[Item, str]
    """With the text that went in."""


def render(sections: Iterable[Section], kept: dict[Item, str] | None = None) -> str:
    """A section without items leaves no trace."""
    texts = []
    for section in sections:
        if body := "".join(
            [item.text if kept is None else kept.get(item, "") for item in section.items]
        ):
            texts.append(_framed(section, body))
    return "\n\n".join(texts)


def fit(sections: list[Section], budget: int, count: TokenCounter) -> Fit:
    """Takes items from the most useful down. One that is too large does not shut out the rest."""
    offered = [(item, section) for section in sections for item in section.items]
    offered.sort(key=lambda pair: -pair[0].usefulness)
    kept: dict[Item, str] = {}
    opened: set[Section] = set()
    room, allowance = budget, max(budget // _SHORTENED_SHARE, _SHORTENED_TOKENS)

    def cost_of(text: str, section: Section) -> int:
        if section not in opened:
            text = ("\n\n" if kept else "") + _framed(section, text)
        return count(text) if len(text) <= room * _CHARACTERS_IN_A_TOKEN else budget + 1

    def is_long(text: str) -> bool:
        most = min(allowance, budget // 2)
        return len(text) > most and (
            len(text) > most * _CHARACTERS_IN_A_TOKEN or count(text) > most
        )

    for item, section in offered:
        if item.needs and item.needs not in kept:
            continue
        text, cost = item.text, cost_of(item.text, section)
        if cost > room and item.shorten and is_long(text):
            text = item.shorten(min(allowance, room - cost_of("", section)), count)
            cost = cost_of(text, section)
        if text and cost <= room:
            room -= cost
            opened.add(section)
            kept[item] = text
    while True:
        # A real tokenizer may count the whole differently from its parts.
        text = render(sections, kept)
        tokens = count(text) if text else 0
        if tokens <= budget:
            return Fit(text, tokens, kept)
        kept.popitem()


def _framed(section: Section, body: str) -> str:
    ending = section.ending and f"\n{section.ending}"
    return f"{section.heading}{body}{ending}".lstrip("\n")
