"""Joins all that a character could be told into one prompt."""

from typing import NamedTuple

from folkmind.memory.plain_text import plain_text
from folkmind.prompt.blocks import block_sections
from folkmind.prompt.budget import Item, Section, fit
from folkmind.prompt.excerpts import excerpt
from folkmind.prompt.memories import Mark
from folkmind.prompt.recollection import Recollection, memory_sections
from folkmind.prompt.relationships import Company, relationship_section
from folkmind.prompt.tokens import TokenCounter, estimate_tokens
from folkmind.prompt.wording import Wording
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.blocks import Block
from folkmind_protocol.operations.prompts import BuiltPrompt, PromptItem

# A character's own memories count for a little more than the campaign's.
_HISTORY_WEIGHT = 0.85
_DAY_USEFULNESS = 0.99
_STABLE_FIRST = (
    *("blocks", "important", "events", "status", "trends"),
    *("relationships", "beliefs", "day", "shared", "recent", "relevant"),
)


class Material(NamedTuple):
    blocks: list[Block]
    history: list[Section]
    company: list[Company]
    recollections: list[Recollection]
    query: str = ""
    language: str = "english"
    """The language of search."""
    mark: Mark = lambda memory, text: text
    day: str = ""


def assemble(
    material: Material, budget: int, now: float, wording: Wording, count: TokenCounter
) -> tuple[BuiltPrompt, list[Memory]]:
    """Returns the prompt, and the memories in it."""
    said = {
        plain_text(line).removeprefix("- ").casefold()
        for block in material.blocks
        for line in block["value"].splitlines()
    }

    def shorten(text: str, room: int, count: TokenCounter) -> str:
        return excerpt(text, material.query, material.language, room, count)

    sections, memories, remembered = memory_sections(
        material.recollections, said, now, wording, shorten, material.mark
    )
    said |= remembered.keys()
    sections += block_sections(material.blocks, budget, wording)
    sections += [_weighed(section, remembered) for section in material.history]
    sections.append(relationship_section(material.company, said, wording))
    if material.day:
        sections.append(Section("day", "", [Item("day", material.day, _DAY_USEFULNESS)]))
    sections.sort(key=lambda section: _STABLE_FIRST.index(section.name))

    text, tokens, kept = fit(sections, budget, count)
    entries = [(section.name, item) for section in sections for item in section.items]
    prompt = BuiltPrompt(
        text=text,
        tokens=tokens,
        exact=count is not estimate_tokens,
        included=_listed([entry for entry in entries if entry[1] in kept]),
        cut=_listed([entry for entry in entries if kept.get(entry[1]) != entry[1].text]),
    )
    return prompt, [memories[item] for _, item in entries if item in kept and item in memories]


def _weighed(history: Section, remembered: dict[str, Item]) -> Section:
    """An event that the character remembers is told once, as the memory."""
    items = []
    for item in history.items:
        item.usefulness *= _HISTORY_WEIGHT
        if history.name == "events" and (memory := remembered.get(item.id.casefold())):
            memory.usefulness = max(memory.usefulness, item.usefulness)
        else:
            items.append(item)
    return Section(history.name, history.heading, items)


def _listed(entries: list[tuple[str, Item]]) -> list[PromptItem]:
    unique = dict.fromkeys((section, item.id) for section, item in entries)
    return [PromptItem(section=section, id=item_id) for section, item_id in unique]
