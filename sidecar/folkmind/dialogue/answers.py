"""Reads a model's raw answer: the text without its thinking, its JSON, and calls written in it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from folkmind.dialogue.chat import RequestedCall
from folkmind.memory.plain_text import plain_text

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_WORD = (
    r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|reflection|analysis|scratch_?pad"
    r"|(?:inner|internal)_(?:monologue|thoughts?))"
)
_OPENING = (
    rf"<{_WORD}(?:\s[^<>]*)?>|\[THINK(?:ING)?\]|◁think▷|<\|(?:begin_of|start)_{_WORD}\|>"
    rf"|<\|channel\|?>{_WORD}"
)
_CLOSING = (
    rf"</{_WORD}\s*>|\[/THINK(?:ING)?\]|◁/think▷|<\|end(?:_of)?_{_WORD}\|>|<channel\|>"
    r"|<\|channel\|>final"
)
_THOUGHT = re.compile(rf"(?:{_OPENING}).*?(?:{_CLOSING}|\Z)", re.DOTALL | re.IGNORECASE)
_END = re.compile(_CLOSING, re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)
_OBJECTS_TRIED = 32


def without_thoughts(raw: str) -> str:
    # Some chat templates open the thought themselves, so that only its end is in the answer.
    return str(_END.split(_THOUGHT.sub("", storable(raw)))[-1])


def ends_an_unopened_thought(raw: str) -> bool:
    return bool(_END.search(_THOUGHT.sub("", raw)))


def parsed(raw: str) -> dict[str, Any]:
    """The JSON object in an answer, or an empty one. A server may ignore the schema."""
    text = without_thoughts(raw)
    return object_at(text, text.find("{"))[0] or {}


def object_at(text: str, start: int) -> tuple[dict[str, Any] | None, int]:
    """The JSON object that begins there, if one does, and where to read on."""
    if text.startswith("{", start):
        with suppress(ValueError, RecursionError):
            return _DECODER.raw_decode(text, start)
    return None, start + 1


def calls_in(raw: str, tools: Iterable[str]) -> list[RequestedCall]:
    """The calls that a model wrote into its text, where the server did not recognise them."""
    text, calls, position = without_thoughts(raw), [], 0
    for _ in range(_OBJECTS_TRIED):
        if (start := text.find("{", position)) < 0:
            break
        found, position = object_at(text, start)
        match found:
            case {"name": str(name), "arguments": given} | {"name": str(name), "parameters": given}:
                calls.append(RequestedCall("", as_line(name), given))
            case _:
                position = start + 1
    if not calls and (named := re.search("|".join(sorted(tools, reverse=True)), text)):
        # Unreadable, so the model is told how to call it.
        calls.append(RequestedCall("", named[0], text[named.end() :] or "?"))
    return calls


def as_line(given: object) -> str:
    """What should be a short text in a model's JSON. Empty if it is anything else."""
    return plain_text(storable(given)) if isinstance(given, str) else ""


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", rejoined(text))


def rejoined(text: str) -> str:
    """A server that counts in UTF-16 may send the two halves of an emoji in two chunks."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
