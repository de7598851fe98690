"""The memory tools as a model is told of them."""

from typing import Any, Literal, NamedTuple

from folkmind_protocol.operations.blocks import ToolFormat


class Parameter(NamedTuple):
    """`aliases` are other names that models give it. They are accepted, but never offered."""

    name: str
    description: str
    required: bool = True
    aliases: tuple[str, ...] = ()
    type: Literal["string", "integer"] = "string"


class Tool(NamedTuple):
    name: str
    description: str
    parameters: tuple[Parameter, ...]

    def schema(self) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": {
                each.name: {"type": each.type, "description": each.description}
                for each in self.parameters
            },
            "required": [each.name for each in self.parameters if each.required],
        }


DEFAULT_RESULTS = 5
MAX_RESULTS = 20

_LABEL = Parameter("label", 'The label of a block that you have, such as "human".')

CREATE = Tool(
    "memory_create",
    "Start a new block for a subject that fits none of your blocks and will keep coming up: a"
    " quest you share, a feud, a long bargain. IMPORTANT: this is rarely right. A fact about the"
    ' player goes in "human", and a single event goes in the archive. Example: you take on an'
    ' apprentice and will follow her progress -> label "apprentice".',
    (
        Parameter("label", 'A short new name in snake_case, such as "harbour_feud".'),
        Parameter("value", "What you know so far.", required=False, aliases=("content",)),
        Parameter("description", "One sentence on what belongs in it.", required=False),
    ),
)
REPLACE = Tool(
    "core_memory_replace",
    "Rewrite a whole block. Use it when a block is full or muddled, or most of it is no longer"
    " true. IMPORTANT: whatever you leave out is erased, so repeat every fact that still holds. To"
    " change one fact, use core_memory_replace_fact. Example: five lines on an old debt -> the"
    ' same block with "Paid back the ten crowns." in their place.',
    (
        _LABEL,
        Parameter(
            "new_value", "The block's whole new text.", aliases=("value", "new_content", "content")
        ),
    ),
)
APPEND = Tool(
    "core_memory_append",
    "Add one short, lasting fact to a block. IMPORTANT: use it at once, unasked, when the player"
    " tells you a name, home, trade, relative, liking, fear, aim or promise that you did not know."
    " Not for small talk, nor for a fact that contradicts the block. Example: the player says"
    ' "Deep water frightens me" -> label "human", text_to_append "Afraid of deep water."',
    (
        _LABEL,
        Parameter(
            "text_to_append",
            "The fact, in one short sentence.",
            aliases=("content", "text", "value"),
        ),
    ),
)
REPLACE_FACT = Tool(
    "core_memory_replace_fact",
    "Correct one fact in a block and keep the rest. IMPORTANT: use it at once, unasked, when"
    " something in a block stops being true: a move, a new trade, a change of taste, a debt paid."
    ' Example: the block says "Rides a grey mare." and the player says "I swapped the mare for a'
    ' camel" -> old_fact "Rides a grey mare.", new_fact "Rides a camel."',
    (
        _LABEL,
        Parameter(
            "old_fact",
            "The outdated words, copied from the block.",
            aliases=("old_content", "old_value", "old_text"),
        ),
        Parameter(
            "new_fact",
            "The words to put in their place. Empty to remove them.",
            aliases=("new_content", "new_value", "new_text"),
        ),
    ),
)
INSERT = Tool(
    "archival_memory_insert",
    "Store something in your archive, which has room for everything but is seen only when you"
    " search it. IMPORTANT: use it at once, unasked, for stories, directions, recipes, terms of a"
    " deal and events. Keep every name and number, and say who told you. Example: content"
    ' "Tamsin says the toll is two coppers by day and five by night", tags "toll,travel".',
    (
        Parameter("content", "The details, clear without the conversation.", aliases=("text",)),
        Parameter("tags", "A few keywords, separated by commas.", required=False),
    ),
)
SEARCH = Tool(
    "archival_memory_search",
    "Search all that you have seen, heard or archived. IMPORTANT: use it before you answer about"
    " a past event, person or place that your blocks do not cover. If nothing is found, you do not"
    ' remember: never make it up. Example: "What did the toll come to?" -> query "toll".',
    (
        Parameter("query", "The names and words that the memory would hold."),
        Parameter(
            "limit",
            f"The most results to give: {DEFAULT_RESULTS} if absent, at most {MAX_RESULTS}.",
            required=False,
            aliases=("count",),
            type="integer",
        ),
    ),
)

TOOLS = {tool.name: tool for tool in (CREATE, REPLACE, APPEND, REPLACE_FACT, INSERT, SEARCH)}


def definitions(form: ToolFormat) -> list[dict[str, Any]]:
    return [definition(tool.name, tool.description, tool.schema(), form) for tool in TOOLS.values()]


def definition(name: str, purpose: str, schema: dict[str, Any], form: ToolFormat) -> dict[str, Any]:
    named = {"name": name, "description": purpose}
    if form == "anthropic":
        return named | {"input_schema": schema}
    return {"type": "function", "function": named | {"parameters": schema}}
