"""What the tools that write blocks would do, decided before anything is changed."""

from collections.abc import Sequence
from typing import NamedTuple

from folkmind.blocks import facts, tools
from folkmind.blocks.labels import block_meant, snake_label
from folkmind.blocks.mistakes import Mistake, cited
from folkmind.blocks.rendering import free_space, value_lines
from folkmind.blocks.tool_calls import ToolCall
from folkmind_protocol.operations.blocks import (
    MAX_BLOCK_DESCRIPTION_LENGTH,
    MAX_BLOCK_LABEL_LENGTH,
    Block,
    BlockSettings,
)

_OR_ARCHIVE = "or use archival_memory_insert."


class Outcome(NamedTuple):
    """The block as it is to be, and what to tell the model."""

    block: Block
    reply: str


def fits(block: Block, value: str) -> bool:
    """A block that a lowered limit has left overfull may still shrink."""
    return len(value) <= block["limit"] or len(value) < len(block["value"])


def decide(call: ToolCall, blocks: Sequence[Block], settings: BlockSettings) -> Outcome:
    if call.tool is tools.CREATE:
        return _create(call.texts, blocks, settings)
    block = _writable(blocks, call.texts["label"])
    label = cited(block["label"])
    if call.tool is tools.APPEND:
        value = facts.appended(block["value"], call.texts["text_to_append"])
    elif call.tool is tools.REPLACE_FACT:
        value = _with_fact_replaced(block, call.texts["old_fact"], call.texts["new_fact"])
    else:
        value = call.texts["new_value"]
    if value == block["value"]:
        return Outcome(block, f"The block {label} already says that.")
    if not fits(block, value):
        raise Mistake(
            f"the block {label} would have {len(value)} characters, and holds {block['limit']}."
            f" Use fewer words, or shorten the whole block with core_memory_replace, {_OR_ARCHIVE}"
        )
    changed = block.copy()
    changed["value"] = value
    return Outcome(changed, f"Saved in the block {label}. {free_space(changed)} characters free.")


def _writable(blocks: Sequence[Block], label: str) -> Block:
    block = block_meant(blocks, label)
    if block is None:
        raise Mistake(f"you have no block {cited(label)}. {_choices(blocks)}")
    if block["read_only"]:
        raise Mistake(f"the block {cited(block['label'])} is read-only. {_choices(blocks)}")
    return block


def _choices(blocks: Sequence[Block]) -> str:
    labels = [block["label"] for block in blocks if not block["read_only"]]
    if not labels:
        return "If it is worth keeping, use archival_memory_insert."
    hint = ' (facts about the player go in "human")' if "human" in labels else ""
    listed = ", ".join(map(cited, labels))
    return f"If it is worth keeping, write to one of the labels {listed}{hint}, {_OR_ARCHIVE}"


def _with_fact_replaced(block: Block, old: str, new: str) -> str:
    try:
        return facts.with_fact_replaced(block["value"], old, new)
    except facts.NotOnePlace as error:
        label, text = cited(block["label"]), " ".join(value_lines(block))
        if error.places:
            cause = f"{cited(old)} stands {error.places} times in the block {label}."
            cure = "more of the words around it as old_fact."
        else:
            cause = f"{cited(old)} is not in the block {label}."
            cure = "old_fact copied from the block, or add a new fact with core_memory_append."
        raise Mistake(
            f'{cause} It says: "{text}" Call core_memory_replace_fact again with {cure}'
        ) from None


def _create(texts: dict[str, str], blocks: Sequence[Block], settings: BlockSettings) -> Outcome:
    label, value, description = snake_label(texts["label"]), texts["value"], texts["description"]
    if not 0 < len(label) <= MAX_BLOCK_LABEL_LENGTH:
        raise Mistake(
            f"a label needs 1 to {MAX_BLOCK_LABEL_LENGTH} letters, digits or underscores."
            ' Call memory_create again with one such as "harbour_feud".'
        )
    if known := next((block for block in blocks if snake_label(block["label"]) == label), None):
        cure = "Add to it with core_memory_append, or correct it with core_memory_replace_fact."
        raise Mistake(
            f"you already have the block {cited(known['label'])}."
            f" {_choices(blocks) if known['read_only'] else cure}"
        )
    if len(blocks) >= settings.max_blocks:
        raise Mistake(f"you have no room for another block. {_choices(blocks)}")
    for name, text, limit in (
        ("value", value, settings.default_limit),
        ("description", description, MAX_BLOCK_DESCRIPTION_LENGTH),
    ):
        if len(text) > limit:
            raise Mistake(
                f"{name} has {len(text)} characters, and the limit is {limit}."
                f" Call memory_create again with fewer words, {_OR_ARCHIVE}"
            )
    block = Block(
        label=label,
        value=value,
        description=description,
        limit=settings.default_limit,
        read_only=False,
        shared=False,
    )
    return Outcome(block, f"Created the block {cited(label)}. {free_space(block)} characters free.")
