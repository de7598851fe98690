"""Takes Godot's BBCode out of a text."""

import re

# These break a line or stand for a thing, so the words on their two sides must stay apart.
_SEPARATING = frozenset(
    ["p", "br", "hr", "center", "left", "right", "fill", "indent", "table", "cell", "ul", "ol"]
)
_INLINE = """
    b i u s code url hint img font font_size dropcap opentype_features otf lang color bgcolor
    fgcolor outline_size outline_color char pulse wave tornado shake fade rainbow
    lrm rlm lre rle lro rlo pdf alm lri rli fsi pdi zwj zwnj wj shy
"""
_BRACKETS = {"lb": "[", "rb": "]"}
_KNOWN = _SEPARATING.union(_INLINE.split(), _BRACKETS)
_IMAGE = re.compile(r"\[img(?:[= ][^\[\]]*)?\][^\[\]]*\[/img\]")
# Options always have "=", which tells [left margin=4] from [left the room].
_TAG = re.compile(r"\[/?([a-z][a-z0-9_]*)(?:(?: +\w+)?=[^\[\]]*)?\]")
_CLOSED = re.compile(r"\[/([a-z][a-z0-9_]*)\]").findall


def without_bbcode(text: str) -> str:
    """Other brackets stay, as in "[sic]". A game's own effect is known by its closing tag."""
    if "[" not in text or not _TAG.search(text):
        return text
    closed = set(_CLOSED(text))

    def shown(tag: re.Match[str]) -> str:
        name = tag[1]
        if name not in _KNOWN and name not in closed:
            return tag[0]
        return " " if name in _SEPARATING else _BRACKETS.get(name, "")

    return _TAG.sub(shown, _IMAGE.sub(" ", text))
