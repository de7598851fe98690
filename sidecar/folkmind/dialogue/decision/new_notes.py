"""Finds the notes of a line, and distrusts a small model where such models go wrong."""

from collections.abc import Collection
from typing import NamedTuple

from folkmind.blocks import tools
from folkmind.dialogue.decision import details, facts, gist, promises
from folkmind.dialogue.decision.asking import Asker, Line, is_question
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.notes import ONE_AT_A_TIME, Note, names_in, promise
from folkmind.memory.plain_text import plain_text

_NAME = "name"
# A translation still shares a name or two with the line.
_LEAST_SHARE_HEARD = 0.3


class Found(NamedTuple):
    note: Note
    is_vital: bool = False
    # Whether it outdates the old value of its attribute without a check.
    is_sure: bool = False
    # The model's word for its subject, which it may give though it finds no value.
    about: str = ""


def _may_hide_a_promise(told: list[facts.Told], kind: str) -> bool:
    """A small model skips subjects, and those that it gives then fall on the wrong facts."""
    abouts = [each.about for each in told]
    # Two facts with one subject are most often one fact, cut in two.
    is_likely = len(told) > 2 or facts.PROMISE in abouts or kind == gist.PROMISE
    return is_likely and not all(abouts)


class NewNotes:
    def __init__(self, ask: Asker, draft: Draft, line: Line, known: Collection[str]) -> None:
        self._ask = ask
        self._draft = draft
        self._line = line
        self._known = known
        self._said = draft.terms(plain_text(line.said))
        self._heard = self._said | draft.terms(line.answers)

    async def find(self, kind: str) -> list[Found]:
        told = await self._ask(facts.facts_in(self._line))
        if _may_hide_a_promise(told, kind):
            told = await self._ask(promises.with_promises_placed(told))
        if kind == gist.PROMISE and told and all(each.about != facts.PROMISE for each in told):
            told[0] = told[0]._replace(about=facts.PROMISE)
        told = [each for each in told if self._is_news(each)]
        # A small model may name the subject of a greeting, and stop there.
        if told and not told[0].about:
            told[0] = told[0]._replace(about=await facts.subject_of(self._ask, told[0].text))
        if kind == gist.PROJECT:
            told = [each for each in told if not await self._starts_project(each)]
        if kind == gist.ORDER:
            # The speaker's own words are no stand-in here: they would be a request.
            told = [each for each in told if self._is_founded(each.text)]
        told = list(filter(None, map(self._grounded, told)))
        values = await self._find_values(told)
        found: dict[str, Found] = {}
        for text, about in told:
            # Asked "what is my name?", a small model makes one up.
            if text in found or (about == _NAME and not values and text == self._line.own_words):
                continue
            note = Note(text, *values.get(text, ()))
            if about == facts.PROMISE:
                promised = promise(text, *await self._ask(details.days_until_due(self._line)))
                # A small model files a pardon or a paid debt under promises.
                note = note if promised.days is None and kind in gist.CHANGES else promised
            is_vital = about in facts.VITAL or text in values or self._draft.is_confided
            is_main = note.attribute == told[0].about and self._is_plain(note, kind)
            # A small model is seldom wrong about a name.
            found[text] = Found(note, is_vital, is_main or note.attribute == _NAME, about)
        return list(found.values())

    def _is_plain(self, note: Note, kind: str) -> bool:
        """Whether the line is there to tell this, and does not mention it in passing."""
        is_quoted = bool(note.value) and note.value.casefold() in self._line.said.casefold()
        # A line that ends with a promise is called one, whatever it told first.
        return kind in gist.PLAIN_NEWS or (kind in (*gist.CHANGES, gist.PROMISE) and is_quoted)

    def _is_news(self, told: facts.Told) -> bool:
        if told.about in facts.NO_FACT or not self._draft.terms(told.text):
            return False
        # A promise may be made again, for another day.
        return told.text not in self._known or told.about == facts.PROMISE

    async def _find_values(self, told: list[facts.Told]) -> dict[str, tuple[str, str]]:
        """The attribute and value of each note that gives one of `ONE_AT_A_TIME`."""
        values: dict[str, tuple[str, str]] = {}
        texts = list(dict.fromkeys(each.text for each in told if each.about != facts.PROMISE))
        for text, about in told:
            # "I am a smith and a juggler": the second does not outdate the first.
            if about not in ONE_AT_A_TIME or about in dict(values.values()):
                continue
            if value := await self._ask(details.value_of(about, texts)):
                # A small model names the right subject, but often in the place of another fact.
                holders = (each for each in texts if value.casefold() in each.casefold())
                is_said = value == details.NOBODY or self._is_founded(f"is {value}")
                values.setdefault(next(holders, text), (about, value if is_said else ""))
        return values

    async def _starts_project(self, told: facts.Told) -> bool:
        if told.about != facts.PROJECT or not self._is_founded(told.text):
            return False
        label = await self._ask(details.value_of(facts.PROJECT, [told.text]))
        return self._draft.attempt(tools.CREATE, label=label, value=told.text)

    def _grounded(self, told: facts.Told) -> facts.Told | None:
        if self._is_founded(told.text):
            return told
        # Translated, reworded or invented. The speaker's own words are right in each case.
        return None if is_question(self._line.said) else told._replace(text=self._line.own_words)

    def _is_founded(self, text: str) -> bool:
        terms = self._draft.terms(text)
        # A bare "no" means what the question before it asked. Other words of the host are not news.
        if terms.isdisjoint(self._said) and not is_question(self._line.answers):
            return False
        share = len(terms & self._heard) / max(len(terms), 1)
        return share >= _LEAST_SHARE_HEARD and self._has_no_new_name(text)

    def _has_no_new_name(self, text: str) -> bool:
        """A small model may turn a rare name into another as it copies it."""
        heard = f"{self._line.answers} {self._line.said}".casefold()
        return all(n.casefold() in heard or not self._draft.terms(n) for n in names_in(text))
