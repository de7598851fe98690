"""Reads a tool call as models really write it. It forgives only what has one meaning."""

import json
import re
from typing import NamedTuple

from folkmind.blocks.mistakes import Mistake, cited
from folkmind.blocks.tools import (
    DEFAULT_RESULTS,
    MAX_RESULTS,
    REPLACE,
    REPLACE_FACT,
    TOOLS,
    Parameter,
    Tool,
)
from folkmind_protocol import limits

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_MAY_BE_EMPTY = "new_fact"
_WRITTEN = ("text_to_append", "new_fact", "new_value", "value", "content")


class ToolCall(NamedTuple):
    """`texts` has each of the tool's string arguments, trimmed, and empty if it was left out."""

    tool: Tool
    texts: dict[str, str]
    limit: int = DEFAULT_RESULTS

    @property
    def written(self) -> str:
        """The text that it puts into a block or the archive."""
        return next((self.texts[name] for name in _WRITTEN if name in self.texts), "")


def read_call(name: str, arguments: object) -> ToolCall:
    tool = TOOLS.get(name.strip())
    if tool is None:
        raise Mistake(f"there is no tool {cited(name)}. The memory tools are {', '.join(TOOLS)}.")
    try:
        given = decoded(arguments)
    except Mistake as mistake:
        raise _misused(tool, str(mistake).removesuffix(".")) from None
    # A model that names the words to replace does not mean to erase the rest of the block.
    old_fact = REPLACE_FACT.parameters[1]
    if tool is REPLACE and not given.keys().isdisjoint((old_fact.name, *old_fact.aliases)):
        tool = REPLACE_FACT
    values = _by_parameter(tool, given)
    texts = {p.name: _text(tool, p, values.get(p)) for p in tool.parameters if p.type == "string"}
    counts = [_count(tool, p, value) for p, value in values.items() if p.type == "integer"]
    return ToolCall(tool, texts, *counts)


def _misused(tool: Tool, cause: str) -> Mistake:
    required = {each.name: "..." for each in tool.parameters if each.required}
    optional = " and ".join(each.name for each in tool.parameters if not each.required)
    extra = f" (and {optional}, if you wish)" if optional else ""
    return Mistake(f"{cause}. Call {tool.name} again with {json.dumps(required)}{extra}.")


def decoded(arguments: object) -> dict[object, object]:
    # Twice, since some servers encode the JSON string once more.
    for _ in range(2):
        if isinstance(arguments, str):
            try:
                # Not strict: models put real line breaks inside strings.
                arguments = json.loads(arguments.strip() or "{}", strict=False)
            except (ValueError, RecursionError):
                raise Mistake("the arguments are not valid JSON, or are cut short.") from None
    if not isinstance(arguments, dict):
        raise Mistake("the arguments must be one JSON object.")
    return {key: value for key, value in arguments.items() if value is not None}


def _by_parameter(tool: Tool, given: dict[object, object]) -> dict[Parameter, object]:
    values: dict[Parameter, object] = {}
    for key, value in given.items():
        parameter = next((p for p in tool.parameters if key == p.name or key in p.aliases), None)
        if parameter is None:
            raise _misused(tool, f"there is no argument {cited(str(key))}")
        if parameter in values and values[parameter] != value:
            raise _misused(tool, f"{parameter.name} was given twice")
        values[parameter] = value
    return values


def _text(tool: Tool, parameter: Parameter, value: object) -> str:
    name = parameter.name
    if value is None and parameter.required:
        raise _misused(tool, f"{name} is missing")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ("," if name == "tags" else "\n").join(value)
    if not isinstance(value, str | None):
        raise _misused(tool, f"{name} must be a string")
    text = (value or "").strip()
    if len(text) > limits.MAX_TEXT_LENGTH:
        raise _misused(tool, f"{name} is longer than {limits.MAX_TEXT_LENGTH} characters")
    if _UNSTORABLE.search(text):
        raise _misused(tool, f"{name} holds a broken character; write it in plain letters")
    if not text and parameter.required and name != _MAY_BE_EMPTY:
        raise _misused(tool, f"{name} is empty")
    return text


def _count(tool: Tool, parameter: Parameter, value: object) -> int:
    try:
        number = int(float(value)) if isinstance(value, int | float | str) else None
    except (ValueError, OverflowError):
        number = None
    if number is None:
        raise _misused(tool, f"{parameter.name} must be a whole number")
    return min(number, MAX_RESULTS) if number > 0 else DEFAULT_RESULTS
