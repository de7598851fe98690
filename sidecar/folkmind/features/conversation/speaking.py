"""Joins one turn to its world: what the character may read, and what is stored at the end."""

import logging
from collections.abc import Callable
from functools import partial

from folkmind.blocks import archival_tools, tools
from folkmind.blocks.mistakes import Mistake
from folkmind.blocks.tool_calls import ToolCall
from folkmind.dialogue.chat import Answer, Exchange, LanguageModel, Meter, Question
from folkmind.dialogue.conduct import Conduct
from folkmind.dialogue.notes import SPEAKER_LABEL
from folkmind.dialogue.speech import Speech
from folkmind.dialogue.turn import BlocksShown, Recalled, Turn
from folkmind.features.blocks.records import blocks_of
from folkmind.features.blocks.tools import run_tool
from folkmind.features.conversation import recalling, records
from folkmind.features.conversation.hearing import Hearing
from folkmind.features.feelings.history import change_of
from folkmind.features.feelings.records import move_feeling
from folkmind.features.memories.search import EmbeddedQuery, embedding_of
from folkmind.world.character import Character
from folkmind.world.host import Host, ResultT
from folkmind.world.state import WorldState
from folkmind.world.wording import wording_of
from folkmind_protocol.memories import NewMemory
from folkmind_protocol.operations.conversation import Converse, Reply

_log = logging.getLogger(__name__)


class Speaking:
    def __init__(
        self,
        host: Host,
        model: LanguageModel,
        request: Converse,
        conduct: Conduct,
        meter: Meter,
        say: Callable[[str], None],
        *,
        sees_secrets: bool,
    ) -> None:
        """`meter` holds the tokens that have not been charged yet."""
        self.say = say
        self._host = host
        self._sees_secrets = sees_secrets
        self._model = model
        self._request = request
        self._conduct = conduct
        self._agent = request.agent
        self._meter = meter

    async def take_turn(self) -> Reply:
        turn, seen = await self._read(lambda state: (self._new_turn(state), self._blocks(state)))
        self._draft = turn.draft
        speech = await (turn.with_tools() if self._model.mode == "tools" else turn.with_decision())
        reply = await self._perform(partial(self._store, turn, speech, seen), self._sees_secrets)
        if reply["warning"]:
            _log.warning("In a turn of %r: %s", self._agent, reply["warning"])
        return reply

    async def ask(self, question: Question, on_text: Callable[[str], None] | None = None) -> Answer:
        spent = self._meter.total
        if refusal := await self._read(lambda state: records.over_limit(state, self._agent, spent)):
            raise refusal
        return await self._model.ask(question, self._meter, on_text)

    async def recall(self, token_budget: int, recent: int, blocks: BlocksShown) -> Recalled:
        embedded = await self._embedded(self._request.text)
        return await self._read(
            lambda state: recalling.recall(
                state, self._request, self._draft, embedded, token_budget, recent, blocks
            )
        )

    async def search(self, call: ToolCall) -> str:
        embedded = await self._embedded(call.texts["query"])
        return await self._read(lambda state: run_tool(state, self._agent, call, embedded))

    async def _read(self, work: Callable[[WorldState], ResultT]) -> ResultT:
        """The model is shown no more than the turn's caller may read, since it might repeat it."""
        return await self._perform(
            work, self._sees_secrets and not self._request.options.withhold_secrets
        )

    async def _perform(self, work: Callable[[WorldState], ResultT], sees_secrets: bool) -> ResultT:
        def as_the_caller(state: WorldState) -> ResultT:
            with state.seeing_secrets(sees_secrets):
                return work(state)

        return await self._host.perform(as_the_caller)

    async def _embedded(self, query: str) -> EmbeddedQuery | None:
        embed = await self._read(lambda state: embedding_of(state, query))
        return await embed() if embed else None

    def _new_turn(self, state: WorldState) -> Turn:
        settings, draft = (
            records.conversation_settings(state),
            recalling.new_draft(state, self._request),
        )
        return Turn(self._request, settings, wording_of(state), self, draft, self._conduct)

    def _blocks(self, state: WorldState) -> dict[str, str]:
        return {block["label"]: block["value"] for block in blocks_of(state, self._agent)}

    def _store(self, turn: Turn, speech: Speech, seen: dict[str, str], state: WorldState) -> Reply:
        """One write, so that a turn is stored whole or not at all."""
        self.say(speech.text)
        draft, meter = turn.draft, self._meter
        hearing = Hearing(state, self._request, is_confided=draft.is_confided)
        exchange = Exchange(self._request.text, speech.text or speech.with_directions)
        memory_id = hearing.store_exchange(exchange)
        records.charge(state, self._agent, meter)
        current = self._blocks(state)
        used = [
            self._carry_out(state, hearing, call, label)
            for call, label in draft.calls
            # A rewrite would erase what the game or another holder wrote during the turn.
            if call.tool is not tools.REPLACE or seen.get(label) == current.get(label)
        ]
        hearing.store_claims(draft.revisions)
        if draft.revisions and not draft.calls:
            used.append(tools.INSERT)
        return Reply(
            text=speech.text,
            memory_id=memory_id,
            tools=[tool.name for tool in used if tool],
            input_tokens=meter.input_tokens,
            output_tokens=meter.output_tokens,
            warning=" ".join(turn.warnings),
            directions=speech.directions,
            actions=self._conduct.taken,
            feelings=self._move_feelings(state, hearing.agent, memory_id),
        )

    def _carry_out(
        self, state: WorldState, hearing: Hearing, call: ToolCall, label: str
    ) -> tools.Tool | None:
        """Returns the tool that had an effect. Edits of the speaker's block are claims as well."""
        if call.tool is tools.INSERT:
            hearing.store_note(archival_tools.note(call))
        elif hearing.is_secret:
            # A block cannot keep a secret.
            if label != SPEAKER_LABEL and call.written:
                hearing.store_note(
                    NewMemory(content=call.written, category=archival_tools.NOTE_CATEGORY)
                )
            return tools.INSERT
        elif label != SPEAKER_LABEL or records.is_player(state, self._request.speaker):
            try:
                run_tool(state, self._agent, call)
            except Mistake:  # The game changed the block during the turn, and the game wins.
                return None
        return call.tool

    def _move_feelings(self, state: WorldState, agent: Character, cause: str) -> dict[str, float]:
        speaker, moved = self._request.speaker, {}
        for axis, amount in self._conduct.changes.items():
            number = move_feeling(state, agent, speaker, axis, amount, memory_id=cause)
            # The axis may have had less room than that.
            if (change := change_of(agent.whole, speaker, number)) and change["amount"]:
                moved[axis] = change["amount"]
        return moved
