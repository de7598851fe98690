"""Tells a character's words from all that models mix in with them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from folkmind.dialogue.answers import object_at, storable, without_thoughts
from folkmind.memory.bbcode import without_bbcode

_OWN_ROLES = ("assistant", "response", "reply", "answer")
_OTHER_ROLES = ("user", "human", "player", "narrator", "system", "用户", "玩家")
_SPEECH_KEYS = ("speech", "dialogue", "say", "text", "message", "content", *_OWN_ROLES)

_STYLE_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|p)(?:\s[^<>]*)?>", re.IGNORECASE)
_LINE_BREAK_TAG = re.compile(r"<br\s*/?>", re.IGNORECASE)
_DIRECTION_TAG = re.compile(r"<(action|emote|emotion|gesture|narration)>([^<>]*)</\1>")
# A whole call, a template's mark with the role that it names, a tag, a code fence or a rule.
_LEADING_MARKUP = re.compile(
    r"\s*(?:<(tool\w*|function\w*)\b[^<>]*>.*?(?:</\1>|\Z)"
    r"|<[|｜/]?[A-Za-z_｜][^<>]*>(?:(?:assistant|model)(?=\s*[\n<]))?"
    r"|```(?:\w*\n)?|\[/?[A-Z]+(?:_[A-Z]+)+\]|\[/INST\]|[-=#]{3,}|#+ )",
    re.DOTALL,
)
# Each chat template wraps calls in its own way, but all use a tag, JSON or a tool's name.
_MACHINERY = re.compile(
    r"<[|｜/]?[A-Za-z_｜]|◁|```|\[?\s*\{|\[/?[A-Z]+(?:_[A-Z]+)+\]|\[/?INST\]|"
    r"[\[`]?(?:functions\.)?(?:core_memory_|archival_memory_|memory_create"
    r"|note_promise|keep_secret|change_feelings|\baction_\w)"
)
_SHOP_TALK = re.compile(r"(?i:memory block)")
_ENDS = ".!?…。！？؟।"
_SENTENCE_END = re.compile(r"[.!?…؟।][\"'”’)*]*\s|[。！？][”」）]*|\n")
# What more text could yet turn into one of the above.
_UNSETTLED = re.compile(r"(?:\[\s*)?(?:(?i:memory)\s+)?[!-~｜]{0,40}\Z")
_UNSETTLED_LENGTH = 60

# How a script names who speaks next: "Wren:", "**Wren:**", "[Wren]:", "Wren (softly):".
_CUE = (
    r"[ \t>#*_\[【-]*(?P<name>{name})[*_\]】]*(?: ?[(（][^()（）\n]*[)）])?[*_]* ?[:：](?:\*\*|__)?"
)
_NAME_WORD = rf"[^\s\d:：,，、;*\[\]()（）【】\"“{_ENDS}]{{1,20}}"
_ANY_CUE = re.compile("\n" + _CUE.format(name=f"{_NAME_WORD}(?: {_NAME_WORD}){{0,2}}"))
_UNFINISHED_CUE = re.compile(rf"\n[^\n,，{_ENDS}]{{0,40}}\Z")

_ASIDE = re.compile(
    r"(?<!\*)\*(?![\s*])[^*\n]*(?:\*|\Z)|\([^()\n]*(?:\)|\Z)|（[^（）\n]*(?:）|\Z)"
    r"|\[[^\[\]\n]*(?:\]|\Z)|【[^【】\n]*(?:】|\Z)"
)
# Speech as a novel has it. The last mark may be yet to come.
_QUOTE_MARK = re.compile('["“”「」]')
_ALL_QUOTED = re.compile(r'(?:["“「][^"“”「」]*(?:["”」]\s*|\Z))+')
_BEFORE_A_DIRECTION = f'{_ENDS},，\n"”」'


class Speech(NamedTuple):
    """`is_over`: the model went on to another's line, so its own is whole even if it was cut."""

    text: str
    directions: list[str]
    is_over: bool = False

    @property
    def with_directions(self) -> str:
        return " ".join([*(f"*{each}*" for each in self.directions), self.text]).strip()


class Script:
    """Reads answers as the lines of `agent`, who talks with `others`."""

    def __init__(self, agent: str, others: Iterable[str] = ()) -> None:
        self._own = {name.casefold() for name in (agent, *_OWN_ROLES)}
        self._names = self._own | {name.casefold() for name in (*others, *_OTHER_ROLES)}
        names = "|".join(map(re.escape, sorted({agent, *others, *self._names}, reverse=True)))
        cue = _CUE.format(name=names)
        self._cue = re.compile(rf"(?:^|(?<=[\n{_ENDS}\"”」]))" + cue, re.IGNORECASE)

    def spoken(self, raw: str) -> Speech:
        """The dialogue in a whole answer."""
        text = _without_markup(without_thoughts(raw))
        if machinery := _MACHINERY.search(text):
            text = text[: machinery.start()]
        if shop_talk := _SHOP_TALK.search(text):
            text = _whole_sentences(text[: shop_talk.start()])
        text, is_over = self._own_lines(text)
        text, directions = _apart(text)
        if _ALL_QUOTED.fullmatch(text):
            text = _QUOTE_MARK.sub("", text).strip()
        return Speech(text, directions, is_over)

    def spoken_so_far(self, raw: str, *, by_sentence: bool) -> str:
        """The part of an unfinished answer that is safe to show.

        A model with tools tends to announce a call just before it, hence `by_sentence`.
        """
        raw = without_thoughts(raw)
        if unsettled := _UNSETTLED.search(raw, max(0, len(raw) - _UNSETTLED_LENGTH)):
            raw = raw[: unsettled.start()].rstrip("<|｜/")
        text = self.spoken(raw).text
        if cue := _UNFINISHED_CUE.search(text):
            text = text[: cue.start()]
        last = re.split(f"[{_ENDS}]", text)[-1]
        start = last.strip(" >#*_[]【】-").casefold()
        if any(name.startswith(start) for name in self._names):
            text = text.removesuffix(last)
        return (_whole_sentences(f"{text} ") if by_sentence else text).rstrip()

    def _own_lines(self, text: str) -> tuple[str, bool]:
        """Up to where somebody else speaks. A model may first repeat the line that it answers."""
        cues = list(self._cue.finditer(text))
        ends = [*(cue.start() for cue in cues), len(text)]
        own, is_over = text[: ends[0]], False
        for cue, end in zip(cues, ends[1:], strict=True):
            if cue["name"].casefold() in self._own:
                gap = " " if own[-1:].strip() else ""
                own += gap + text[cue.end() : end].lstrip()
            elif own.strip():
                is_over = True
                break
        own = own.lstrip()
        for cue in _ANY_CUE.finditer(own):
            # Neither "Prices:\nAle: Two coins" nor "Remember: no credit" names a speaker.
            if own[: cue.start()].rstrip().endswith((":", "：")):
                break
            if not own[cue.end() :].lstrip()[:1].islower():
                return own[: cue.start()], True
        return own, is_over


def _without_markup(text: str) -> str:
    """Unwraps a reply that stands in or after tags, a code fence or JSON."""
    text = _STYLE_TAG.sub("", _LINE_BREAK_TAG.sub("\n", _DIRECTION_TAG.sub(r"*\2* ", text)))
    while True:
        text = text.lstrip()
        found, end = object_at(text, 0)
        if markup := _LEADING_MARKUP.match(text):
            text = text[markup.end() :]
        elif found is not None:
            said = (found[key] for key in _SPEECH_KEYS if isinstance(found.get(key), str))
            text = storable(next(said, "")) or text[end:]
        else:
            return text


def _apart(text: str) -> tuple[str, list[str]]:
    """The speech, and the stage directions. An aside within a sentence is speech: "I *am* sure"."""
    speech, directions, position = "", [], 0
    for aside in _ASIDE.finditer(text):
        before = (speech + text[position : aside.start()]).rstrip(" ")
        after = text[aside.end() :].lstrip(" ")
        words = aside[0].strip("*()（）[]【】 ")
        is_stressed_word = aside[0][0] == "*" and " " not in words
        goes_on = after[:1].islower() or after.startswith((*_ENDS, ",", "，"))
        is_between_sentences = not before or before[-1] in _BEFORE_A_DIRECTION
        is_direction = is_between_sentences and not (is_stressed_word and goes_on)
        if is_direction and without_bbcode(aside[0]) == aside[0]:
            directions += [words] if words else []
            is_spaced = text[aside.start() - 1 : aside.start()] == " " and after[:1] != "\n"
            speech = before + " " * is_spaced
            position = len(text) - len(after.lstrip(".。\n " if before[-1:] in "\n" else ".。 "))
    return (speech + text[position:]).strip(), directions


def _whole_sentences(text: str) -> str:
    return text[: max((end.end() for end in _SENTENCE_END.finditer(text)), default=0)]
