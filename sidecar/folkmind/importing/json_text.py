"""Parses JSON as Godot writes it and as people edit it."""

import json
import math
import re

from folkmind.importing.findings import Findings

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?\Z)'
_LOOSE = re.compile(rf"{_STRING}|//[^\n]*|,(?=\s*[\]}}])|-?\bnan\b|\binf\b", re.DOTALL)
_STRUCTURE = re.compile(rf"{_STRING}|[\[\]{{}},]", re.DOTALL)
_MAYBE_UNSTORABLE = re.compile(r"\0|\\u0000|\\u[dD][89a-fA-F]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_RESTORE = "restore it from a backup, or move it out of the folder to import the rest"


def parse_json(text: str, findings: Findings) -> object:
    # A power cut can leave a file padded with zeros.
    text = text.rstrip("\0")
    if not text.strip():
        raise findings.error("", f"is empty, as after a crash during a save; {_RESTORE}")
    try:
        document = _load(text)
        return _storable(document, findings) if _MAYBE_UNSTORABLE.search(text) else document
    except json.JSONDecodeError as error:
        raise findings.error(_place(error), _cause(error)) from None
    except RecursionError:
        raise findings.error("", f"is nested too deeply to read; {_RESTORE}") from None


def _load(text: str) -> object:
    # Not strict, because Godot leaves most control characters unescaped.
    decoder = json.JSONDecoder(strict=False, parse_int=_integer)
    try:
        return decoder.decode(text)
    except json.JSONDecodeError:
        return decoder.decode(_LOOSE.sub(_standard_form, text))


def _integer(digits: str) -> int | float:
    # int() refuses thousands of digits, and float() of a huge int overflows.
    return int(digits) if len(digits) < 300 else -math.inf if digits[0] == "-" else math.inf


def _standard_form(match: re.Match[str]) -> str:
    token = match[0]
    if token.startswith('"'):
        # Godot writes a vertical tab as \v, which JSON lacks.
        return re.sub(r"\\.", lambda escape: "\v" if escape[0] == r"\v" else escape[0], token)
    return {"nan": "NaN", "-nan": "NaN", "inf": "Infinity"}.get(token, " " * len(token))


def _storable(value: object, findings: Findings) -> object:
    match value:
        case str() if _UNSTORABLE.search(value):
            findings.warn("", "NUL characters and halves of characters were removed from a text")
            return _UNSTORABLE.sub("", value)
        case list():
            return [_storable(item, findings) for item in value]
        case dict():
            return {_storable(key, findings): _storable(value[key], findings) for key in value}
    return value


def _place(error: json.JSONDecodeError) -> str:
    line = f"line {error.lineno}, column {error.colno}"
    brackets: list[str] = []
    entry = 0
    for match in _STRUCTURE.finditer(error.doc, 0, error.pos):
        token = match[0]
        if token in ("[", "{"):
            if token == "[" and "[" not in brackets:
                entry = 1
            brackets.append(token)
        elif token in ("]", "}"):
            del brackets[-1:]
        elif token == "," and brackets in (["["], ["{", "["]):
            entry += 1
    return f"entry {entry} ({line})" if "[" in brackets else line


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].strip()
    if error.msg.startswith("Unterminated") or (error.pos and re.fullmatch(r"[\w.+-]*", rest)):
        return f"is cut short, as after a crash during a save; {_RESTORE}"
    return f"is not valid JSON ({error.msg.lower()} at {rest[:20]!r}); correct it, or {_RESTORE}"
