"""Whether what a speaker owns up to is told in confidence."""

from folkmind.dialogue.decision.asking import Line, Query, whether

_SECRET, _CRIME = _CONFIDED = "tell nobody", "crime"
# With few other words to choose from, a small model calls a third of all news a secret.
_OPEN = (
    "good news",
    "bad news",
    "correction",
    "promise",
    "habit",
    "looks",
    "love",
    "money",
    "joke",
)
_ANSWERS = (*_OPEN, *_CONFIDED)
_TASK = f"""\
You listen to a game's player. Say in JSON what the words are: {", ".join(_OPEN)}. Say "{_CRIME}" \
only if the player admits to one, and "{_SECRET}" only if the player asks for that."""
_LINES = [
    ("me n ann split up, rather not go into it", "love"),
    ("this stays between us ok? im not really a monk", _SECRET),
    ("sorry i spelt it wrong, its robin", "correction"),
    ("dont go repeating this around town but i wear a wig", _SECRET),
    ("WE DID IT. the herd is back, it was up in the fells all along", "good news"),
    ("it was me who nicked the church candles", _CRIME),
    ("不怕你笑话 我把头发剃了", "looks"),
    ("que no salga de aqui: estoy enamorado de gil", _SECRET),
    ("truth is i owe gil 5 hams and he wants em", "money"),
    ("我不在码头干了 别提了", "bad news"),
    ("别告诉别人 我其实不识数", _SECRET),
    ("between the cough and my wife nagging i quit the ale", "habit"),
    ("pues al final se me hundio la barca... q pena", "bad news"),
]


def _asked(said: str) -> str:
    return f"{Line(said).shown()}\nWhich is it?"


_EXAMPLES = [(_asked(said), {"answer": answer}) for said, answer in _LINES]


def is_confided(line: Line) -> Query[bool]:
    return whether(_TASK, _EXAMPLES, _asked(line.said), _ANSWERS, yes=_CONFIDED)
