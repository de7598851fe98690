"""Turns a file's bytes into text, whichever way it was saved."""

import codecs

from folkmind_protocol.errors import ErrorCode, FolkmindError


def decode_text(file_name: str, data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise FolkmindError(ErrorCode.INVALID_IMPORT, f"{file_name}: save it as UTF-8") from None
