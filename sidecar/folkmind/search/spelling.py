"""Finds the name that a misspelt word stands for."""

_SHORTEST_NAME = 4
_LONG_WORD = 6
_TWO_MISTAKES_FROM = 8
# Keeps a search quick when thousands of generated names begin or end alike.
_MOST_COMPARED = 200


class Spellings:
    """Folded names, filed by their first two and last two letters: a slip leaves one pair whole."""

    def __init__(self) -> None:
        # One string for a whole shelf is nothing for the garbage collector to walk.
        self._shelves: dict[str, str] = {}

    def add(self, name: str) -> None:
        for label in _labels(name):
            self._shelves[label] = f"{self._shelves.get(label, ' ')}{name} "

    def remove(self, name: str) -> None:
        for label in _labels(name):
            self._shelves[label] = self._shelves[label].replace(f" {name} ", " ")
            if self._shelves[label] == " ":
                del self._shelves[label]

    def nearest(self, word: str) -> list[str]:
        """The names that are fewest slips from the word, in alphabetical order."""
        allowed = 2 if len(word) >= _TWO_MISTAKES_FROM else 1
        letters = set(word)
        names = sorted(
            {
                name
                for label in _labels(word)
                for name in self._shelves.get(label, "").split()
                if abs(len(name) - len(word)) <= allowed
                and max(len(name), len(word)) >= _SHORTEST_NAME
                # Short words that differ in their first letter are mostly different words.
                and (name[0] == word[0] or len(word) >= _LONG_WORD)
                and len(letters.difference(name)) <= allowed
            }
        )[:_MOST_COMPARED]
        for slips in range(1, allowed + 1):
            if near := [name for name in names if _within(word, name, slips)]:
                return near
        return []


def _labels(name: str) -> tuple[str, ...]:
    ends = (name[:2] + "-", "-" + name[-2:])
    # Swapping the middle letters of a short name spoils both pairs.
    return (*ends, name[0] + "-" + name[-1]) if len(name) <= _SHORTEST_NAME else ends


def _within(a: str, b: str, slips: int) -> bool:
    """A slip is a letter added, dropped, changed, or swapped with the next."""
    if a == b:
        return True
    if not slips or abs(len(a) - len(b)) > slips:
        return False
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    return (
        _within(a[1:], b[1:], slips - 1)
        or _within(a[1:], b, slips - 1)
        or _within(a, b[1:], slips - 1)
        or (a[:2] == b[1::-1] and _within(a[2:], b[2:], slips - 1))
    )
