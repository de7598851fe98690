"""The first question: whether a line tells anything that lasts."""

from functools import partial

from folkmind.dialogue.chat import object_schema, one_of
from folkmind.dialogue.decision.asking import CONTEXT_LENGTH, Line, Query, choice_in
from folkmind.memory.plain_text import plain_text

FACT, CHANGE, PROMISE, SECRET = "fact", "change", "promise", "secret"
QUESTION, ORDER, JOKE, SMALL_TALK = "question", "order", "joke", "small talk"
REPORT, PROJECT = "report", "shared project"
# A small model says "name" of any line with a name in it, and "order" of any with a sum.
PLAIN_NEWS = (FACT, CHANGE, "name", ORDER)
# The more words a model has for what lasts, the less it overlooks.
LASTING = (FACT, CHANGE, PROMISE, SECRET, "name", "family", "health", "skill", "past", "goal")
_OTHERS = (QUESTION, ORDER, JOKE, SMALL_TALK, REPORT, PROJECT)
_BARE_ANSWER_LENGTH = 16

_TASK = f"""\
You listen to a game's player. Answer in JSON. If any of the words tell something real and lasting \
about the player or their family, say one of: {", ".join(LASTING)}. Otherwise say what they are: \
{", ".join(_OTHERS)}."""
_LINES = [
    (Line("hello! im tamsin, i make barrels"), FACT),
    (Line("did i ever mention what my job is"), QUESTION),
    (Line("掌柜的 给我拿壶热水"), ORDER),
    (Line("sure and my uncle is a teapot xD"), JOKE),
    (Line("is the cat around? they make me sneeze"), "health"),
    (Line("my feet are killing me, what a day"), SMALL_TALK),
    (Line("我打小就怕狗 见了就躲"), FACT),
    (Line("t juro q mañana t devuelvo la pala"), PROMISE),
    (Line("to cross the fen pass the oak, wade the ford and wait"), REPORT),
    (Line("yep", "Is the stew good?", "I am glad."), SMALL_TALK),
    (Line("oda", "What do they call you?", "Welcome."), "name"),
    (Line("gimme till friday and ill patch ur fence"), PROMISE),
    (Line("im pretty decent at reading runes tbh"), "skill"),
    (Line("this ale is literally giving me life"), SMALL_TALK),
    (Line("im hunting the crook who took our herd"), "goal"),
    (Line("pff just say bix, all my mates do"), "name"),
    (Line("别告诉别人 粮仓的火是我放的"), SECRET),
    (Line("me voy a dar una vuelta, estoy molido"), SMALL_TALK),
    (Line("no more sword drills for me lol, meet the new sheep shearer"), CHANGE),
    (Line("soup and a bed pls"), ORDER),
    (Line("remind me wat name i gave u"), QUESTION),
    (Line("if i were king id ban onions"), JOKE),
    (Line("heads up i snore so dont be alarmed"), "health"),
    (Line("ill get you 9 silver next week alright"), PROMISE),
    (Line("lets rebuild the mill together"), PROJECT),
    (Line("哈哈 我姐上个月嫁人啦"), "family"),
    (Line("the abbey? nah, left ages ago", "Still at the abbey?"), CHANGE),
    (Line("i carve spoons, been at it for years. tell me if u need any"), "skill"),
    (Line("jaja adivina, a mi tio lo hicieron obispo!!"), "family"),
]


def _asked(line: Line) -> str:
    is_bare = line.answers.endswith(("?", "？")) and len(line.said) <= _BARE_ANSWER_LENGTH
    reply = plain_text(line.reply)[:CONTEXT_LENGTH] if is_bare else ""
    parts = [
        line.shown(),
        reply and f'Host: "{reply}"',
        "What does that tell of the player's life?",
    ]
    return "\n".join(filter(None, parts))


_EXAMPLES = [(_asked(line), {"answer": gist}) for line, gist in _LINES]


def gist_of(line: Line) -> Query[str]:
    gists = (*LASTING, *_OTHERS)
    read = partial(choice_in, field="answer", choices=gists)
    return Query(_TASK, _EXAMPLES, _asked(line), object_schema(answer=one_of(gists)), read)
