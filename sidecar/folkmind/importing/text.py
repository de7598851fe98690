"""Turns a file's bytes into text, whichever way it was saved."""

import codecs
import re

from folkmind.importing.code_pages import read_code_page
from folkmind.importing.findings import Findings
from folkmind_protocol.validation import quoted

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS_UTF8 = 'save it as UTF-8 (in Excel, as "CSV UTF-8")'


def decode_text(file_name: str, data: bytes) -> str:
    """The text of a file, without a byte-order mark. Raises `invalid_import` if there is none."""
    return decode(data, Findings(file_name))


def decode(data: bytes, findings: Findings) -> str:
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise findings.error(
            "", 'is a workbook or an archive, not text; unpack it, or save the sheet as "CSV UTF-8"'
        )
    declared = next((codec for mark, codec in _MARKS if data.startswith(mark)), None)
    codec = declared or _unmarked_codec(data)
    try:
        return data.decode(codec).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        fault = error

    before = data[: fault.start].decode(codec)
    cut_short = fault.end == len(data) and "invalid" not in fault.reason
    # A code page's last letter can look like the start of a UTF-8 character.
    maybe_code_page = codec == "utf-8" and not declared and (before.isascii() or not cut_short)
    if maybe_code_page and (reading := read_code_page(data)):
        text, code_page = reading
        sample = re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", text[len(before[:-20]) :][:200])[:1]
        findings.warn(
            "",
            f"is not UTF-8 and was read as {code_page}, as in {quoted(''.join(sample))}; "
            f"if that looks wrong, {_SAVE_AS_UTF8}",
        )
        return text
    lines_before = before.count("\n") or before.count("\r")
    place = f"line {lines_before + 1}"
    if cut_short:
        raise findings.error(
            place, f"is cut short inside a character; restore it from a backup, or {_SAVE_AS_UTF8}"
        )
    raise findings.error(
        place,
        f"byte 0x{data[fault.start]:02X} is not {codec.upper()}, and the file's encoding cannot "
        f"be told for sure; {_SAVE_AS_UTF8}",
    )


def _unmarked_codec(data: bytes) -> str:
    """Field names and punctuation are ASCII, whose every other byte is zero in UTF-16."""
    start = data[:512].rstrip(b"\0")
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(even - odd) * 10 <= len(start):
        return "utf-8"
    return "utf-16-be" if even > odd else "utf-16-le"
