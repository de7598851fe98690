"""A turn's edits, tried on a copy. They are stored with the exchange, or not at all."""

from collections.abc import Sequence
from contextlib import suppress

from folkmind.blocks import archival_tools, core_tools, tools
from folkmind.blocks.mistakes import Mistake
from folkmind.blocks.tool_calls import ToolCall, read_call
from folkmind.dialogue.notes import ONE_AT_A_TIME, SPEAKER_LABEL, Note, Revision, statements
from folkmind.memory.plain_text import plain_text
from folkmind.search.words import CAPITAL, DATED, STOP, analyser, split
from folkmind_protocol.operations.blocks import Block, BlockSettings

# So that "baker" meets "bakery", which a stemmer keeps apart.
_ROOT_LENGTH = 5


class Unfounded(Mistake):
    """An edit has nothing to do with what was said."""


class Draft:
    """`notes` are those that the character holds about the speaker, also outside its blocks."""

    def __init__(
        self, blocks: Sequence[Block], notes: Sequence[Note], settings: BlockSettings, language: str
    ) -> None:
        self.blocks = list(blocks)
        self.notes = {note.text: note for note in notes}
        self.settings = settings
        # The calls that had an effect, each with the label of the block that it changed.
        self.calls: list[tuple[ToolCall, str]] = []
        self.revisions: list[Revision] = []
        # Whether the speaker asked for silence.
        self.is_confided = False
        self._analyser = analyser(language)
        self._heard: set[str] = set()

    def hear(self, text: str) -> None:
        """Adds to what an edit may rest on."""
        self._heard |= self.terms(text)

    def statements(self, block: Block) -> list[str]:
        return statements(block["value"], self.notes)

    def write(self, call: ToolCall) -> str:
        """Tries a model's own call. Returns the text for the model, or raises `Mistake`."""
        if call.tool is tools.INSERT:
            self.require_grounds(call.texts["content"])
            return self._archive(call)
        block, reply = core_tools.decide(call, self.blocks, self.settings)
        if block in self.blocks:
            return reply
        old = next((each["value"] for each in self.blocks if each["label"] == block["label"]), "")
        claim = call.written
        if call.tool is tools.REPLACE_FACT:
            self._require_same_subject(call.texts["old_fact"], claim)
        else:
            # A rewrite may do no more than tidy.
            self.require_grounds(claim, old if call.tool is tools.REPLACE else "")
        self._change(call, block)
        if block["label"] == SPEAKER_LABEL:
            self._revise_to(old, block["value"], plain_text(claim))
        return reply

    def attempt(self, tool: tools.Tool, **arguments: str) -> bool:
        """Makes an edit whose grounds are known. Returns whether it could be made."""
        with suppress(Mistake):
            call = read_call(tool.name, arguments)
            if tool is tools.INSERT:
                self._archive(call)
            else:
                self._change(call, core_tools.decide(call, self.blocks, self.settings).block)
            return True
        return False

    def note(self, note: Note, replaces: Sequence[str] = (), label: str = SPEAKER_LABEL) -> None:
        """Keeps a note, and writes it in a block if that has room. What it replaces is removed."""
        rivals = [
            each.text
            for each in self.notes.values()
            if each.attribute == note.attribute and note.attribute in ONE_AT_A_TIME
        ]
        outdated = [text for text in dict.fromkeys([*replaces, *rivals]) if text != note.text]
        is_written = False
        for old in outdated:
            for place in [each["label"] for each in self.blocks if old in self.statements(each)]:
                edit = {"label": place, "old_fact": old}
                if not is_written and self.attempt(tools.REPLACE_FACT, **edit, new_fact=note.text):
                    is_written = True
                else:
                    self.attempt(tools.REPLACE_FACT, **edit, new_fact="")
        if not is_written:
            self.attempt(tools.APPEND, label=label, text_to_append=note.text)
        self._revise(note, outdated)

    def require_grounds(self, claim: str, also: str = "") -> None:
        """Small models invent facts. One that shares no word with the talk is taken for such."""
        claimed = self.terms(claim)
        if claimed and claimed.isdisjoint(self._heard | self.terms(also)):
            raise Unfounded(
                "nobody said that. Save only what was said, in the speaker's words and language."
            )

    def _archive(self, call: ToolCall) -> str:
        archival_tools.note(call)
        if (call, "") not in self.calls:
            self.calls.append((call, ""))
        return archival_tools.STORED

    def _change(self, call: ToolCall, block: Block) -> None:
        if block not in self.blocks:
            label = block["label"]
            self.blocks = [*(each for each in self.blocks if each["label"] != label), block]
            self.calls.append((call, label))

    def _revise(self, note: Note, outdated: Sequence[str]) -> None:
        earlier = [self.notes.pop(text) for text in outdated if text in self.notes]
        if earlier or (note.text and self.notes.get(note.text) != note):
            self.revisions.append(Revision(note, earlier))
        if note.text:
            self.notes[note.text] = note

    def _revise_to(self, old: str, new: str, written: str) -> None:
        """Follows an edit of the speaker's block: what it added is noted, and the rest outdated."""
        before, after = (statements(value, {*self.notes, written}) for value in (old, new))
        removed = [text for text in before if text not in after]
        for text in [text for text in after if text not in before] or [""]:
            self._revise(Note(text), removed)

    def _require_same_subject(self, old_fact: str, new_fact: str) -> None:
        """Models pick any fact to replace. One that nothing touches on is kept."""
        old = self.terms(old_fact)
        if old and old.isdisjoint(self.terms(new_fact) | self._heard):
            raise Mistake(
                "nothing that was said touches that fact. Add the new one with core_memory_append,"
                " or if the old one is untrue, word the new one like it."
            )
        # "Drinks nothing strong." may follow from "I have given up ale."
        if old.isdisjoint(self._heard):
            self.require_grounds(new_fact)

    def terms(self, text: str) -> set[str]:
        """The roots of the words that name something."""
        words, runs = split(text)
        # A player may write in another language than the world's, with other stop words.
        telling = [word for word in words if not self._analyser.is_general(word)]
        terms = self._analyser.terms_of(telling, runs)
        return {term[:_ROOT_LENGTH] for term in terms if term[0] not in (STOP, CAPITAL, DATED)}
