"""Asks a small model about a line, and writes what comes of its answers."""

from collections.abc import Awaitable, Callable

from folkmind.blocks import tools
from folkmind.blocks.labels import block_meant
from folkmind.dialogue.chat import Answer, Question
from folkmind.dialogue.decision import details, gist, secrecy
from folkmind.dialogue.decision.asking import Asker, Line
from folkmind.dialogue.decision.new_notes import Found, NewNotes
from folkmind.dialogue.decision.old_notes import OldNotes
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.notes import ONE_AT_A_TIME, SPEAKER_LABEL, Note

# What a player says is no reason to change who a character is, or how its world works.
_LEFT_ALONE = ("persona", "system_rules")
_CHAT = (gist.SMALL_TALK, gist.COMPLAINT)
# A line of so many characters has details in it, whatever the model calls it.
_LONG_LINE = {"low": 200, "normal": 100, "high": 100}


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
        self._ask = Asker(ask, draft.settings.examples)
        self._draft = draft
        self._line = line
        self._quoted = f"{speaker}: {line.said}"
        writable = [b for b in draft.blocks if not b["read_only"] and b["label"] not in _LEFT_ALONE]
        self._other_blocks = [b for b in writable if is_player and b["label"] != SPEAKER_LABEL]
        own = [block for block in writable if block["label"] == SPEAKER_LABEL]
        self._old = OldNotes(self._ask, draft, line, own + self._other_blocks)

    async def take_notes(self) -> None:
        draft, old, eagerness = self._draft, self._old, self._draft.settings.eagerness
        kind = await gist.gist_of(self._ask, self._line)
        if kind == gist.CONFESSION:
            # First, so that a secret stays one if a request fails.
            draft.is_confided = True
            draft.is_confided = await self._ask(secrecy.is_confided(self._line))
        # A small model takes "here are your 12 coins" for an order, until it sees the debt. Asked
        # the same about small talk, it ends more true notes than untrue ones.
        if kind == gist.ORDER:
            await old.check_the_nearest()
        is_long = len(self._line.said) >= _LONG_LINE[eagerness]
        is_short_order = kind == gist.ORDER and not is_long
        if kind in (*gist.LASTING, gist.PROJECT) or is_short_order or old.outdated:
            found = await NewNotes(self._ask, draft, self._line, old.texts).find(kind)
            if is_short_order and not old.outdated:
                # A small model calls any talk of paying an order, whatever else the line tells.
                found = [each for each in found if each.is_vital]
            await old.compare_with(found, kind)
            await self._write(found)
        has_details = kind == gist.REPORT or (kind in _CHAT and eagerness == "high")
        if has_details or (is_long and kind != gist.QUESTION):
            # Word for word, since a small model that retells a story loses or invents its numbers.
            draft.attempt(tools.INSERT, content=self._quoted)

    async def _write(self, found: list[Found]) -> None:
        outdated = self._old.outdated
        if self._draft.settings.eagerness == "low" and not outdated:
            found = [each for each in found if each.is_vital]
        if outdated and not found:
            found = [Found(Note(self._line.own_words))]
        standing, told = self._old.standing_attributes, {each.note.attribute for each in found}
        for text in list(outdated):
            if (rest := self._old.still_true_of(text)) and rest.attribute not in told:
                self._draft.note(rest, [text])
                outdated.remove(text)
        for note, *_ in found:
            # A second job need not end the first, and the model may have mistaken the subject.
            is_besides = note.attribute in ONE_AT_A_TIME and note.attribute in standing
            label = await self._label_for(note.text)
            self._draft.note(Note(note.text) if is_besides else note, outdated, label)
            outdated = []

    async def _label_for(self, text: str) -> str:
        blocks = self._other_blocks
        block = blocks and block_meant(blocks, await self._ask(details.label_for(text, blocks)))
        return block["label"] if block else SPEAKER_LABEL
