"""A character's blocks as sections of a prompt."""

from collections.abc import Iterator

from folkmind.memory.plain_text import plain_text
from folkmind.prompt.budget import Item, Section
from folkmind.prompt.excerpts import sentences
from folkmind.prompt.tokens import estimate_tokens
from folkmind.prompt.wording import Wording
from folkmind_protocol.operations.blocks import Block

# Blocks have first claim on this share of a budget. Beyond it they compete with memories.
_RESERVED_SHARE = 0.6
_RESERVED = 1.0
_BEYOND_RESERVE = 0.7


def block_sections(blocks: list[Block], budget: int, wording: Wording) -> list[Section]:
    """Blocks that are too long lose their ends evenly, so that no one of them starves the rest."""
    sections = [_section(block, wording) for block in blocks]
    by_depth = []
    for section in sections:
        depth = 0
        for item in section.items:
            tokens = estimate_tokens(item.text)
            by_depth.append((depth, tokens, item))
            depth += tokens
    by_depth.sort(key=lambda entry: entry[0])
    room = budget * _RESERVED_SHARE
    for depth, tokens, item in by_depth:
        room -= tokens
        share = _RESERVED if room >= 0 or not depth else _BEYOND_RESERVE
        item.usefulness = share - depth * 1e-7
    return sections


def _section(block: Block, wording: Wording) -> Section:
    label = plain_text(block["label"]).replace('"', "'").replace(">", "›")
    items: list[Item] = []
    for text in _pieces(block["value"], wording):
        items.append(Item(block["label"], text, _RESERVED, items[-1] if items else None))
    heading = wording.fill("block_heading", label=label)
    return Section("blocks", heading, items, wording.fill("block_ending"))


def _pieces(value: str, wording: Wording) -> Iterator[str]:
    # A template that closes its line must not lose that end.
    divisible = wording.templates["block_line"].endswith("{text}")
    for line in value.splitlines():
        if text := plain_text(line).removeprefix("- "):
            first, *rest = sentences(text) if divisible else [text]
            yield "\n" + wording.fill("block_line", text=first)
            yield from rest
