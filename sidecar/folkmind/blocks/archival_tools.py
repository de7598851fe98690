"""Between the archival tools and a character's ordinary memories."""

from collections.abc import Callable, Sequence

from folkmind.blocks.mistakes import Mistake, cited
from folkmind.blocks.tool_calls import ToolCall
from folkmind.memory.plain_text import plain_text
from folkmind_protocol import limits
from folkmind_protocol.memories import Memory, NewMemory

NOTE_CATEGORY = "note"
STORED = "Stored in your archive."
# So that one long memory cannot fill a small model's context.
_SHOWN_LENGTH = 2000


def note(call: ToolCall) -> NewMemory:
    given = (tag.strip() for tag in call.texts["tags"].split(","))
    tags = list(dict.fromkeys(filter(None, given)))
    if len(tags) > limits.MAX_LABELS or any(len(tag) > limits.MAX_NAME_LENGTH for tag in tags):
        raise Mistake(
            "the tags are too many or too long. Call archival_memory_insert again with a few"
            " keywords, separated by commas."
        )
    return NewMemory(content=call.texts["content"], category=NOTE_CATEGORY, tags=tags)


def search_reply(query: str, found: Sequence[Memory], when: Callable[[int], str]) -> str:
    if not found:
        return (
            f"You remember nothing about {cited(query)}. Try other words once, or say that you do"
            " not know."
        )
    lines = (f"- [{when(memory.timestamp)}, {_origin(memory)}] {_text(memory)}" for memory in found)
    return "\n".join(["You remember, best match first:", *lines])


def _origin(memory: Memory) -> str:
    if memory.source:
        origin = f"heard from {plain_text(memory.source).replace(']', ')')}"
    else:
        # A note may hold what the character was told, so it must not pass for something seen.
        origin = "your own note" if memory.category == NOTE_CATEGORY else "first-hand"
    return f"{origin}, secret" if memory.secret else origin


def _text(memory: Memory) -> str:
    text = plain_text(memory.content)
    return text if len(text) <= _SHOWN_LENGTH else f"{text[:_SHOWN_LENGTH]}... (cut short)"
