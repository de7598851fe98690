"""A turn's edits, tried on a copy. They are stored with the exchange, or not at all."""

from collections.abc import Sequence

from folkmind.blocks import archival_tools, core_tools, tools
from folkmind.blocks.mistakes import Mistake
from folkmind.blocks.tool_calls import ToolCall
from folkmind.search.words import CAPITAL, DATED, STOP, Analyser
from folkmind_protocol.operations.blocks import Block, BlockSettings

_CLAIMS = ("text_to_append", "new_fact", "new_value", "value", "content")


class Draft:
    def __init__(self, blocks: Sequence[Block], settings: BlockSettings, language: str) -> None:
        self.blocks = list(blocks)
        self.settings = settings
        self.calls: list[ToolCall] = []
        self._analyser = Analyser(language)
        self._heard: set[str] = set()

    def hear(self, text: str) -> None:
        """Adds to what an edit may rest on."""
        self._heard |= self._terms(text)

    def write(self, call: ToolCall) -> str:
        """Returns the text for the model, or raises `Mistake`."""
        if call.tool is tools.INSERT:
            archival_tools.note(call)
            self._require_grounds(call, "")
            if call not in self.calls:
                self.calls.append(call)
            return archival_tools.STORED
        block, reply = core_tools.decide(call, self.blocks, self.settings)
        if block in self.blocks:
            return reply
        label = block["label"]
        old = next((each["value"] for each in self.blocks if each["label"] == label), "")
        # A rewrite may only tidy, and a change may only negate: "No longer drinks ale."
        rests_on = old if call.tool is tools.REPLACE else ""
        if self._terms(call.texts.get("old_fact", "")) & self._heard:
            rests_on = call.texts["new_fact"]
        self._require_grounds(call, rests_on)
        self.blocks = [*(each for each in self.blocks if each["label"] != label), block]
        self.calls.append(call)
        return reply

    def _require_grounds(self, call: ToolCall, also: str) -> None:
        """Small models invent facts. One that shares no word with the talk is taken for such."""
        claimed = self._terms(" ".join(call.texts.get(name, "") for name in _CLAIMS))
        if claimed and claimed.isdisjoint(self._heard | self._terms(also)):
            raise Mistake("nobody said that. Save only what was said, in the speaker's own words.")

    def _terms(self, text: str) -> set[str]:
        return {
            term for term in self._analyser.terms(text) if term[0] not in (STOP, CAPITAL, DATED)
        }
