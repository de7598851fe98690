"""Whether an exchange gives grounds for an action or a change of feeling.

Asked in character, a small model acts and is moved in nearly every turn.
"""

from folkmind.dialogue.conduct import Conduct
from folkmind.dialogue.decision.asking import Asker, Line, Query, whether
from folkmind.memory.plain_text import plain_text

_DONE, _REFUSED, _LATER, _UNRELATED = _DEEDS = "yes", "refused", "later", "unrelated"
_DEED_TASK = f"""\
You watch the host of a game. Say in JSON whether the host's words show that the host does the \
action now: "{_DONE}", "{_REFUSED}", "{_LATER}", or "{_UNRELATED}" if they are about something \
else."""
_POUR, _OPEN = "pour (drink: ale): Serve a drink.", "open_gate: Let the speaker pass."
_STRIKE = "strike: Hit the speaker."
_DEED_LINES = [
    (Line("hello im tamsin", reply="Welcome, Tamsin. What can I do for you?"), _POUR, _UNRELATED),
    (Line("an ale pls", reply="Certainly, I'll fetch one. Anything else?"), _POUR, _DONE),
    (Line("let me thru", reply="Not without a pass."), _OPEN, _REFUSED),
    (Line("best ale ever", reply="Glad you like it."), _POUR, _UNRELATED),
    (Line("ur mother was a goat", reply="You'll pay for that!"), _STRIKE, _DONE),
    (Line("开门吧", reply="明天再来。"), _OPEN, _LATER),
    (Line("ill bring u hops on friday", reply="I'll be waiting."), _POUR, _UNRELATED),
    (Line("abre la puerta", reply="Claro, pasa."), _OPEN, _DONE),
    (Line("let me thru", reply="Go on, then."), _POUR, _UNRELATED),
]

_CALM = ("greeting", "request", "question", "news", "small talk")
_MOVING = ("threat", "insult", "praise", "thanks", "gift", "apology", "confession", "affection")
_MANNERS = (*_CALM, *_MOVING)
_MANNER_TASK = f"""\
You listen to a game's player. Say in JSON what the words are to the host: \
{", ".join(_MANNERS)}."""
_MANNER_LINES = [
    ("hello! im tamsin, i make barrels", "greeting"),
    ("hand it over or ur cat gets it", "threat"),
    ("soup and a bed pls", "request"),
    ("这汤真是天下第一", "praise"),
    ("ill patch ur fence by friday", "news"),
    ("eres un inutil", "insult"),
    ("oops i meant leon, sorry", "small talk"),
    ("it was me who set the barn on fire", "confession"),
]


def _whether_done(line: Line, action: str) -> str:
    return f'{line.alone.shown()}\nHost: "{plain_text(line.reply)}"\nAction: {action}\nDone now?'


def _which_manner(said: str) -> str:
    return f"{Line(said).shown()}\nWhat is that to the host?"


_DEED_EXAMPLES = [(_whether_done(line, act), {"answer": a}) for line, act, a in _DEED_LINES]
_MANNER_EXAMPLES = [(_which_manner(said), {"answer": a}) for said, a in _MANNER_LINES]


async def drop_the_groundless(ask: Asker, conduct: Conduct, line: Line) -> None:
    """If a request fails, all is dropped."""
    taken, changes = conduct.taken, conduct.changes
    conduct.taken, conduct.changes = [], {}
    done = [each for each in taken if await ask(_is_done(conduct.told(each), line))]
    if changes and line.said:
        is_moving = await ask(_is_moving(line.said))
        conduct.changes = changes if is_moving else {}
    conduct.taken = done


def _is_done(action: str, line: Line) -> Query[bool]:
    return whether(_DEED_TASK, _DEED_EXAMPLES, _whether_done(line, action), _DEEDS, yes=[_DONE])


def _is_moving(said: str) -> Query[bool]:
    return whether(_MANNER_TASK, _MANNER_EXAMPLES, _which_manner(said), _MANNERS, yes=_MOVING)
