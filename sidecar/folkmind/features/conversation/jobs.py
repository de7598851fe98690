"""What a language model does for characters between turns: summaries and reflection."""

import logging
import time
from bisect import bisect_left

import numpy as np

from folkmind.dialogue import reflection
from folkmind.dialogue.chat import LanguageModel, Meter, Question
from folkmind.features.conversation.between_turns import BetweenTurns
from folkmind.features.conversation.records import (
    REFLECTED,
    charge,
    conversation_settings,
    over_limit,
)
from folkmind.features.conversation.turns import Turns
from folkmind.features.memories.jobs import SUMMARIES, SummaryJob, finishing
from folkmind.features.memories.writing import add_memories
from folkmind.memory.consolidation import IMPORTANT
from folkmind.memory.summaries import quotable
from folkmind.memory.table import SUMMARY_CATEGORY
from folkmind.world.character import Character
from folkmind.world.feature import Job, JobResult
from folkmind.world.host import Host
from folkmind.world.state import WorldState
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.memories import AddMemories

_log = logging.getLogger(__name__)

_REST_AFTER_FAILURE_SECONDS = 60


def jobs_for(host: Host) -> dict[str, Job]:
    services = host.state.services
    if not services.language_model:
        return {}
    between_turns = host.component(Turns).between_turns
    model = BackgroundModel(host.state, services.language_model, between_turns)
    jobs: dict[str, Job] = {"reflection": ReflectionJob(model)}
    if services.highlighter:
        jobs[SUMMARIES] = ModelSummaryJob(model, SummaryJob(services.highlighter))
    return jobs


class BackgroundModel:
    """Asks the model when no player is waiting for it, and leaves a failing one alone a while."""

    def __init__(
        self, state: WorldState, model: LanguageModel, between_turns: BetweenTurns
    ) -> None:
        self.state = state
        self._model = model
        self._between_turns = between_turns
        self._rest_until = 0.0

    def serves(self, agent: str, uncharged: int = 0) -> bool:
        return time.monotonic() >= self._rest_until and not over_limit(self.state, agent, uncharged)

    async def ask(self, agent: str, question: Question, meter: Meter) -> str | None:
        return await self._between_turns.run(lambda: self._ask_now(agent, question, meter))

    async def _ask_now(self, agent: str, question: Question, meter: Meter) -> str | None:
        if not self.serves(agent, meter.total):
            return None
        try:
            answer = await self._model.ask(question, meter)
        except FolkmindError as error:
            _log.warning("The model could not do background work for %r: %s", agent, error)
            self._rest_until = time.monotonic() + _REST_AFTER_FAILURE_SECONDS
            return None
        if answer.is_cut:
            _log.warning(
                "The model's background work for %r was cut short. Turn its thinking off with"
                " --model-options.",
                agent,
            )
        return answer.text


class ModelSummaryJob:
    """Has the model word draft summaries. Where it cannot, the extractive job serves."""

    def __init__(self, model: BackgroundModel, extractive: Job) -> None:
        self._model = model
        self._extractive = extractive

    def pending(self, character: Character) -> int:
        return self._extractive.pending(character)

    async def work(self, character: Character) -> JobResult:
        name, editor, model = character.name, character.editor, self._model
        if not (conversation_settings(model.state).model_summaries and model.serves(name)):
            return await self._extractive.work(character)
        summary_id = next(iter(editor.drafts))
        sources, meter = editor.sources(summary_id), Meter()
        question = reflection.summary_question(name, reflection.shown(quotable(sources)))
        sentences = reflection.summary_sentences(await model.ask(name, question, meter) or "")
        if sentences or not editor.drafts:
            text = [Memory("", 0, content=sentence) for sentence in sentences]
            store = finishing(name, summary_id, sources, text)
        else:
            store = await self._extractive.work(character)

        def finish(state: WorldState) -> None:
            charge(state, name, meter)
            store(state)

        return finish


class ReflectionJob:
    """Draws insights from the important memories that a character has gained since its last."""

    def __init__(self, model: BackgroundModel) -> None:
        self._model = model

    def pending(self, character: Character) -> int:
        needed = conversation_settings(self._model.state).reflect_after
        if not (needed and self._model.serves(character.name)):
            return 0
        return int(len(_unconsidered(character)) >= needed)

    async def work(self, character: Character) -> JobResult:
        name, meter, until = character.name, Meter(), character.tally()["added"]
        memories = reflection.shown(_unconsidered(character))
        answer = await self._model.ask(name, reflection.insight_question(name, memories), meter)

        def store(state: WorldState) -> None:
            charge(state, name, meter)
            if not (loaded := state.loaded(name)):
                return
            current = (loaded.table.get(memory.id) for memory in memories)
            unchanged = all(
                now and (now.content, now.secret) == (then.content, then.secret)
                for now, then in zip(current, memories, strict=True)
            )
            if answer is not None and unchanged:
                # Also after a useless answer, which the same question would only repeat.
                state.editing(name).records.put(REFLECTED, "", min(until, loaded.tally()["added"]))
                if insights := reflection.insights(answer, memories):
                    add_memories(state, AddMemories(agent=name, memories=insights))

        return store


def _unconsidered(character: Character) -> list[Memory]:
    table = character.table
    first = bisect_left(character.orders, character.records.get(REFLECTED) or 0)
    rows = first + np.flatnonzero(table.importances[first : len(table.rows)] >= IMPORTANT)
    derived = (SUMMARY_CATEGORY, reflection.INSIGHT_CATEGORY)
    return [
        memory for memory in table.at(rows) if not (memory.category in derived or memory.refuted)
    ]
