"""One turn: what the model is asked, and what becomes of its answers. It stores nothing."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Literal, Protocol, TypeAlias

from folkmind.blocks.guidance import system_prompt_addition
from folkmind.blocks.tool_calls import ToolCall
from folkmind.dialogue import answers
from folkmind.dialogue.chat import Answer, Exchange, Question, RequestedCall, ToolResult, ToolRound
from folkmind.dialogue.conduct import Conduct
from folkmind.dialogue.decision.asking import Asker, Line
from folkmind.dialogue.decision.grounds import drop_the_groundless
from folkmind.dialogue.decision.noting import NoteTaker
from folkmind.dialogue.draft import Draft
from folkmind.dialogue.notes import SPEAKER_LABEL
from folkmind.dialogue.speech import Script, Speech
from folkmind.dialogue.turn_tools import TurnTools
from folkmind.memory.plain_text import plain_text
from folkmind.prompt.wording import Wording
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operations.conversation import ConversationSettings, Converse

TOOL_ROUNDS = 3
_CALLS_PER_ROUND = 8
_SHORTENED_BY = 4
_CONDUCT_TOKENS = 200
_SECOND_TRY = "Say your answer aloud now, in one short sentence."

# How a character's blocks stand in what it recalls. Whole ones are outside the budget.
BlocksShown: TypeAlias = Literal["whole", "within budget", "absent"]


@dataclass(frozen=True)
class Recalled:
    text: str
    exchanges: list[Exchange]


class Mind(Protocol):
    """The character whose turn it is."""

    async def ask(
        self, question: Question, on_text: Callable[[str], None] | None = None
    ) -> Answer: ...

    async def recall(self, token_budget: int, recent: int, blocks: BlocksShown) -> Recalled: ...

    async def search(self, call: ToolCall) -> str: ...

    def say(self, text: str) -> None:
        """Shows all of the reply so far."""


class Turn:
    """What the model writes or does is collected in `draft` and `conduct`."""

    def __init__(
        self,
        request: Converse,
        settings: ConversationSettings,
        wording: Wording,
        mind: Mind,
        draft: Draft,
        conduct: Conduct,
    ) -> None:
        self.draft = draft
        self.conduct = conduct
        # What is missing from the turn, and why.
        self.warnings: list[str] = []
        self._request = request
        self._settings = settings
        self._wording = wording
        self._mind = mind
        options = request.options
        self._manages_memory = options.manage_memory and not options.speaks_first
        self._tools = TurnTools(draft, conduct, mind.search, manages_memory=self._manages_memory)
        self._script = Script(
            request.agent, [request.speaker, *options.present, *options.listeners]
        )
        self._rounds: list[ToolRound] = []
        self._directions: list[str] = []
        self._is_shortened = False
        self._is_second_try = False
        self._opening: list[Exchange] = []
        draft.hear(request.text)

    async def with_tools(self) -> Speech:
        speech, _ = await self._reply(has_tools=bool(self._tools.definitions))
        if self._tools.has_refused_a_note and not self.draft.calls:
            self.warnings.append("A note was refused, since it shares no word with what was said.")
        return speech

    async def with_decision(self) -> Speech:
        self._opening = self._opening_example()
        # The reply first, since the player is waiting for it.
        speech, question = await self._reply(has_tools=False)
        if self.conduct.is_possible:
            await self._or_warn(
                "No action was taken and no feeling moved.", self._act(question, speech)
            )
        if self._manages_memory:
            speaker, before = self._request.speaker, question.earlier[len(self._opening) :][-1:]
            line = Line(self._request.text, before[0].reply if before else "", speech.text)
            is_player = self._settings.player in ("", speaker)
            taker = NoteTaker(self._mind.ask, self.draft, speaker, line, is_player=is_player)
            await self._or_warn("The model's notes are missing.", taker.take_notes())
        return speech

    def _opening_example(self) -> list[Exchange]:
        """Asked "where do I live?", a small model says "I live...", unless it has said "you"."""
        example = Exchange(self._wording.fill("opening_line"), self._wording.fill("opening_reply"))
        has_notes = any(b["label"] == SPEAKER_LABEL and b["value"] for b in self.draft.blocks)
        return [example] if has_notes and self._request.text and all(example) else []

    async def _or_warn(self, loss: str, work: Awaitable[None]) -> None:
        """The player has read the reply, so the character must remember giving it."""
        try:
            await work
        except FolkmindError as error:
            if error.code == ErrorCode.TURN_INTERRUPTED:
                raise
            self.warnings.append(f"{loss} {error.message}")

    async def _act(self, replied_to: Question, speech: Speech) -> None:
        # It goes on from the reply, so the model knows all that it knew then, from its cache.
        reply = _line(speech.with_directions)
        earlier = [*replied_to.earlier, Exchange(replied_to.said, reply)]
        task, schema = self.conduct.task(), self.conduct.schema()
        for room in (_CONDUCT_TOKENS, 4 * _CONDUCT_TOKENS):
            question = Question(replied_to.system, earlier, task, room, schema=schema)
            answer = answers.parsed((await self._mind.ask(question)).text)
            if not answer.keys().isdisjoint(schema["properties"]):
                self.warnings += self.conduct.follow(answer)
                ask = Asker(self._mind.ask, self.draft.settings.examples)
                line = Line(self._request.text, reply=reply)
                await drop_the_groundless(ask, self.conduct, line)
                return
        raise FolkmindError(
            ErrorCode.BAD_REPLY,
            "The model's choice was cut short or ignored its schema, twice. Turn its thinking off"
            " with --model-options, or try --model-mode tools.",
        )

    async def _reply(self, *, has_tools: bool) -> tuple[Speech, Question]:
        question = await self._question(has_tools)
        while True:
            answer, question = await self._ask(question)
            speech = self._script.spoken(answer.text)
            if speech.is_over or not answer.is_cut:
                if question.tools == "offered" and await self._has_run_calls(answer, speech):
                    continue
                whole = Speech(self._joined(speech.text), self._directions + speech.directions)
                if whole.text or whole.directions:
                    self._mind.say(whole.text)
                    return whole, question
            if self._is_second_try:
                raise _bad_reply(answer, question)
            self._is_second_try = True
            question = await self._question(has_tools)

    async def _question(self, has_tools: bool) -> Question:
        request, settings, draft = self._request, self._settings, self.draft
        budget, exchanges = settings.token_budget, settings.recent_exchanges
        guidance, is_guided = draft.settings, has_tools and self._manages_memory
        blocks: BlocksShown = "whole"
        if self._is_shortened:
            budget, exchanges, blocks = budget // _SHORTENED_BY, 0, "within budget"
            guidance = guidance.model_copy(update={"examples": False})
        recalled = await self._mind.recall(budget, exchanges, "absent" if is_guided else blocks)
        earlier = [Exchange(_line(said), _line(reply)) for said, reply in recalled.exchanges]
        for exchange in earlier:
            draft.hear(" ".join(exchange))
        draft.hear(request.options.scene)
        fill, speaker = self._wording.fill, plain_text(request.speaker)
        actions = [] if has_tools else self.conduct.action_lines()
        sections = [
            fill("role", agent=plain_text(request.agent), speaker=speaker),
            system_prompt_addition(draft.blocks, guidance) if is_guided else "",
            recalled.text,
            "\n".join([fill("actions_heading"), *actions]) if actions else "",
            request.options.scene,
            # A small model heeds what comes last, and would answer "what is my job?" with its own.
            fill("role_reminder", speaker=speaker) if request.text else "",
            _SECOND_TRY if self._is_second_try else "",
        ]
        return Question(
            "\n\n".join(filter(None, map(str.strip, sections))),
            [*self._opening, *earlier],
            _line(request.text or fill("speak_first", speaker=speaker)),
            settings.reply_tokens * (2 if self._is_second_try else 1),
            tools="offered" if has_tools else "absent",
            definitions=self._tools.definitions if has_tools else (),
        )

    async def _ask(self, question: Question) -> tuple[Answer, Question]:
        has_tools = question.tools != "absent"

        def on_text(raw: str) -> None:
            if text := self._script.spoken_so_far(raw, by_sentence=has_tools):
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

    async def _has_run_calls(self, answer: Answer, speech: Speech) -> bool:
        calls: list[RequestedCall] = answer.calls
        if not calls:
            # Around a call in its text, a model talks of the call and not to the player.
            calls, speech = answers.calls_in(answer.text, self._tools.names), Speech("", [])
        # A character may note its own promise.
        self.draft.hear(speech.text)
        results = []
        for number, call in enumerate(calls[:_CALLS_PER_ROUND]):
            # Nine letters and digits, the one form that every chat template accepts.
            named = call._replace(id=call.id or f"call{len(self._rounds):02}{number:03}")
            results.append(ToolResult(named, await self._tools.run(call)))
        if results:
            self._rounds.append(ToolRound(speech.text, results, answer.thoughts))
            self._directions += speech.directions
        return bool(results)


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
