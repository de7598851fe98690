"""Tells the Windows code page of a file that is not Unicode, as Excel's plain "CSV" is.

Statistical detectors always name a winner, and a wrong one would put garbled backstories into a
world for good. Here a code page counts only if its reading looks like a language that uses it, and
only if no other does.
"""

import re
from collections.abc import Callable

# Fewer letters than this fit several scripts by chance.
_ENOUGH_LETTERS = 12
_WESTERN_MARKS = frozenset("\xa0€£¥©®™°§«»‹›‘’‚“”„–—…•·¡¿×½´")
_WESTERN_ALPHABETS = (
    "àâæçéèêëîïôœùûü",
    "áéíñóúüºª",
    "àáâãçéêíóôõúºª",
    "àèéìíòóù",
    "åäöæøéü",
    # These have the same bytes in the Central European code page.
    "áâäçéëíîóôöúüß",
)
_NOT_WESTERN = re.compile(
    # UTF-8, as in "Ã©"
    r"[ÂÃ][\xa0-\xbf]|â€"
    # Polish, Mac and DOS letters, which come out as signs or capitals inside a word
    r"|[a-z][£¥¿¡§„‚ˆ™À-Þ][a-z]"
    # Czech, Croatian, Hungarian and Romanian letters, where no Western word would have them
    r"|è[aiou]|õ[^e]|ã[^\Woes]"
)


def _is_western(text: str, foreign: str) -> bool:
    letters = set(foreign.lower()) - _WESTERN_MARKS
    words = re.findall(r"[^\W\d_]{2,}", text)
    return (
        any(letters.issubset(alphabet) for alphabet in _WESTERN_ALPHABETS)
        # Other scripts come out as words of accents alone.
        and all(min(word) < "\x80" or word == "çà" for word in words)
        and not _NOT_WESTERN.search(text)
    )


def _is_cyrillic(text: str, foreign: str) -> bool:
    letters = "".join(re.findall("[Ѐ-ӿ]", foreign))
    return (
        len(letters) >= _ENOUGH_LETTERS
        and _share(letters.lower(), "[оеаиінтср]") >= 0.45
        and 0 < _share(letters, "[Ѐ-Я]") < 0.3
        and not re.search("[a-z][Ѐ-ӿ]|[а-я][А-Яa-z]", text)
    )


def _is_japanese(_text: str, foreign: str) -> bool:
    return (
        len(foreign) >= _ENOUGH_LETTERS
        and _share(foreign, "[ぁ-ヿ]") >= 0.25
        and _share(foreign, "[｡-ﾟ]") < 0.05
    )


def _is_korean(_text: str, foreign: str) -> bool:
    return (
        len(foreign) >= _ENOUGH_LETTERS
        and _share(foreign, "[가-힣]") >= 0.7
        and _share_in_rows(foreign, "cp949", 0xC8) >= 0.98
    )


def _is_chinese(_text: str, foreign: str) -> bool:
    return (
        len(foreign) >= _ENOUGH_LETTERS
        and _share(foreign, "[一-鿿]") >= 0.6
        and _share_in_rows(foreign, "gbk", 0xD7) >= 0.9
        # Korean has the same shape, but its syllables end at an earlier row.
        and _share_in_rows(foreign, "gbk", 0xC8) < 0.85
    )


def _share(characters: str, pattern: str) -> float:
    return len(re.findall(pattern, characters)) / len(characters)


def _share_in_rows(characters: str, codec: str, last_row: int) -> float:
    """The first rows of a two-byte national standard hold punctuation and everyday characters."""
    codes = (character.encode(codec) for character in characters)
    return sum(0xA1 <= code[0] <= last_row and code[-1] >= 0xA1 for code in codes) / len(characters)


_CODE_PAGES: tuple[tuple[str, str, Callable[[str, str], bool]], ...] = (
    ("cp1252", "Western European (Windows-1252)", _is_western),
    ("cp1251", "Cyrillic (Windows-1251)", _is_cyrillic),
    ("cp932", "Japanese (Shift JIS)", _is_japanese),
    ("cp949", "Korean (Windows-949)", _is_korean),
    ("gbk", "Simplified Chinese (GBK)", _is_chinese),
)


def read_code_page(data: bytes) -> tuple[str, str] | None:
    """The text and its code page's name, or None unless exactly one code page fits."""
    readings = []
    for codec, name, fits in _CODE_PAGES:
        try:
            text = data.decode(codec)
        except UnicodeDecodeError:
            continue
        if fits(text, re.sub(r"[\0-\x7f]+", "", text)):
            readings.append((text, name))
    return readings[0] if len(readings) == 1 else None
