"""One turn: what the model is asked, and what becomes of its answers. It stores nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Protocol, TypeAlias

from folkmind.blocks import tools
from folkmind.blocks.guidance import system_prompt_addition
from folkmind.blocks.mistakes import Mistake
from folkmind.blocks.tool_calls import ToolCall, read_call
from folkmind.dialogue import answers, decision
from folkmind.dialogue.chat import (
    Answer,
    Exchange,
    Question,
    RequestedCall,
    ToolResult,
    ToolRound,
)
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.speech import Script
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.conversation import ConversationSettings, Converse

TOOL_ROUNDS = 3
_CALLS_PER_ROUND = 8
_SHORTENED_BY = 4
_ROLE = (
    "You are {agent}, a character in a game, and {speaker} is talking to you. Answer with only the"
    " words that you say aloud: one to three short sentences, in the speaker's language. Use what"
    " you know of the speaker. Never claim to remember what is not written here."
)
_SECOND_TRY = "Say your answer aloud now, in one short sentence."

# How a character's blocks stand in what it recalls. Whole ones are outside the budget.
BlocksShown: TypeAlias = Literal["whole", "within budget", "absent"]


@dataclass(frozen=True)
class Recalled:
    text: str
    exchanges: list[Exchange]


class Mind(Protocol):
    """The character whose turn it is."""

    async def ask(self, question: Question, on_text: Callable[[str], None] | None) -> Answer: ...

    async def recall(self, token_budget: int, recent: int, blocks: BlocksShown) -> Recalled: ...

    async def search(self, call: ToolCall) -> str: ...

    def say(self, text: str) -> None:
        """Shows all of the reply so far."""


class Turn:
    def __init__(
        self, request: Converse, settings: ConversationSettings, mind: Mind, draft: Draft
    ) -> None:
        # Why the model's choice of what to keep is missing, if it is.
        self.warning = ""
        self._request = request
        self._settings = settings
        self._mind = mind
        self._draft = draft
        self._script = Script(request.agent, [request.speaker, *request.options.present])
        self._rounds: list[ToolRound] = []
        self._is_shortened = False
        self._is_second_try = False
        draft.hear(request.text)

    async def with_tools(self) -> str:
        """Returns the reply. The model's edits are in the draft."""
        return await self._reply(has_tools=self._request.options.manage_memory)

    async def with_decision(self) -> str:
        # The reply first, since the player is waiting for it.
        reply = await self._reply(has_tools=False)
        if self._request.options.manage_memory:
            try:
                await self._decide()
            except FolkmindError as error:
                if error.code == ErrorCode.TURN_INTERRUPTED:
                    raise
                # The player has read the reply, so the character must remember giving it.
                self.warning = f"Only the exchange was kept. {error.message}"
        return reply

    async def _reply(self, *, has_tools: bool) -> str:
        question = await self._question(has_tools)
        while True:
            answer, question = await self._ask(question)
            written = [] if answer.calls else answers.calls_in(answer.text, tools.TOOLS)
            calls = (answer.calls or written)[:_CALLS_PER_ROUND]
            text, _, is_over = self._script.spoken(answer.text)
            if is_over or not answer.is_cut:
                if calls and question.tools == "offered":
                    # Around a call in its text, a model talks of the call and not to the player.
                    said = "" if written else text
                    results = await self._run_all(said, calls)
                    self._rounds.append(ToolRound(said, results, answer.thoughts))
                    continue
                if reply := self._joined(text):
                    self._mind.say(reply)
                    return reply
            if self._is_second_try:
                raise _bad_reply(answer, question)
            self._is_second_try = True
            question = await self._question(has_tools)

    async def _question(self, has_tools: bool) -> Question:
        request, settings, draft = self._request, self._settings, self._draft
        budget, exchanges = settings.token_budget, settings.recent_exchanges
        guidance = draft.settings
        blocks: BlocksShown = "whole"
        if self._is_shortened:
            budget, exchanges, blocks = budget // _SHORTENED_BY, 0, "within budget"
            guidance = guidance.model_copy(update={"examples": False})
        recalled = await self._mind.recall(budget, exchanges, "absent" if has_tools else blocks)
        earlier = [Exchange(_line(said), _line(reply)) for said, reply in recalled.exchanges]
        for exchange in earlier:
            draft.hear(" ".join(exchange))
        draft.hear(request.options.scene)
        sections = [
            _ROLE.format(agent=plain_text(request.agent), speaker=plain_text(request.speaker)),
            system_prompt_addition(draft.blocks, guidance) if has_tools else "",
            recalled.text,
            request.options.scene,
            _SECOND_TRY if self._is_second_try else "",
        ]
        return Question(
            "\n\n".join(filter(None, map(str.strip, sections))),
            earlier,
            _line(request.text),
            settings.reply_tokens * (2 if self._is_second_try else 1),
            tools="offered" if has_tools else "absent",
        )

    async def _ask(self, question: Question) -> tuple[Answer, Question]:
        has_tools = question.tools != "absent"

        def on_text(raw: str) -> None:
            text = self._script.spoken_so_far(raw, by_sentence=has_tools)
            if text:
                self._mind.say(self._joined(text))

        question = replace(question, rounds=tuple(self._rounds))
        if len(self._rounds) >= TOOL_ROUNDS:
            question = replace(question, tools="withdrawn")
        try:
            return await self._mind.ask(question, on_text), question
        except FolkmindError as error:
            if error.code != ErrorCode.CONTEXT_OVERFLOW or self._is_shortened:
                raise
        self._is_shortened = True
        return await self._ask(await self._question(has_tools))

    def _joined(self, text: str) -> str:
        parts = [*(each.text for each in self._rounds), text]
        return " ".join(dict.fromkeys(filter(None, parts)))

    async def _run_all(self, text: str, calls: list[RequestedCall]) -> list[ToolResult]:
        # A character may note its own promise.
        self._draft.hear(text)
        results = []
        for number, call in enumerate(calls):
            # Nine letters and digits, the one form that every chat template accepts.
            named = call._replace(id=call.id or f"call{len(self._rounds):02}{number:03}")
            results.append(ToolResult(named, await self._run(call)))
        return results

    async def _run(self, requested: RequestedCall) -> str:
        try:
            call = read_call(requested.name, requested.arguments)
            if call.tool is not tools.SEARCH:
                return self._draft.write(call)
        except Mistake as mistake:
            return mistake.reply
        return await self._mind.search(call)

    async def _decide(self) -> None:
        said, draft = self._request.text, self._draft
        calls = await self._calls_for(said)
        if not calls and (rest := decision.after_the_opening(said)):
            calls = await self._calls_for(rest)
        if any(map(self._write, calls)):
            for call in decision.details_to_keep(self._quoted, draft.settings):
                self._write(call)

    @property
    def _quoted(self) -> str:
        return f"{self._request.speaker}: {self._request.text}"

    def _write(self, call: RequestedCall) -> bool:
        try:
            self._draft.write(read_call(call.name, call.arguments))
        except Mistake:
            return False
        return True

    async def _calls_for(self, said: str) -> list[RequestedCall]:
        draft = self._draft
        is_touched = partial(draft.share_a_word, said)
        question = decision.question(said, draft.blocks, draft.settings, is_touched)
        try:
            return await self._choice(question)
        except FolkmindError as error:
            if error.code != ErrorCode.CONTEXT_OVERFLOW:
                raise
            return await self._choice(replace(question, earlier=()))

    async def _choice(self, question: Question) -> list[RequestedCall]:
        line, draft = self._quoted, self._draft
        for room in (question.max_tokens, 4 * question.max_tokens):
            answer = await self._mind.ask(replace(question, max_tokens=room), None)
            calls = decision.chosen_calls(answer.text, line, draft.blocks, draft.settings)
            if calls is not None:
                return calls
        raise FolkmindError(
            ErrorCode.BAD_REPLY,
            "The model's choice of what to remember was cut short or ignored its schema, twice."
            " Turn its thinking off with --model-options, or try --model-mode tools.",
        )


def _line(text: str) -> str:
    """Never empty, which providers refuse."""
    return plain_text(text) or "..."


def _bad_reply(answer: Answer, question: Question) -> FolkmindError:
    if answer.is_cut:
        message = (
            f"The model's reply was cut short twice, last at {question.max_tokens} tokens. Raise"
            " reply_tokens or the server's context size, or turn the model's thinking off."
        )
    else:
        other_mode = "" if question.tools == "absent" else "--model-mode decision, or "
        message = f"The model gave no dialogue, twice. Try {other_mode}another model."
    return FolkmindError(ErrorCode.BAD_REPLY, message)
