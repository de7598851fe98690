"""How things were before a line. The answer's words lead to the old note that it may end.

Asked to pick or copy that note, a small model takes one by its place in the list.
"""

from collections.abc import Sequence

from folkmind.dialogue.answers import as_line
from folkmind.dialogue.chat import object_schema
from folkmind.dialogue.decision.asking import TEXT, Line, Query, fields_in

_UNKNOWN = "unknown"
_TASK = f"""\
You keep notes on a game's player. Something may have changed for the player. In JSON, say how it \
was before, in the words and language of the notes. Never translate. If the notes do not tell, say \
"{_UNKNOWN}"."""
_HOB = [
    *("Is called Hob.", "Has a boat.", "Sleeps at the abbey.", "Is a tanner.", "Has a cough."),
    *("Hates rain.", "Owes Gil 5 hams.", "His aunt is a nun."),
]
_WANG = ["姓王。", "怕黑。", "在码头扛货。", "没有钱。"]
_ANA = ["Odia el ajo.", "Su tía vive en Lugo.", "Va siempre a pie.", "Es molinera."]
# An example without notes goes on with those of the one before it.
_LINES: list[tuple[list[str], str, str]] = [
    (_HOB, "got taken on at the mill, no more hides for me", "Was a tanner."),
    ([], "i carve spoons, been at it for years", _UNKNOWN),
    ([], "feeling right as rain again", "Had a cough."),
    ([], "its robin actually", "Was called Hob."),
    ([], "soup pls. ill patch ur fence by friday", _UNKNOWN),
    ([], "lol auntie ran off with a piper", "His aunt was a nun."),
    ([], "the skiff sank last nite", "Had a boat."),
    (_WANG, "我当上郎中啦", "在码头扛货。"),
    ([], "我打小就会吹笛子", "不知道"),
    ([], "哈哈 我发财啦", "没有钱。"),
    (_ANA, "jaja me compre un carro", "Iba siempre a pie."),
    ([], "adios a la harina, ya soy sacristana", "Era molinera."),
]


def _asked(notes: Sequence[str], line: Line) -> str:
    listed = ["Notes:", *notes, ""] if notes else []
    return "\n".join([*listed, line.shown(), "How was it before?"])


_EXAMPLES = [(_asked(notes, Line(said)), {"before": was}) for notes, said, was in _LINES]


def state_before(line: Line, notes: Sequence[str]) -> Query[str]:
    """The answer is empty if the notes do not tell."""

    def read(answer: str) -> str:
        was = as_line(fields_in(answer).get("before"))
        return "" if was.lower() == _UNKNOWN else was

    return Query(_TASK, _EXAMPLES, _asked(notes, line), object_schema(before=TEXT), read)
