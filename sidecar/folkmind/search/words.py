"""Turns text into the terms that are indexed and looked up.

A term is a folded stem, or one or two characters of a script written without spaces. A first
character that no word can have marks the other kinds.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain
from operator import add

import Stemmer

from folkmind.memory.bbcode import without_bbcode
from folkmind.search.lexicon import (
    ENGLISH_BASE_FORMS,
    ENGLISH_LIGHT_WORDS,
    ENGLISH_TIME_WORDS,
    GENERAL_CHARACTERS,
    GENERAL_WORDS,
    STOP_CHARACTERS,
    STOP_WORDS,
)

STOP = "-"
"""Marks a stop word."""
CAPITAL = "^"
"""Marks the spelling of a capitalised word, which may be a name."""
PERSON = "@"
"""Marks a term of a participant's name."""
DATED = "#"
"""The term that every word such as "Monday" or "ago" also gives."""
MARKS = STOP + CAPITAL + PERSON + DATED

_LONGEST_WORD = 64
_CACHED_WORDS = 30_000
_CACHED_NAMES = 1024

_IDEOGRAPHS = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HANGUL = "\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3"
_KANA = "\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_SOUTHEAST_ASIAN = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
_ACCENTS = "\u0300-\u036f\u05b0-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670"
# To `\w`, the vowel signs of Indian scripts are not letters.
_INDIAN = "\u0900-\u0963\u0981-\u0df3"

_UNSPACED = re.compile(f"([{_IDEOGRAPHS}{_HANGUL}{_KANA}{_SOUTHEAST_ASIAN}]+)")
_WORD = re.compile(f"[\\w'{_ACCENTS}{_INDIAN}]+")
ASCII_BREAKS = bytes(c if c > 127 or chr(c).isalnum() or chr(c) == "'" else 32 for c in range(256))
_ACCENT = re.compile(f"[{_ACCENTS}]")
_STROKED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Two Korean particles in a row often spell a real word; two Chinese ones do not.
_STOP_IDEOGRAPHS = [character for character in STOP_CHARACTERS if character <= "\u9fff"]
_STOP_PAIRS = frozenset(a + b for a in _STOP_IDEOGRAPHS for b in _STOP_IDEOGRAPHS)
_TIME_WORDS = frozenset(ENGLISH_TIME_WORDS.split())
_CLITICS = frozenset(["s", "d", "m", "re", "ve", "ll"])


def fold(word: str) -> str:
    """The word without case or accents."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word).casefold()
    return _ACCENT.sub("", decomposed).translate(_STROKED)


def split(text: str) -> tuple[list[str], list[str]]:
    """The words of a text, and its runs of characters that are written without spaces."""
    text = without_bbcode(text)
    if text.isascii():
        return text.encode().translate(ASCII_BREAKS).decode().split(), []
    pieces = _UNSPACED.split(text)
    spaced = " ".join(pieces[::2]).replace("’", "'").replace("_", " ")
    return _WORD.findall(spaced), pieces[1::2]


def run_terms(run: str) -> list[str]:
    """Each pair of adjacent characters, and each character that means something alone."""
    # In pieces, since normalising a long pile of tone marks takes quadratic time.
    pieces = (run[start : start + _LONGEST_WORD] for start in range(0, len(run), _LONGEST_WORD))
    run = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
    terms = [
        STOP + character if character in STOP_CHARACTERS else character
        for character in run
        if character >= "\u3400" or len(run) == 1
    ]
    terms += [STOP + pair if pair in _STOP_PAIRS else pair for pair in map(add, run, run[1:])]
    return terms


class Analyser(dict[str, tuple[str, ...]]):
    """The terms of each word of one language, worked out when first asked for."""

    def __init__(self, language: str) -> None:
        self._stemmer = None if language == "none" else Stemmer.Stemmer(language, 0)
        self._stop_words = frozenset(map(fold, STOP_WORDS.get(language, "").split()))
        self._english = language == "english"
        self.participant_terms = lru_cache(_CACHED_NAMES)(self._participant_terms)
        self.light_terms = frozenset(self.terms(ENGLISH_LIGHT_WORDS) if self._english else ())
        # A player may write in another language than the world's.
        general = " ".join([GENERAL_WORDS, ENGLISH_LIGHT_WORDS, *STOP_WORDS.values()])
        self.general_terms = frozenset(self.terms(general))

    def __missing__(self, word: str) -> tuple[str, ...]:
        terms = tuple(self._analyse(word[:_LONGEST_WORD]))
        if len(word) <= _LONGEST_WORD:
            if len(self) >= _CACHED_WORDS:
                self.clear()
            self[word] = terms
        return terms

    def terms(self, text: str) -> list[str]:
        return self.terms_of(*split(text))

    def terms_of(self, words: list[str], runs: list[str]) -> list[str]:
        terms = list(chain.from_iterable(map(self.__getitem__, words)))
        for run in runs:
            terms += run_terms(run)
        return terms

    def is_general(self, text: str) -> bool:
        """Whether a text names nothing in particular, like "tell me what happened"."""
        words, runs = split(text)
        terms = {term for term in self.terms_of(words, []) if term[0] not in MARKS}
        # Hiragana mostly spells grammar.
        letters = {letter for run in runs for letter in run if not "\u3041" <= letter < "\u30a1"}
        return terms <= self.general_terms and letters <= STOP_CHARACTERS | GENERAL_CHARACTERS

    def _participant_terms(self, names: tuple[str, ...]) -> dict[str, int]:
        """A `PERSON` term's count is the number of its name's parts, so each gives its share."""
        counts: dict[str, int] = {}
        for terms, telling in map(self._name_terms, names):
            counts |= dict.fromkeys(terms, 1)
            for term in telling:
                counts[term] = min(len(telling), counts.get(term, len(telling)))
        return counts

    def _name_terms(self, name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """A participant's terms, and the `PERSON` terms by which a query names them."""
        words, runs = split(name.title() if name.islower() else name)
        terms = [term for word in words for term in self[word]]
        parts = [term for term in terms if term[0] not in (CAPITAL, DATED)]
        for run in runs:
            characters_and_pairs = run_terms(run)
            terms += characters_and_pairs
            parts += characters_and_pairs[-max(len(run) - 1, 1) :]
        telling = [term for term in parts if term[0] != STOP] or parts
        return tuple(terms), tuple(PERSON + term for term in dict.fromkeys(telling))

    def _analyse(self, word: str) -> list[str]:
        if self._english and word.lower().endswith("n't"):
            return [STOP + "not"]
        terms = []
        for position, part in enumerate(filter(None, word.split("'"))):
            folded = fold(part)
            if not folded or (position and folded in _CLITICS):
                continue
            if folded in self._stop_words:
                terms.append(STOP + folded)
                continue
            terms += self._stems(part, folded)
            if part[0].isupper() and len(folded) > 2 and folded.isalpha():
                terms.append(CAPITAL + folded)
            if self._english and folded.removesuffix("s") in _TIME_WORDS:
                terms.append(DATED)
        return terms

    def _stems(self, word: str, folded: str) -> list[str]:
        if self._stemmer is None:
            return [folded]
        if self._english:
            return [self._stemmer.stemWord(ENGLISH_BASE_FORMS.get(folded, folded))]
        # Stemmers recognise endings by their accents, which a player may not type. With both
        # stems, a word meets its other forms and also its own bare spelling.
        accented = unicodedata.normalize("NFKC", word).lower()
        stems = (fold(self._stemmer.stemWord(accented)), self._stemmer.stemWord(folded))
        return list(dict.fromkeys(stem or folded for stem in map(fold, stems)))


@cache
def analyser(language: str) -> Analyser:
    """Shared by every character, so that a term's text is in memory once."""
    return Analyser(language)
