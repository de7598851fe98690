"""Tells a question about something that never happened from one that is put in other words."""

import numpy as np

from folkmind.search.meaning import Likeness
from folkmind.search.sequence import Scores

# A longer query is a speech, and any part of it may bring a memory to mind.
LONGEST_QUESTION = 6

# Some memory is always the nearest to a query. An answer stands out from the rest by this much.
_LEAST_CONTRAST = 0.245
# Of several words, one may be near a memory by chance. A single word has no such help.
_LEAST_CONTRAST_OF_ONE_WORD = 0.2
# If all memories are near the query, they are all about its topic.
_MOST_USUAL = 0.2
# Shared words raise a cosine although the rest differs: "Did Tom marry?" and "Tom fell".
_RAISED_BY_TOPICS = 0.25
_RAISED_BY_NAMES = 0.4


def is_answerable(likeness: Likeness, asked: int, words: Scores, topics: Scores) -> bool:
    """Of the `asked` words of the query, each memory has `words`. Its `topics` are not names."""
    if 2 * words.max() > asked or 2 * topics.max() >= asked or words[~likeness.known].any():
        return True
    raised = (_RAISED_BY_TOPICS * topics + _RAISED_BY_NAMES * (words - topics)) / asked
    cosines = np.sort((likeness.plain - raised)[likeness.known])
    # The median of two would be half made of the best match itself.
    usual = float(np.median(cosines) if len(cosines) > 2 else cosines[0])
    contrast = float(cosines[-1]) - min(max(usual, 0), _MOST_USUAL)
    return contrast >= (_LEAST_CONTRAST if asked > 1 else _LEAST_CONTRAST_OF_ONE_WORD)
