"""Reads the fact that a spreadsheet's row claims."""

import re

from folkmind.importing import cells
from folkmind.importing.findings import Unreadable

# A sheet has facts only if it has all three, since each title also has other uses.
FACT_COLUMNS = ("subject", "attribute", "value")
OPTIONAL_FACT_COLUMNS = ("negated", "due")

# Only what spreadsheets write for TRUE and FALSE: "x", "on" or "Da" may be a value of its own.
_TRUE = {"true", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина"}
_FALSE = {"false", "no", "falsch", "faux", "falso", "onwaar", "ложь"}
_QUOTED = re.compile(r'["“„](.+)["”“]', re.DOTALL)
_NUMBER = re.compile(r"[+-]?(0|[1-9]\d*)([.,]\d+)?(e[+-]\d+)? ?%?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def read_value(cell: str, *, from_workbook: bool) -> str | float | bool:
    """A workbook's numbers arrive with a decimal point, and a CSV file's in any form."""
    if text := _QUOTED.fullmatch(cell):
        return text[1]
    word = cells.plain(cell)
    if word in _TRUE or word in _FALSE:
        return word in _TRUE
    if from_workbook and _NUMBER.fullmatch(word) and "," not in word:
        return cells.read_fraction(word)
    if grouped := _GROUPED.fullmatch(word):
        whole, mark, decimals = grouped.groups("")
        if mark not in ".," or whole.count(mark) > 1 or decimals:
            return float(f"{whole.replace(mark, '')}.{decimals}")
        number = whole.replace(mark, "")
        raise Unreadable(f"could be {number} or a decimal; write {number}, or else {whole}0")
    if _NUMBER.fullmatch(word):
        return cells.read_fraction(word)
    return cell.replace("\xa0", " ")
