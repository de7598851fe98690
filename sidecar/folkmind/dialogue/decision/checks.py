"""Which old note a line touches, and whether that note is still true."""

from collections.abc import Sequence
from difflib import get_close_matches

from folkmind.dialogue.answers import as_line, parsed
from folkmind.dialogue.chat import object_schema, one_of
from folkmind.dialogue.decision.asking import TEXT, Line, Query, choice_in

# With only a yes and a no to choose from, a small model calls a quarter of true notes untrue.
_YES, _NO, _UNRELATED = _ANSWERS = "yes", "no", "unrelated"
_LIKENESS_OF_A_QUOTE = 0.8
_QUOTE_TOKENS = 100

_CHECK_TASK = """\
You check old notes on a game's player. Answer in JSON: "no" if the player's words show that the \
note has stopped being true, "yes" if they confirm it, "unrelated" if they are about something \
else."""
_CHECKS = [
    ("Has a boat.", "the boat sank last nite", _NO),
    ("Has a boat.", "took my niece out in the boat, she loved it", _YES),
    ("怕黑。", "我还怕蛇", _UNRELATED),
    ("Is a tanner.", "got taken on at the mill, no more hides for me", _NO),
    ("Loves rain.", "i love gingerbread", _UNRELATED),
    ("Debe un jamón a Gil.", "ya le di a gil lo suyo", _NO),
    ("Sleeps at the abbey.", "i grew up in ely", _UNRELATED),
    ("Has a cough.", "feeling right as rain again", _NO),
    ("Is called Hob.", "my aunt is called mab", _UNRELATED),
    ("在码头扛货。", "我当上郎中啦", _NO),
    ("Owes Gil 5 hams.", "i owe the miller a goose", _UNRELATED),
    ("Owes Gil 5 hams.", "gil got 2 of his hams today", _NO),
    ("Tiene un gato.", "tambien tengo un burro", _UNRELATED),
    ("Is called Hob.", "its robin actually", _NO),
    ("Is a tanner.", "do u remember my trade", _UNRELATED),
]

_PICK_TASK = """\
You keep notes on a game's player. In JSON, repeat the note that is asked for, or say "none"."""
_TELLS = "Which note tells the player's {}?"
_LIKE = 'Which note is about the same thing as "{}"?'
_HOB = ["Is called Hob.", "Has a boat.", "Sleeps at the abbey.", "Is a tanner.", "Is courting Ann."]
_WANG = ["姓王。", "怕黑。", "在码头扛货。"]
_PICKS = [
    (_HOB, _TELLS.format("home"), "Sleeps at the abbey."),
    (_HOB, _LIKE.format("Loves gingerbread."), "none"),
    (_WANG, _TELLS.format("work"), "在码头扛货。"),
    (["Odia el ajo.", "Su tía vive en Lugo."], _TELLS.format("home"), "none"),
    (_HOB, _LIKE.format("Sold the skiff."), "Has a boat."),
]


def _still_true(note: str, line: Line) -> str:
    return (
        f"{line.shown('Today the player says')}\n"
        f'A note on the player from last month: "{note}"\nIs that note still true?'
    )


def _which(notes: Sequence[str], question: str) -> str:
    return "\n".join([*notes, "", question])


_CHECK_EXAMPLES = [(_still_true(note, Line(said)), {"answer": a}) for note, said, a in _CHECKS]
_PICK_EXAMPLES = [(_which(notes, asked), {"note": old}) for notes, asked, old in _PICKS]


def is_outdated(note: str, line: Line) -> Query[bool]:
    def read(answer: str) -> bool | None:
        chosen = choice_in(answer, "answer", _ANSWERS)
        return None if chosen is None else chosen == _NO

    schema = object_schema(answer=one_of(_ANSWERS))
    return Query(_CHECK_TASK, _CHECK_EXAMPLES, _still_true(note, line), schema, read)


def telling(notes: Sequence[str], subject: str) -> Query[list[str]]:
    return _pick(notes, _TELLS.format(subject))


def closest(notes: Sequence[str], news: str) -> Query[list[str]]:
    return _pick(notes, _LIKE.format(news))


def _pick(notes: Sequence[str], question: str) -> Query[list[str]]:
    """The answer holds one of `notes`, or none."""

    def read(answer: str) -> list[str] | None:
        if (repeated := parsed(answer).get("note")) is None:
            return None
        return get_close_matches(as_line(repeated), notes, 1, _LIKENESS_OF_A_QUOTE)

    schema = object_schema(note=TEXT)
    return Query(_PICK_TASK, _PICK_EXAMPLES, _which(notes, question), schema, read, _QUOTE_TOKENS)
