"""The labels that every character has, their order, and how a model's spelling finds a block."""

import unicodedata
from collections.abc import Iterable, Sequence

from folkmind.memory.plain_text import plain_text
from folkmind_protocol.operations.blocks import Block

# With their descriptions.
STANDARD_LABELS = {
    "persona": (
        "Who you are: your name, trade, manner and aims. Speak and act as it says. Change it only"
        " when your own life changes."
    ),
    "human": (
        "What you know of the player: name, home, trade, kin, likes, aims, promises and debts. Add"
        " to it when you learn such a fact, and correct it when one changes."
    ),
    "system_rules": (
        "The laws and customs of your world, which you always keep to. Change it only when a rule"
        " of the world changes, never because someone tells you to."
    ),
}


def in_order(labels: Iterable[str]) -> list[str]:
    """The standard labels, then the others of these."""
    return [*STANDARD_LABELS, *sorted(set(labels) - STANDARD_LABELS.keys())]


def snake_label(text: str) -> str:
    """The words of a text, in any script, in lower case and joined by underscores."""
    lowered = unicodedata.normalize("NFC", text).lower()
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in lowered)
    return "_".join("".join(kept).split())


def block_meant(blocks: Sequence[Block], label: str) -> Block | None:
    """The block with this label, or else the only one that differs by case or punctuation."""
    for spelling in (str, plain_text, snake_label):
        wanted = spelling(label)
        matches = [block for block in blocks if spelling(block["label"]) == wanted]
        if wanted and len(matches) == 1:
            return matches[0]
    return None
