"""Joins one turn to its world: what the character recalls, and what is stored at the end."""

import logging
from collections.abc import Callable
from functools import partial

from folkmind.blocks import archival_tools, tools
from folkmind.blocks.labels import block_meant
from folkmind.blocks.mistakes import Mistake
from folkmind.blocks.tool_calls import ToolCall
from folkmind.dialogue import exchanges
from folkmind.dialogue.chat import Answer, LanguageModel, Meter, Question
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.turn import BlocksShown, Recalled, Turn
from folkmind.features.blocks.records import block_settings, blocks_of
from folkmind.features.blocks.tools import run_tool
from folkmind.features.conversation.records import charge, conversation_settings, over_limit
from folkmind.features.memories.search import EmbeddedQuery, embedding_of
from folkmind.features.memories.writing import add_memory
from folkmind.features.prompts.material import gather
from folkmind.prompt.assembly import Material, assemble
from folkmind.world.host import Host, ResultT
from folkmind.world.state import WorldState
from folkmind.world.wording import token_counter, wording_of
from folkmind_protocol.operations.blocks import Block
from folkmind_protocol.operations.conversation import Converse, Reply
from folkmind_protocol.operations.memories import AddMemory
from folkmind_protocol.operations.prompts import BuildPrompt, Situation

_log = logging.getLogger(__name__)

_NO_BUDGET = 2**31


class Speaking:
    def __init__(
        self,
        host: Host,
        model: LanguageModel,
        request: Converse,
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
        self._agent = request.agent
        self._meter = meter

    async def take_turn(self) -> Reply:
        draft, settings = await self._perform(
            lambda state: (self._draft(state), conversation_settings(state))
        )
        turn, seen = Turn(self._request, settings, self, draft), list(draft.blocks)
        text = await (turn.with_tools() if self._model.mode == "tools" else turn.with_decision())
        reply = await self._perform(partial(self._store, text, turn.warning, draft.calls, seen))
        if turn.warning:
            _log.warning("In a turn of %r: %s", self._agent, turn.warning)
        return reply

    async def ask(self, question: Question, on_text: Callable[[str], None] | None) -> Answer:
        spent = self._meter.total
        if refusal := await self._perform(lambda state: over_limit(state, self._agent, spent)):
            raise refusal
        return await self._model.ask(question, self._meter, on_text)

    async def recall(self, token_budget: int, recent: int, blocks: BlocksShown) -> Recalled:
        request, options = self._request, self._request.options
        situation = Situation(
            other_agent=request.speaker,
            present=options.present,
            query=request.text,
            include_history=options.include_history,
            include_blocks=blocks != "absent",
        )
        wanted = BuildPrompt(agent=self._agent, context=situation, token_budget=token_budget)
        embedded = await self._embedded(request.text)

        def read(state: WorldState) -> Recalled:
            wording = wording_of(state)
            material = gather(state, wanted, embedded, wording)
            shown = exchanges.recent(state.reading(self._agent).table, request, recent, state.now)
            for each in material.recollections:
                each.memories[:] = [memory for memory in each.memories if memory.id not in shown]
            parts = [(material, token_budget)]
            if blocks == "whole":
                # A budget would cut a long block's end, where its newest facts are.
                alone = Material(material.blocks, [], [], [])
                parts = [(alone, _NO_BUDGET), (material._replace(blocks=[]), token_budget)]
            count = token_counter(state)
            texts = (assemble(*part, state.now, wording, count)[0]["text"] for part in parts)
            return Recalled("\n\n".join(filter(None, map(str.strip, texts))), list(shown.values()))

        return await self._perform(read)

    async def search(self, call: ToolCall) -> str:
        embedded = await self._embedded(call.texts["query"])
        return await self._perform(lambda state: run_tool(state, self._agent, call, embedded))

    async def _perform(self, work: Callable[[WorldState], ResultT]) -> ResultT:
        """The model is shown no more than the turn's caller may read, since it might repeat it."""

        def as_the_caller(state: WorldState) -> ResultT:
            with state.seeing_secrets(self._sees_secrets):
                return work(state)

        return await self._host.perform(as_the_caller)

    async def _embedded(self, query: str) -> EmbeddedQuery | None:
        embed = await self._perform(lambda state: embedding_of(state, query))
        return await embed() if embed else None

    def _draft(self, state: WorldState) -> Draft:
        return Draft(blocks_of(state, self._agent), block_settings(state), state.settings.language)

    def _store(
        self, text: str, warning: str, calls: list[ToolCall], seen: list[Block], state: WorldState
    ) -> Reply:
        """One write, so that a turn is stored whole or not at all."""
        self.say(text)
        memory, meter = exchanges.as_memory(self._request, text), self._meter
        memory_id = add_memory(state, AddMemory(agent=self._agent, memory=memory))
        charge(state, self._agent, meter)
        current = blocks_of(state, self._agent)
        wanted = [call for call in calls if not _would_erase_news(call, seen, current)]
        return Reply(
            text=text,
            memory_id=memory_id,
            tools=[call.tool.name for call in wanted if self._carry_out(call, state)],
            input_tokens=meter.input_tokens,
            output_tokens=meter.output_tokens,
            warning=warning,
        )

    def _carry_out(self, call: ToolCall, state: WorldState) -> bool:
        if call.tool is tools.INSERT:
            request = self._request
            marks = {
                "participants": [request.speaker],
                "location": request.options.location,
                "secret": request.options.secret,
            }
            note = archival_tools.note(call).model_copy(update=marks)
            add_memory(state, AddMemory(agent=self._agent, memory=note))
            return True
        try:
            run_tool(state, self._agent, call)
        except Mistake:  # The game changed the block during the turn, and the game wins.
            return False
        return True


def _would_erase_news(call: ToolCall, seen: list[Block], current: list[Block]) -> bool:
    """Whether it rewrites a block that the game or another holder wrote to during the turn."""
    if call.tool is not tools.REPLACE:
        return False
    then, now = (block_meant(blocks, call.texts["label"]) for blocks in (seen, current))
    return (then and then["value"]) != (now and now["value"])
