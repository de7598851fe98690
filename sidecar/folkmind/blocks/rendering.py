"""Blocks as prompt text."""

from collections.abc import Iterable

from folkmind.memory.plain_text import plain_lines, plain_text
from folkmind_protocol.operations.blocks import Block


def free_space(block: Block) -> int:
    return max(0, block["limit"] - len(block["value"]))


def value_lines(block: Block) -> list[str]:
    return plain_lines(block["value"]) or ["(empty)"]


def render_block(block: Block, *, editable: bool = True) -> str:
    """One block. A model without the tools needs neither its purpose nor its room: `editable`."""
    label = plain_text(block["label"]).replace('"', "'").replace(">", "›")
    lines = [f'<block label="{label}">']
    if editable:
        if purpose := plain_text(block["description"]):
            lines.append(f"Purpose: {purpose}")
        lines.append(_access(block))
    return "\n".join([*lines, *value_lines(block), "</block>"])


def render_blocks(blocks: Iterable[Block]) -> str:
    return "\n".join(map(render_block, blocks))


def _access(block: Block) -> str:
    if block["read_only"]:
        return "Read-only: you cannot change it."
    shared = " Others read it too." if block["shared"] else ""
    return f"Room: {free_space(block)} of {block['limit']} characters free.{shared}"
