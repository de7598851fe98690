"""Finds the old notes that a line makes untrue."""

from collections.abc import Sequence

from folkmind.dialogue.decision import before, checks, details, facts, gist, promises
from folkmind.dialogue.decision.asking import Asker, Line
from folkmind.dialogue.decision.new_notes import Found
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.notes import ONE_AT_A_TIME, SPEAKER_LABEL, Note, names_in
from folkmind_protocol.facts import PROMISED
from folkmind_protocol.operations.blocks import Block

_NOTES_SHOWN = 24
# Of the old notes that share a word with the line. Each check is a request.
_NOTES_CHECKED = 2
# Asked for the partner in notes that name none, a small model gives any name.
_FOUND_BY_VALUE = ("name", "age", "home", "work")


class OldNotes:
    def __init__(self, ask: Asker, draft: Draft, line: Line, blocks: Sequence[Block]) -> None:
        self._ask = ask
        self._draft = draft
        self._line = line
        self._host_terms = draft.terms(line.answers)
        written = (text for block in blocks for text in draft.statements(block))
        self.texts = list(dict.fromkeys([*written, *draft.notes]))
        own = (t for b in blocks if b["label"] == SPEAKER_LABEL for t in draft.statements(b))
        self._authored = [text for text in own if text not in draft.notes][-_NOTES_SHOWN:]
        # The notes that were checked, and whether the line makes each untrue.
        self._checked: dict[str, bool] = {}

    @property
    def outdated(self) -> list[str]:
        return [text for text, is_outdated in self._checked.items() if is_outdated]

    @property
    def standing_attributes(self) -> set[str]:
        return {self._attribute_of(text) for text in self.texts if not self._checked.get(text)}

    def still_true_of(self, outdated: str) -> Note | None:
        """In "A baker from Ely.", the words "not Ely" correct the place and leave the work."""
        note, terms = self._draft.notes.get(outdated), self._draft.terms
        if not (note and note.value and terms(note.value).isdisjoint(terms(self._line.said))):
            return None
        is_corrected = terms(" ".join(names_in(outdated))) & terms(self._line.said)
        return note._replace(text=f"{note.attribute}: {note.value}") if is_corrected else None

    async def check_the_nearest(self) -> None:
        await self._check(self._like(self._line.said)[:1])

    async def compare_with(self, found: list[Found], kind: str) -> None:
        values = [each for each in found if each.note.attribute in ONE_AT_A_TIME]
        for note, _, is_sure, _ in values:
            rivals = await self._rivals_of(note, kind)
            if is_sure and not self._names_another(rivals):
                self._checked |= dict.fromkeys(rivals, True)
            await self._check(rivals)
        news = " ".join(each.note.text for each in found)
        # Each check takes a second or two, and a line seldom changes two things.
        for text in self._touched_by(news, kind)[:_NOTES_CHECKED]:
            if not self.outdated or len(self.outdated) < len(found) - 1:
                await self._check([text])
        may_change = values or (kind in gist.MAYBE_CHANGES and not self._draft.is_confided)
        if may_change and kind != gist.PAST and not self.outdated:
            await self._check_the_state_before(found, news, kind)

    async def _check_the_state_before(self, found: list[Found], news: str, kind: str) -> None:
        # This is a guess, and a game waits for a promise. Only a line that speaks of one ends it.
        notes = [text for text in self.texts if self._attribute_of(text) != PROMISED]
        if not notes:
            return
        was = await self._ask(before.state_before(self._line_for(*notes), notes[-_NOTES_SHOWN:]))
        for text in [text for text in self._like(was) if text in notes][:1]:
            await self._check([text])
            if found and not self.outdated and kind in gist.CHANGES:
                self._checked[text] = await self._is_ended(text, found[0].about, news)

    async def _is_ended(self, old: str, about: str, news: str) -> bool:
        """For the likeliest note of a change. The check overlooks a quarter of those."""
        is_own = old in self._authored or old in self._draft.notes
        if about in ONE_AT_A_TIME and is_own and not self._names_another([old]):
            subject = self._attribute_of(old)
            if subject not in ONE_AT_A_TIME:
                subject = await facts.subject_of(self._ask, old)
            if subject == about:
                return True
        # A small model may see in plain sentences what it missed in a player's words.
        return await self._ask(checks.is_outdated(old, Line(news)))

    async def _rivals_of(self, new: Note, kind: str) -> list[str]:
        """The old notes with the same attribute. One that the game wrote in a block has none."""
        if rivals := [text for text in self.texts if self._attribute_of(text) == new.attribute]:
            return rivals
        can_be_found = self._authored and new.value and new.attribute in _FOUND_BY_VALUE
        if not (can_be_found and kind in gist.CHANGES):
            return []
        old = await self._ask(details.value_of(new.attribute, self._authored))
        holders = [text for text in self._like(old) if text in self._authored][:1]
        return [text for text in holders if new.value.casefold() not in text.casefold()]

    def _names_another(self, rivals: list[str]) -> bool:
        """A small model takes "Odda has moved" for the speaker's move, though Odda is a sister."""
        others = (name for text in self.texts if text not in rivals for name in names_in(text))
        terms = self._draft.terms
        return not terms(" ".join(others)).isdisjoint(terms(self._line.said))

    async def _check(self, notes: list[str]) -> None:
        for text in notes:
            if text not in self._checked:
                is_promise = self._attribute_of(text) == PROMISED
                check = promises.is_over if is_promise else checks.is_outdated
                self._checked[text] = await self._ask(check(text, self._line_for(text)))

    def _line_for(self, *notes: str) -> Line:
        """The character's words help only if they speak of a note. Otherwise they mislead."""
        is_unrelated = self._draft.terms(" ".join(notes)).isdisjoint(self._host_terms)
        return self._line.alone if is_unrelated else self._line

    def _attribute_of(self, text: str) -> str:
        return self._draft.notes.get(text, Note(text)).attribute

    def _touched_by(self, news: str, kind: str) -> list[str]:
        """An order or a promise ends no note that only the character has spoken of."""
        told = self._like(f"{self._line.said} {news}")
        if kind in (gist.ORDER, gist.PROMISE):
            return told
        touched = self._like(f"{self._line.answers} {self._line.said} {news}")
        return [text for text in touched if text in told or self._attribute_of(text) != PROMISED]

    def _like(self, words: str) -> list[str]:
        """The old notes that share some of the words, those with the most first."""
        terms = self._draft.terms(words)
        shared = {text: len(self._draft.terms(text) & terms) for text in reversed(self.texts)}
        return sorted(filter(shared.get, shared), key=shared.__getitem__, reverse=True)
