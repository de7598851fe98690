"""Turns a small model's decision into notes, and distrusts it where such models go wrong."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

from folkmind.blocks import tools
from folkmind.blocks.labels import block_meant
from folkmind.dialogue import decision, second_look
from folkmind.dialogue.chat import Answer, Question
from folkmind.dialogue.decision import Line, Part
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.notes import ONE_AT_A_TIME, SPEAKER_LABEL, Note, promise, statements
from folkmind.dialogue.second_look import Verdict
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.facts import NOTED

ReadT = TypeVar("ReadT")

# What a player says is no reason to change who a character is, or how its world works.
_LEFT_ALONE = ("persona", "system_rules")
# A line of so many characters has details in it, whatever the model calls it.
_LONG_LINE = {"low": 200, "normal": 100, "high": 100}
# A second job need not end the first. A second name or age does.
_CAN_BE_SEVERAL = ("home", "work", "partner")
_NOTES_SHOWN = 24
_LIKENESS_OF_A_QUOTE = 0.8


class NoteTaker:
    """For one line. Only the `player`'s notes may be in other blocks than the speaker's own."""

    def __init__(
        self,
        ask: Callable[[Question], Awaitable[Answer]],
        draft: Draft,
        speaker: str,
        line: Line,
        *,
        is_player: bool,
    ) -> None:
        self._ask = ask
        self._draft = draft
        self._line = line
        self._quoted = f"{speaker}: {line.said}"
        self._own_words = f'"{plain_text(line.said)[: _LONG_LINE["low"]]}"'
        self._with_examples = draft.settings.examples
        writable = [b for b in draft.blocks if not b["read_only"] and b["label"] not in _LEFT_ALONE]
        self._other_blocks = [b for b in writable if is_player and b["label"] != SPEAKER_LABEL]
        own = [block for block in writable if block["label"] == SPEAKER_LABEL]
        written = (text for block in own + self._other_blocks for text in draft.statements(block))
        self._known = list(dict.fromkeys([*written, *draft.notes]))

    async def take_notes(self) -> None:
        draft, eagerness, said = self._draft, self._draft.settings.eagerness, self._line.said
        question = decision.question(
            self._line, self._other_blocks, with_examples=self._with_examples
        )
        parts = await self._answer(question, decision.parts_of)
        subjects = {part.about for part in parts}
        asks = decision.QUESTION in subjects or all(each[-1] in "?？" for each in statements(said))
        noted: set[str] = set()
        has_details = not subjects.isdisjoint(decision.LONG)
        for part in parts:
            if part.about == decision.PROJECT:
                if not draft.share_a_word(part.note, said):
                    subjects.add(decision.REMARK)
                elif not draft.attempt(tools.CREATE, label=part.label, value=part.note):
                    has_details = True
            elif part.about in decision.PERSONAL and (founded := self._founded(part, asks)):
                noted.add(await self._note(founded))
        if subjects.issubset(decision.CHAT) and not asks:
            await self._note_if_it_corrects()
        # A small model calls much of what is told in confidence a confession.
        draft.is_confided = decision.SECRET in subjects or noted - {""} == {decision.CONFESSION}
        is_remark = decision.REMARK in subjects
        is_long = len(said) >= _LONG_LINE[eagerness]
        if (
            has_details
            or (is_long and (draft.revisions or is_remark))
            or (is_remark and eagerness == "high")
        ):
            # Word for word, since a small model that retells a story loses or invents its numbers.
            draft.attempt(tools.INSERT, content=self._quoted)

    def _founded(self, part: Part, asks: bool) -> Part | None:
        """The part, as far as the line gives grounds for it."""
        terms = self._draft.terms
        is_known = part.note in (*self._known, *self._draft.notes)
        # A model that gives "home" as the home had none to give.
        if not part.note or part.value == part.about:
            return None
        if is_known and part.about != decision.PROMISE:
            return None
        # A bare "no" means what the question before it asked.
        own = terms(part.note) & terms(f"{self._line.before} {plain_text(self._line.said)}")
        from_reply = terms(part.note) & terms(self._line.reply) - own
        if from_reply and len(from_reply) >= len(own):
            return None
        if own:
            return part
        # Translated, reworded or invented. The speaker's own words are right in each case.
        return None if asks else part._replace(note=self._own_words, value="")

    async def _note(self, part: Part) -> str:
        """Returns the subject that the note turned out to have, or "" if it is no fact."""
        if part.about == decision.PROMISE:
            self._draft.note(promise(part.note, part.days))
            return part.about
        verdict = await self._second_look(part.note) if self._known else Verdict(part.about)
        if verdict.about in second_look.NO_FACT and part.about != decision.SECRET:
            return ""
        attribute = self._attribute(part, verdict)
        # Small models pick any note to replace, so there must be a second sign.
        is_outdated = verdict.outdated and (
            self._draft.share_a_word(verdict.outdated, f"{self._line.said} {part.note}")
            or (attribute != NOTED and self._attribute_of(verdict.outdated) in (attribute, NOTED))
        )
        is_minor = self._draft.settings.eagerness == "low" and part.about not in decision.VITAL
        if is_outdated or not is_minor:
            note = Note(part.note, attribute, "" if attribute == NOTED else part.value)
            self._write(note, [verdict.outdated] if is_outdated else [], part.label)
        # To own up to a wrong note is no secret.
        return verdict.about if is_outdated else part.about

    async def _note_if_it_corrects(self) -> None:
        """A small model takes "rain is not so bad after all" for chat, until it sees the note."""
        touched = self._touched_by(self._line.said)
        if touched and self._own_words not in self._known:
            verdict = await self._second_look(self._own_words)
            if verdict.outdated in touched and verdict.about not in second_look.NO_FACT:
                self._write(Note(self._own_words), [verdict.outdated])

    def _attribute(self, part: Part, verdict: Verdict) -> str:
        """From two opinions, since a wrong one of `ONE_AT_A_TIME` erases a true note."""
        first, second = part.about, verdict.about
        if first in ONE_AT_A_TIME:
            is_doubted = second != first and second in (*ONE_AT_A_TIME, second_look.RELATIVE)
            is_besides = first in _CAN_BE_SEVERAL and not verdict.outdated
            has_rival = first in map(self._attribute_of, self._known)
            attribute = NOTED if is_doubted or (is_besides and has_rival) else first
        else:
            attribute = second if second in ONE_AT_A_TIME and verdict.outdated else NOTED
        # "I am a smith and a juggler": the second does not outdate the first.
        is_taken = any(each.note.attribute == attribute for each in self._draft.revisions)
        return NOTED if is_taken else attribute

    def _attribute_of(self, text: str) -> str:
        """Nothing says what a note of the game's or of a tool's is about."""
        return self._draft.notes.get(text, Note(text)).attribute

    def _touched_by(self, news: str) -> list[str]:
        return [text for text in self._known if self._draft.share_a_word(text, news)]

    def _write(self, note: Note, outdated: list[str], label: str = "") -> None:
        self._known = [text for text in self._known if text not in outdated]
        block = block_meant(self._other_blocks, label)
        self._draft.note(note, outdated, block["label"] if block else SPEAKER_LABEL)

    async def _second_look(self, news: str) -> Verdict:
        """Its `outdated` is one of the known notes, or empty."""
        touched = self._touched_by(f"{self._line.said} {news}")
        single = [text for text in self._known if self._attribute_of(text) in ONE_AT_A_TIME]
        shown = list(dict.fromkeys([*single, *touched[::-1], *self._known]))[:_NOTES_SHOWN]
        shown.sort(key=self._known.index)
        question = second_look.question(news, shown, with_examples=self._with_examples)
        about, repeated = await self._answer(question, second_look.verdict_of)
        return Verdict(about, *get_close_matches(repeated, shown, 1, _LIKENESS_OF_A_QUOTE))

    async def _answer(self, question: Question, read: Callable[[str], ReadT | None]) -> ReadT:
        for room in (question.max_tokens, 4 * question.max_tokens):
            try:
                answer = await self._ask(replace(question, max_tokens=room))
            except FolkmindError as error:
                if error.code != ErrorCode.CONTEXT_OVERFLOW or not question.earlier:
                    raise
                return await self._answer(replace(question, earlier=()), read)
            if (found := read(answer.text)) is not None:
                return found
        raise FolkmindError(
            ErrorCode.BAD_REPLY,
            "The model's choice of what to remember was cut short or ignored its schema, twice."
            " Turn its thinking off with --model-options, or try --model-mode tools.",
        )
