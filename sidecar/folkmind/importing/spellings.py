"""Names, and how a slip of the shift key is kept from making a second character."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from folkmind.importing.cells import plain
from folkmind_protocol import limits


def is_name(text: str) -> bool:
    return bool(text.strip()) and len(text) <= limits.MAX_NAME_LENGTH and "\0" not in text


def tidy_name(text: str) -> str:
    """As a game's script would spell it: plain spaces, and each accent one with its letter."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def usual_spellings(typed: Iterable[str], known_names: Collection[str]) -> dict[str, str]:
    """Maps each typed name to the spelling that the world knows, or else to the usual one."""
    counts = Counter(typed)
    known = set(known_names)

    def merit(name: str) -> tuple[bool, int, bool, bool, int, str]:
        mixed_case = not name.isupper() and not name.islower()
        return name in known, counts[name], mixed_case, name.isascii(), -len(name), name

    best = {_likeness(name): name for name in sorted(known | counts.keys(), key=merit)}
    return {name: name if name in known else best[_likeness(name)] for name in counts}


def _likeness(name: str) -> str:
    return " ".join(plain(name).rstrip(".").split()) or name
