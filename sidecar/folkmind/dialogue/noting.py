"""Turns a small model's decision into notes, and distrusts it where such models go wrong."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

from folkmind.blocks import tools
from folkmind.blocks.labels import block_meant
from folkmind.dialogue import decision
from folkmind.dialogue.chat import Answer, Question
from folkmind.dialogue.decision import Line, Part
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.notes import ONE_AT_A_TIME, SPEAKER_LABEL, Note, promise, statements
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.facts import NOTED

ReadT = TypeVar("ReadT")

# What a player says is no reason to change who a character is, or how its world works.
_LEFT_ALONE = ("persona", "system_rules")
# A line of so many characters has details in it, whatever the model calls it.
_LONG_LINE = {"low": 200, "normal": 100, "high": 100}
_NOTES_SHOWN = 24
_NOTES_CHECKED = 3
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
        self._with_examples = draft.settings.examples
        writable = [b for b in draft.blocks if not b["read_only"] and b["label"] not in _LEFT_ALONE]
        self._other_blocks = [b for b in writable if is_player and b["label"] != SPEAKER_LABEL]
        own = [block for block in writable if block["label"] == SPEAKER_LABEL]
        written = (text for block in own + self._other_blocks for text in draft.statements(block))
        self._known = list(dict.fromkeys([*written, *draft.notes]))
        self._attributes_noted: set[str] = set()

    async def take_notes(self) -> None:
        draft, eagerness = self._draft, self._draft.settings.eagerness
        question = decision.question(
            self._line, self._other_blocks, with_examples=self._with_examples
        )
        parts = await self._answer(question, decision.parts_of)
        subjects = {part.about for part in parts}
        # A small model calls much of what is told in confidence a confession.
        only_confesses = subjects.intersection(decision.PERSONAL) == {decision.CONFESSION}
        draft.is_confided = decision.SECRET in subjects or only_confesses
        has_details = not subjects.isdisjoint(decision.LONG)
        for part in parts:
            if part.about == decision.PROJECT:
                is_founded = draft.share_a_word(part.note, self._line.said)
                if not (
                    is_founded and draft.attempt(tools.CREATE, label=part.label, value=part.note)
                ):
                    has_details = True
            elif part.about in decision.PERSONAL and part.note:
                await self._note(part)
        is_remark = decision.REMARK in subjects
        is_long = len(self._line.said) >= _LONG_LINE[eagerness]
        if (
            has_details
            or (is_long and (draft.revisions or is_remark))
            or (is_remark and eagerness == "high")
        ):
            # Word for word, since a small model that retells a story loses or invents its numbers.
            draft.attempt(tools.INSERT, content=self._quoted)

    async def _note(self, part: Part) -> None:
        note = self._as_note(part)
        if note is None:
            return
        old = [] if part.about == decision.PROMISE else await self._outdated_by(part)
        self._known = [text for text in self._known if text not in old]
        is_minor = self._draft.settings.eagerness == "low" and part.about not in decision.VITAL
        if old or not is_minor:
            block = block_meant(self._other_blocks, part.label)
            self._draft.note(note, old, block["label"] if block else SPEAKER_LABEL)

    def _as_note(self, part: Part) -> Note | None:
        said, terms = plain_text(self._line.said), self._draft.terms
        if part.note in (*self._known, *self._draft.notes) and part.about != decision.PROMISE:
            return None
        text, is_single = part.note, part.about in ONE_AT_A_TIME
        # A bare "no" means what the question before it asked.
        own = terms(text) & terms(f"{self._line.before} {said}")
        # Asked "what is my name", the model notes the character's answer.
        from_reply = terms(text) & terms(self._line.reply) - own
        if from_reply and len(from_reply) >= len(own):
            return None
        if not own:
            if all(each[-1] in "?？" for each in statements(said)):
                return None
            # Translated, reworded or invented. The speaker's own words are right in each case.
            text, is_single = f'"{said[: _LONG_LINE["low"]]}"', False
        if part.about == decision.PROMISE:
            return promise(text, part.days)
        # "I am a smith and a juggler": the second does not outdate the first.
        if not is_single or part.about in self._attributes_noted:
            return Note(text)
        self._attributes_noted.add(part.about)
        return Note(text, part.about, part.value)

    async def _outdated_by(self, part: Part) -> list[str]:
        """Small models pick any note to replace, so there must be a second sign."""
        draft, news = self._draft, f"{self._line.said} {part.note}"
        attributes = {text: note.attribute for text, note in draft.notes.items()}
        # A note of the same attribute is outdated without asking.
        is_single = part.about in ONE_AT_A_TIME and part.about not in attributes.values()
        rest = [text for text in self._known if attributes.get(text) != part.about]
        touched = [text for text in rest if draft.share_a_word(text, news)]
        # The game or a tool wrote these, so nothing says what they are about.
        unsorted = [text for text in rest if is_single and attributes.get(text, NOTED) == NOTED]
        shown = list(dict.fromkeys([*touched[::-1], *unsorted]))[:_NOTES_SHOWN]
        if not shown:
            return []
        shown.sort(key=self._known.index)
        question = decision.replacement_question(part, shown, with_examples=self._with_examples)
        named = await self._answer(question, decision.replaced_in)
        quoted = [text for text in shown if text in named][:_NOTES_CHECKED]
        quoted = quoted or get_close_matches(named, shown, 1, _LIKENESS_OF_A_QUOTE)
        if sure := [text for text in quoted if text in touched]:
            return sure[:1]
        for text in quoted:
            question = decision.subject_question(text, with_examples=self._with_examples)
            parts = await self._answer(question, decision.parts_of)
            if [each.about for each in parts[:1]] == [part.about]:
                return [text]
        return []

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
