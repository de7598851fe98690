"""Shortens a text to the sentences that a query asks about."""

import re
from collections import Counter
from itertools import chain

from folkmind.prompt.tokens import TokenCounter
from folkmind.search.vocabulary import rarity
from folkmind.search.words import MARKS, analyser

# A sentence, or of a very long one as many words as make a piece.
sentences = re.compile(r".{1,200}?(?:[.!?](?= )|[。！？]|$)|.{1,200}(?= )|.{1,200}").findall

_GAP = " …"


def excerpt(text: str, query: str, language: str, room: int, count: TokenCounter) -> str:
    """The best matches that fit, and then the text's start. They keep their order."""
    terms, pieces = analyser(language).terms, sentences(text)
    wanted = {term for term in terms(query) if term[0] not in MARKS}
    found = [sorted(wanted.intersection(terms(piece))) if wanted else [] for piece in pieces]
    holders = Counter(chain.from_iterable(found))
    scores = [sum(rarity(holders[term], len(pieces)) for term in each) for each in found]
    chosen, gap = set(), count(_GAP)
    room -= gap
    for position in sorted(range(len(pieces)), key=lambda position: -scores[position]):
        cost = count(pieces[position]) + gap
        if cost <= room:
            room -= cost
            chosen.add(position)
        elif chosen and not scores[position]:
            break
    shown = (
        piece if position in chosen else _GAP
        for position, piece in enumerate(pieces)
        if not position or position in chosen or position - 1 in chosen
    )
    return "".join(shown).lstrip() if chosen else ""
