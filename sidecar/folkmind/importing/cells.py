"""Reads numbers, flags and lists as people type them."""

import json
import math
import re
import unicodedata

from folkmind.importing.findings import Unreadable
from folkmind_protocol.memories import NewMemory

# Facts have columns of their own, so a column or key called "facts" is the author's own text.
MEMORY_FIELDS = tuple(name for name in NewMemory.model_fields if name != "facts")
NOTHING = {"-", "–", "—", "n/a"}
FORMULA_ERROR = "is a formula's error; correct the formula, or empty the cell"

_ERRORS = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|SPILL!|ERROR!)|Err:\d{3}")
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
# Spreadsheets write TRUE and FALSE in their user's language.
_YES = {"true", "yes", "y", "1", "1.0", "x", "on", "✓", "✔", "wahr", "ja", "vrai", "oui", "sí"}
_YES |= {"si", "verdadero", "verdadeiro", "sim", "vero", "waar", "истина", "да", "是", "はい"}
_NO = {"false", "no", "n", "0", "0.0", "off", "falsch", "nein", "faux", "non", "falso", "não"}
_NO |= {"onwaar", "nee", "ложь", "нет", "否", "いいえ"}


def plain(text: str) -> str:
    """Evens out letter case, full-width forms and the kinds of space and minus."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip().casefold()


def is_formula_error(cell: str) -> bool:
    return _ERRORS.fullmatch(cell) is not None


def read_number(value: object) -> float:
    if isinstance(value, str) and _DECIMAL.fullmatch(text := plain(value)):
        return float(text.replace(",", "."))
    if isinstance(value, int | float) and not isinstance(value, bool) and not math.isnan(value):
        return float(value)
    raise Unreadable("is not a number; write one in digits, or leave it out")


def read_fraction(value: object) -> float:
    """A number or a percentage. The caller decides what becomes of one outside 0 to 1."""
    if isinstance(value, str) and (text := plain(value)).endswith("%"):
        return round(read_number(text[:-1]) / 100, 12)
    return read_number(value)


def read_flag(value: object) -> bool:
    word = plain(str(value))
    if word not in _YES and word not in _NO:
        raise Unreadable("is neither yes nor no; write one of them, or leave it out")
    return word in _YES


def read_list(text: str) -> list[str]:
    """Commas separate only where nothing stronger does, so that "Tom, the Elder; Mara" is two."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        items = _bracketed_items(text)
    else:
        items = re.split(r"[;|\n；]" if re.search(r"[;|\n；]", text) else "[,，、]", text)
    return list(dict.fromkeys(item.strip() for item in items if item.strip()))


def _bracketed_items(text: str) -> list[str]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        found = re.findall(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,;]+))""", text[1:-1])
        return ["".join(groups) for groups in found]
    if any(isinstance(item, list | dict) for item in items):
        raise Unreadable("is not a list of names; write them as Mara; Old Tom")
    return [str(item) for item in items if item is not None]


def read_map(value: object) -> dict[str, object]:
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            value = None
    if not isinstance(value, dict):
        raise Unreadable('is not a JSON object; write it as {"quest": "lantern"}')
    return value
