"""Turns a small model's decision into notes, and distrusts it where such models go wrong."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from difflib import get_close_matches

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

# What a player says is no reason to change who a character is, or how its world works.
_LEFT_ALONE = ("persona", "system_rules")
# A line of so many characters has details in it, whatever the model calls it.
_LONG_LINE = {"low": 200, "normal": 100, "high": 100}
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
            self._line, self._shown(), self._other_blocks, with_examples=self._with_examples
        )
        parts = await self._parts(question)
        subjects = {part.about for part in parts}
        draft.is_confided = decision.SECRET in subjects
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

    def _shown(self) -> list[str]:
        """Of too many notes, those that the line touches or may outdate, and then the latest."""

        def may_be_replaced(text: str) -> bool:
            note = self._draft.notes.get(text)
            is_single = note is not None and note.attribute in ONE_AT_A_TIME
            return is_single or self._draft.share_a_word(text, self._line.said)

        chosen = set(sorted(self._known, key=may_be_replaced)[-_NOTES_SHOWN:])
        return [text for text in self._known if text in chosen]

    async def _note(self, part: Part) -> None:
        note = self._as_note(part)
        if note is None:
            return
        old = await self._outdated_by(part)
        is_minor = self._draft.settings.eagerness == "low" and part.about not in decision.VITAL
        if old or not is_minor:
            block = block_meant(self._other_blocks, part.label)
            self._draft.note(note, old, block["label"] if block else SPEAKER_LABEL)

    def _as_note(self, part: Part) -> Note | None:
        said, share_a_word = plain_text(self._line.said), self._draft.share_a_word
        if part.note in self._known and part.about != decision.PROMISE:
            return None
        text, is_single = part.note, part.about in ONE_AT_A_TIME
        # A bare "no" means what the question before it asked.
        if not share_a_word(text, f"{self._line.before} {said}"):
            only_asks = all(each[-1] in "?？" for each in statements(said))
            # Or the model noted what the character said.
            if only_asks or share_a_word(text, self._line.reply):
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
        """Small models quote any note as the old one, so there must be a second sign."""
        quoted = get_close_matches(part.old, self._known, 1, _LIKENESS_OF_A_QUOTE)
        if not quoted:
            return []
        draft, old = self._draft, quoted[0]
        if draft.share_a_word(old, f"{self._line.said} {part.note}"):
            return quoted
        if part.about not in ONE_AT_A_TIME:
            return []
        if old in draft.notes and draft.notes[old].attribute != NOTED:
            return quoted if draft.notes[old].attribute == part.about else []
        # The game or a tool wrote it, so nothing says what it is about.
        parts = await self._parts(decision.subject_question(old, with_examples=self._with_examples))
        return quoted if [each.about for each in parts[:1]] == [part.about] else []

    async def _parts(self, question: Question) -> list[Part]:
        for room in (question.max_tokens, 4 * question.max_tokens):
            try:
                answer = await self._ask(replace(question, max_tokens=room))
            except FolkmindError as error:
                if error.code != ErrorCode.CONTEXT_OVERFLOW or not question.earlier:
                    raise
                return await self._parts(replace(question, earlier=()))
            if (parts := decision.parts_of(answer.text)) is not None:
                return parts
        raise FolkmindError(
            ErrorCode.BAD_REPLY,
            "The model's choice of what to remember was cut short or ignored its schema, twice."
            " Turn its thinking off with --model-options, or try --model-mode tools.",
        )
