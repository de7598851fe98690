"""Whether a line makes an old note untrue, asked with caution or without."""

from collections.abc import Sequence

from folkmind.dialogue.chat import object_schema, one_of
from folkmind.dialogue.decision.asking import Examples, Line, Query, choice_in

# With only a yes and a no to choose from, a small model calls a quarter of true notes untrue.
_YES, _NO, _UNRELATED = _ANSWERS = "yes", "no", "unrelated"
# The caution of that third answer costs a quarter of all changes.
_REPLACE, _ADD = _EDITS = "replace", "add"

_CHECK_TASK = """\
You check old notes on a game's player. Answer in JSON: "no" if the player's words show that the \
note has stopped being true, "yes" if they confirm it, "unrelated" if they are about something \
else."""
_EDIT_TASK = """\
You keep notes on a game's player. Answer in JSON: "replace" if the player's news takes the place \
of the old note, "add" if both hold."""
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


def _still_true(note: str, line: Line) -> str:
    return (
        f"{line.shown('Today the player says')}\n"
        f'A note on the player from last month: "{note}"\nIs that note still true?'
    )


def _which_edit(note: str, line: Line) -> str:
    return f'Old note: "{note}"\n{line.shown()}\nReplace the note, or add one?'


_CHECK_EXAMPLES = [(_still_true(note, Line(said)), {"answer": a}) for note, said, a in _CHECKS]
_EDIT_EXAMPLES = [
    (_which_edit(note, Line(said)), {"answer": _REPLACE if answer == _NO else _ADD})
    for note, said, answer in _CHECKS
]


def is_outdated(note: str, line: Line) -> Query[bool]:
    return _chooses(_NO, _ANSWERS, _CHECK_TASK, _CHECK_EXAMPLES, _still_true(note, line))


def is_replaced(note: str, line: Line) -> Query[bool]:
    """Only for a line that is known to tell of a change."""
    return _chooses(_REPLACE, _EDITS, _EDIT_TASK, _EDIT_EXAMPLES, _which_edit(note, line))


def _chooses(
    wanted: str, choices: Sequence[str], task: str, examples: Examples, asked: str
) -> Query[bool]:
    def read(answer: str) -> bool | None:
        chosen = choice_in(answer, "answer", choices)
        return None if chosen is None else chosen == wanted

    return Query(task, examples, asked, object_schema(answer=one_of(choices)), read)
