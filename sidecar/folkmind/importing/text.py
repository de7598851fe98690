"""Turns a file's bytes into text, whichever way it was saved."""

import re

import chardet

from folkmind.importing.findings import Findings
from folkmind_protocol.validation import quoted

# These read the same in every encoding, and many of them would outweigh the few lines that differ.
# The first line stays, since it may show that the file is no text.
_PLAIN_LINES = re.compile(rb"(?<=\n)[\t\r -~]*\n")
_SAVE_AS_UTF8 = 'save it as UTF-8 (in Excel, as "CSV UTF-8")'


def decode_text(file_name: str, data: bytes) -> str:
    """The text of a file, without a byte-order mark. Raises `invalid_import` if there is none."""
    return decode(data, Findings(file_name))


def decode(data: bytes, findings: Findings, errors: str = "strict") -> str:
    detected = chardet.detect(
        sample := _PLAIN_LINES.sub(b"", data),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        # All of it, except the zeros that a crash can leave.
        max_bytes=len(sample.rstrip(b"\0")) or 1,
        prefer_superset=True,
    )
    if (encoding := detected["encoding"]) is None:
        raise findings.error(
            "",
            f"is not text but an archive, a picture or a damaged file ({detected['mime_type']}); "
            'unpack or restore it, save a sheet as .xlsx or "CSV UTF-8", or a card as PNG or JSON',
        )
    try:
        text = data.decode(encoding, errors).lstrip("\ufeff")
    except UnicodeDecodeError as fault:
        before = fault.object[: fault.start].decode(encoding, "replace")
        lines_before = before.count("\n") or before.count("\r")
        raise findings.error(
            f"line {lines_before + 1}",
            f"is cut short or damaged inside a character of {encoding}; restore it from a backup, "
            f"or {_SAVE_AS_UTF8}",
        ) from None
    is_unicode = encoding.lower().startswith("utf")
    if not is_unicode and (word := re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text)):
        findings.warn(
            "",
            f"is not UTF-8 and was read as {encoding}, as in {quoted(word[0])}; "
            f"if that looks wrong, {_SAVE_AS_UTF8}",
        )
    return text
