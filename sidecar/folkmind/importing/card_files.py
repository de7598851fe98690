"""Takes the JSON of a character card out of a PNG picture or a CHARX archive."""

import binascii
import re

from folkmind.importing import sizes
from folkmind.importing.findings import Findings, Unrelated

_PNG_SIGNATURE = b"\x89PNG"
# Version 3 wins over the older copy beside it. The last is NovelAI's name for a lorebook.
_KEYWORDS = (b"ccv3", b"chara", b"naidata")
_CARD_CHUNK = re.compile(rb"(?:tEXt|zTXt|iTXt)(?i:%b)\0" % b"|".join(_KEYWORDS))


def is_packed_card(name: str, data: bytes) -> bool:
    return name.endswith((".png", ".apng", ".charx")) or data.startswith(_PNG_SIGNATURE)


def unpack_card(name: str, data: bytes, findings: Findings) -> bytes:
    if not name.endswith(".charx"):
        return _from_picture(data, findings)
    if card := sizes.unzipped(data, "card.json".__eq__, findings):
        return card["card.json"]
    raise findings.error("", "has no card.json; export the character again")


def _from_picture(data: bytes, findings: Findings) -> bytes:
    import png  # Here, since most imports hold no picture.

    no_card = Unrelated(
        "is a picture without a character card in it",
        "editors and websites remove the card, so get the original file, or export it as JSON",
    )
    if not _CARD_CHUNK.search(data):
        raise no_card
    texts: dict[bytes, tuple[bytes, bytes]] = {}
    try:
        for kind, body in png.Reader(bytes=data).chunks():
            if kind in (b"tEXt", b"zTXt", b"iTXt"):
                keyword, _, text = bytes(body).partition(b"\0")
                texts[keyword.lower()] = kind, text
        for keyword in _KEYWORDS:
            if keyword in texts:
                return binascii.a2b_base64(_chunk_text(*texts[keyword], findings) + b"==")
    except (png.Error, ValueError) as error:
        raise sizes.damaged(findings, error) from None
    raise no_card


def _chunk_text(kind: bytes, body: bytes, findings: Findings) -> bytes:
    """Cards are made with tEXt. Tools that make pictures smaller change it to the other two."""
    if kind == b"zTXt":
        return sizes.inflated(body[1:], findings)
    if kind == b"iTXt":
        _, _, text = body[2:].split(b"\0", 2)
        return sizes.inflated(text, findings) if body[0] else text
    return body
