"""The first question: whether a line tells anything that lasts."""

from functools import partial

from folkmind.dialogue.chat import object_schema, one_of
from folkmind.dialogue.decision.asking import (
    CONTEXT_LENGTH,
    Asker,
    Line,
    Query,
    choice_in,
    is_question,
)
from folkmind.memory.plain_text import plain_text

FACT, CHANGE, CORRECTION, PROMISE = "fact", "change", "correction", "promise"
# A small model says this of secrets, and of half of all changes. Without it, they pass for chat.
CONFESSION = "confession"
FAMILY, DISABILITY, SKILL, PAST = "family", "disability", "skill", "past"
QUESTION, ORDER, JOKE, SMALL_TALK = "question", "order", "joke", "small talk"
# Offered "health" and not this, it keeps every sore foot.
COMPLAINT = "complaint"
REPORT, PROJECT = "report", "shared project"
# It says "order" of any line with a sum.
PLAIN_NEWS = (FACT, ORDER)
CHANGES = (CHANGE, CORRECTION, CONFESSION)
# It calls some changes by their topic.
MAYBE_CHANGES = (*CHANGES, FAMILY, DISABILITY, SKILL)
# The more words a model has for what lasts, the less it overlooks.
_STATES = (
    *(FACT, PROMISE, CONFESSION, FAMILY, DISABILITY, "allergy"),
    *(SKILL, PAST, "goal", "taste", "fear"),
)
LASTING = (CHANGE, CORRECTION, *_STATES)
_OTHERS = (QUESTION, ORDER, JOKE, "exaggeration", COMPLAINT, SMALL_TALK, REPORT, PROJECT)
_BARE_ANSWER_LENGTH = 16
# A longer line is clear without the question that it answers.
_SHORT_ANSWER_LENGTH = 40

_TASK = f"""\
You listen to a game's player. Answer in JSON. If something in the life of the player or their \
family has begun, ended or been corrected, say: {CHANGE} or {CORRECTION}. If the words tell \
something else real and lasting, say one of: {", ".join(_STATES)}. Otherwise say what they are: \
{", ".join(_OTHERS)}."""
_ASKED_IN_FULL = [
    (Line("hello! im tamsin, i make barrels"), FACT),
    (Line("sure and my uncle is a teapot xD"), JOKE),
    (Line("lol my boat sank, im a ferry passenger like everyone else"), CHANGE),
    (Line("oops i said lugo before, i meant leon"), CORRECTION),
]
_LINES = [
    (Line("did i ever mention what my job is"), QUESTION),
    (Line("掌柜的 给我拿壶热水"), ORDER),
    (Line("is the cat around? they make me sneeze"), "allergy"),
    (Line("my feet are killing me, what a day"), COMPLAINT),
    (Line("哈哈 我姐上个月嫁人啦"), CHANGE),
    (Line("我打小就怕狗 见了就躲"), "fear"),
    (Line("t juro q mañana t devuelvo la pala"), PROMISE),
    (Line("to cross the fen pass the oak, wade the ford and wait"), REPORT),
    (Line("no thx, ive gone right off it. fish from here on", "The usual mutton?"), CHANGE),
    (Line("yep", "Is the stew good?"), SMALL_TALK),
    (Line("ooh plums!! best thing ever, i could never say no to one lol"), "taste"),
    (Line("oda", "What do they call you?"), FACT),
    (Line("veinte", "¿Cuántos años tienes?"), FACT),
    (Line("gimme till friday and ill patch ur fence"), PROMISE),
    (Line("im pretty decent at reading runes tbh"), SKILL),
    (Line("this ale is literally giving me life"), "exaggeration"),
    (Line("COUGHS GONE!! that herb woman is a genius"), CHANGE),
    (Line("冻死我了 鼻子都快掉了哈哈"), COMPLAINT),
    (Line("im hunting the crook who took our herd"), "goal"),
    (Line("pff just say bix, all my mates do"), CORRECTION),
    (Line("别告诉别人 粮仓的火是我放的"), CONFESSION),
    (Line("me voy a dar una vuelta, estoy molido"), SMALL_TALK),
    (Line("ya never guess it but im blind in one eye"), DISABILITY),
    (Line("jaja adios al molino, ya soy sacristan xd"), CHANGE),
    (Line("its hob not rob, my bad haha", "Morning, Rob."), CORRECTION),
    (Line("soup and a bed pls"), ORDER),
    (Line("remind me wat name i gave u"), QUESTION),
    (Line("u havent told anyone my secret have u"), QUESTION),
    (Line("one more step and i swear ill turn to dust"), "exaggeration"),
    (Line("if i were king id ban onions"), JOKE),
    (Line("heads up i snore so dont be alarmed"), FACT),
    (Line("你瞧见我那头驴没"), QUESTION),
    (Line("ill get you 9 silver next week alright"), PROMISE),
    (Line("lets rebuild the mill together"), PROJECT),
    (Line("mi tio es obispo en lugo, imaginate"), FAMILY),
    (Line("i carve spoons, been at it for years. tell me if u need any"), SKILL),
    (Line("gil got his last ham off me so were even"), CHANGE),
]


def _asked(line: Line) -> str:
    is_bare = is_question(line.answers) and len(line.said) <= _BARE_ANSWER_LENGTH
    reply = plain_text(line.reply)[:CONTEXT_LENGTH] if is_bare else ""
    parts = [
        line.shown(),
        reply and f'Host: "{reply}"',
        "What does that tell of the player's life?",
    ]
    return "\n".join(filter(None, parts))


def _listed(line: Line, gist: str) -> str:
    context = f"(Host: {line.answers}) " if line.before else ""
    return f'"{context}{line.said}" = {gist}'


_EXAMPLES = [(_asked(line), {"answer": gist}) for line, gist in _ASKED_IN_FULL]
_LISTED = [_listed(*each) for each in _LINES]


async def gist_of(ask: Asker, line: Line) -> str:
    """Beside the character's words, a small model takes much real news for small talk."""
    alone = await ask(_query(line.alone))
    is_answer = is_question(line.answers) and len(line.said) <= _SHORT_ANSWER_LENGTH
    return await ask(_query(line)) if is_answer and alone == SMALL_TALK else alone


def _query(line: Line) -> Query[str]:
    gists = (*LASTING, *_OTHERS)
    read = partial(choice_in, field="answer", choices=gists)
    schema = object_schema(answer=one_of(gists))
    return Query(_TASK, _EXAMPLES, _asked(line), schema, read, listed=_LISTED)
