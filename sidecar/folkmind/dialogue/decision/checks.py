"""Whether a line makes an old note untrue."""

from folkmind.dialogue.decision.asking import Line, Query, whether

# With only a yes and a no to choose from, a small model calls a quarter of true notes untrue.
_YES, _NO, _UNRELATED = _ANSWERS = "yes", "no", "unrelated"

_TASK = """\
You check old notes on a game's player. Answer in JSON: "no" if the player's words show that the \
note has stopped being true, "yes" if they confirm it, "unrelated" if they are about something \
else."""
_CHECKS = [
    ("Has a boat.", "the boat sank last nite", _NO),
    ("Has a boat.", "took my niece out in the boat, she loved it", _YES),
    ("怕黑。", "我还怕蛇", _UNRELATED),
    ("Has a boat.", "that boat will be the end of me someday", _YES),
    ("Is a tanner.", "got taken on at the mill, no more hides for me", _NO),
    ("Loves rain.", "i love gingerbread", _UNRELATED),
    ("Debe un jamón a Gil.", "ya le di a gil lo suyo", _NO),
    ("有一头驴叫毛毛。", "毛毛跑哪去了 刚还在呢", _YES),
    ("Sleeps at the abbey.", "all moved in above the forge, love it", _NO),
    ("Sleeps at the abbey.", "i grew up in ely", _UNRELATED),
    ("Has a cough.", "feeling right as rain again", _NO),
    ("Is called Hob.", "my aunt is called mab", _UNRELATED),
    ("Carves spoons.", "what if i gave up the spoons, would u miss em", _YES),
    ("在码头扛货。", "我当上郎中啦", _NO),
    ("Owes Gil 5 hams.", "i owe the miller a goose", _UNRELATED),
    ("Canta coplas.", "esta noche no canto, estoy cansado", _YES),
    ("Owes Gil 5 hams.", "gil got 2 of his hams today", _NO),
    ("Tiene un gato.", "tambien tengo un burro", _UNRELATED),
    ("His aunt is in gaol.", "auntie is OUT!! turned up at my door last nite", _NO),
    ("名叫王五。", "不对不对 是王武", _NO),
    ("Hates rain.", "my cousin got made a knight!!", _UNRELATED),
    ("Is called Hob.", "its robin actually", _NO),
    ("Is a tanner.", "do u remember my trade", _UNRELATED),
]


def _still_true(note: str, line: Line) -> str:
    return f'{line.shown("Today")}\nOld note: "{note}"\nStill true?'


_EXAMPLES = [(_still_true(note, Line(said)), {"answer": a}) for note, said, a in _CHECKS]


def is_outdated(note: str, line: Line) -> Query[bool]:
    return whether(_TASK, _EXAMPLES, _still_true(note, line), _ANSWERS, yes=[_NO])
