"""For small models: a second question about one new note, beside the old ones.

Such a model classes a tidy note far better than a typed line. Having named the subject, it also
finds the old note on that subject.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from folkmind.dialogue.answers import as_line, parsed
from folkmind.dialogue.chat import Exchange, Question, answered_in_json, object_schema, one_of
from folkmind.dialogue.notes import ONE_AT_A_TIME

RELATIVE = "relative"
NO_FACT = ("joke", "wish", "order", "question")
_OF_MANY = (
    *(RELATIVE, "health", "skill", "taste", "fear", "belongings", "pet"),
    *("debt", "promise", "deed", "goal", "past"),
)
_SYNONYMS = {"career": "work", "job": "work", "family": RELATIVE}

_MAX_TOKENS = 100
_SCHEMA = object_schema(
    about=one_of([*ONE_AT_A_TIME, *_OF_MANY, *NO_FACT, *_SYNONYMS]),
    note={"type": "string"},
    outdated={"type": "boolean"},
)
_TASK = f"""\
You keep notes on a game's player up to date. Answer in JSON. Say what the news is about: \
{", ".join([*ONE_AT_A_TIME, *_OF_MANY])}. If it is no real fact about the player, say: \
{", ".join(NO_FACT)}.
Then repeat the old note that is about the same thing, or say "none". Then say whether the news \
makes that note out of date."""

_HOB = [
    *("Is called Hob.", "Has a boat.", "Sleeps at the abbey.", "Is a tanner."),
    *("Loves rain.", "Owes Gil a ham.", "Is courting Ann."),
]
_WANG = ["姓王。", "怕黑。", "在码头扛货。"]
# The old notes, the news, and the answer.
_EXAMPLES = [
    (_HOB, "Rents a room above the forge.", "home", "Sleeps at the abbey.", True),
    (_HOB, "Loves gingerbread.", "taste", "none", False),
    (_HOB, "Was taken on at the mill.", "work", "Is a tanner.", True),
    (_HOB, "Is the emperor of all cheese.", "joke", "none", False),
    (_HOB, "The boat sank.", "belongings", "Has a boat.", True),
    (_HOB, "Aunt lives in Ely.", RELATIVE, "none", False),
    (_HOB, "Goes by Robin.", "name", "Is called Hob.", True),
    (_HOB, "Wants a bowl of soup.", "order", "none", False),
    (_HOB, "Gave Gil his ham.", "debt", "Owes Gil a ham.", True),
    (_HOB, "Owes the miller a goose.", "debt", "Owes Gil a ham.", False),
    (_HOB, "Would fly south if they had wings.", "wish", "none", False),
    (_HOB, "Was a sailor as a boy.", "past", "none", False),
    (_WANG, "当上了郎中。", "work", "在码头扛货。", True),
]


class Verdict(NamedTuple):
    """`outdated` is the old note as the model repeated it, or empty."""

    about: str
    outdated: str = ""


def question(news: str, notes: Sequence[str], *, with_examples: bool) -> Question:
    examples = _examples() if with_examples else ()
    return Question(_TASK, examples, _asked(notes, news), _MAX_TOKENS, schema=_SCHEMA)


def verdict_of(answer: str) -> Verdict | None:
    """None if the answer does not follow the schema."""
    found = parsed(answer)
    if not isinstance(found.get("outdated"), bool):
        return None
    about, note = as_line(found.get("about")), as_line(found.get("note"))
    return Verdict(_SYNONYMS.get(about, about), note if found["outdated"] else "")


@cache
def _examples() -> list[Exchange]:
    return [
        answered_in_json(
            _asked(notes, news), {"about": about, "note": old, "outdated": is_outdated}
        )
        for notes, news, about, old, is_outdated in _EXAMPLES
    ]


def _asked(notes: Sequence[str], news: str) -> str:
    return "\n".join(["Old notes:", *notes, "", f"News: {news}"])
