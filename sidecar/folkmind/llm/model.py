"""The sidecar's language model: a provider, with time-outs and retries that suit a game."""

import asyncio
import json
import logging
import os
from collections.abc import Callable
from contextlib import aclosing
from importlib.util import find_spec
from itertools import count

from folkmind.dialogue.answers import ends_an_unopened_thought
from folkmind.dialogue.chat import Answer, Meter, Mode, Question
from folkmind.extras import how_to_get
from folkmind.llm.failures import BrokenOff, classify_failure
from folkmind.llm.options import ModelOptions, incomplete
from folkmind.llm.provider import Progress, Provider
from folkmind.prompt.tokens import estimate_tokens
from folkmind_protocol.errors import ErrorCode, FolkmindError

_log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 2.0
# One question may take this many time-outs in all, however steadily its answer trickles.
_TIMEOUTS_IN_ALL = 10
# For a server that ignores `max_tokens`.
_CHARACTERS_PER_TOKEN = 16


class ServedModel:
    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self._deadlines: set[asyncio.Timeout] = set()
        self._is_stopped = False
        # Whether its last reply began inside a thought, which nothing shows until that ends.
        self._begins_in_thought = False
        # The SDKs would send what was set for other programs: an organisation, a project, headers.
        for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
            del os.environ[name]
        # An SDK takes a second or more to import.
        self._provider = asyncio.create_task(asyncio.to_thread(_provider, options))

    @property
    def name(self) -> str:
        return self._options.name

    @property
    def problem(self) -> str:
        if self._provider.done():
            provider = self._provider.result()
            return provider.message if isinstance(provider, FolkmindError) else ""
        # A game may ask at its start, and must not wait for the import.
        try:
            self._options.check()
        except FolkmindError as refusal:
            return refusal.message
        sdk = self._options.provider
        return "" if find_spec(sdk) else _missing(sdk).message

    @property
    def mode(self) -> Mode:
        default = "tools" if self._options.provider == "anthropic" else "decision"
        return "tools" if (self._options.mode or default) == "tools" else "decision"

    async def ask(
        self, question: Question, meter: Meter, on_text: Callable[[str], None] | None = None
    ) -> Answer:
        provider = await asyncio.shield(self._provider)
        if isinstance(provider, FolkmindError):
            raise FolkmindError(provider.code, provider.message)
        options, loop = self._options, asyncio.get_running_loop()
        last_moment = loop.time() + options.timeout * _TIMEOUTS_IN_ALL
        failure = None

        def on_progress(progress: Progress) -> None:
            nonlocal failure
            failure = None
            if not (self._is_stopped or deadline.expired()):
                deadline.reschedule(min(loop.time() + options.timeout, last_moment))
            text = progress.text
            if on_text and text and (not self._begins_in_thought or ends_an_unopened_thought(text)):
                on_text(text)

        try:
            async with asyncio.timeout(0 if self._is_stopped else options.timeout) as deadline:
                self._deadlines.add(deadline)
                setbacks = 0
                for attempt in count():
                    outcome = await _attempt(provider, question, meter, on_progress)
                    if isinstance(outcome, Answer):
                        if on_text and not outcome.is_cut:
                            self._begins_in_thought = ends_an_unopened_thought(outcome.text)
                        return outcome
                    failure = classify_failure(outcome, options)
                    setbacks += not failure.is_loading
                    if setbacks > failure.retries or failure.pause >= options.timeout:
                        raise failure.error
                    pause = min(_FIRST_PAUSE * 3 ** min(attempt, 3), _LONGEST_PAUSE)
                    await asyncio.sleep(max(pause, failure.pause))
        except TimeoutError:
            pass
        finally:
            self._deadlines.discard(deadline)
        if self._is_stopped:
            raise FolkmindError(ErrorCode.TURN_INTERRUPTED, "The sidecar is stopping.")
        raise failure.error if failure else _too_slow(options)

    def stop(self) -> None:
        """Fails every question, so that nobody who waits for a turn holds up the sidecar's end."""
        self._is_stopped = True
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(0)

    async def close(self) -> None:
        provider = await self._provider
        if not isinstance(provider, FolkmindError):
            await provider.close()


def _provider(options: ModelOptions) -> Provider | FolkmindError:
    try:
        options.check()
        if options.provider == "anthropic":
            from folkmind.llm.anthropic_provider import AnthropicProvider

            return AnthropicProvider(options)
        from folkmind.llm.openai_provider import OpenAIProvider

        return OpenAIProvider(options)
    except ImportError as missing:
        error = _missing(missing.name)
    except FolkmindError as refusal:
        error = refusal
    except Exception as fault:
        error = incomplete(f"Its SDK failed with {type(fault).__name__}. Check --model-url.")
    # Not fatal: the game keeps its memory, and hears of this at its first turn.
    _log.error("%s", error)
    return error


async def _attempt(
    provider: Provider, question: Question, meter: Meter, on_progress: Callable[[Progress], None]
) -> Answer | Exception:
    progress = Progress()
    try:
        async with aclosing(provider.stream(question, progress)) as steps:
            async for _ in steps:
                progress.has_begun = True
                if len(_written(progress)) > question.max_tokens * _CHARACTERS_PER_TOKEN:
                    return Answer(progress.text, is_cut=True)
                on_progress(progress)
        return progress.answer() if progress.has_ended else BrokenOff()
    except Exception as error:  # A stream also raises its HTTP library's errors, and JSON's.
        return error
    finally:
        if progress.has_begun:
            meter.input_tokens += _count(progress.input_tokens, lambda: _asked(question))
            meter.output_tokens += _count(progress.output_tokens, lambda: _all_written(progress))


def _count(reported: object, text: Callable[[], str]) -> int:
    # A server that does not count reports 0, which would lift every limit.
    is_sound = isinstance(reported, int) and 0 < reported < 2**32
    return reported if isinstance(reported, int) and is_sound else estimate_tokens(text())


def _asked(question: Question) -> str:
    parts = [question.system, question.said, *(" ".join(each) for each in question.earlier)]
    parts += [result.text for each in question.rounds for result in each.results]
    parts += map(json.dumps, question.definitions)
    return " ".join(parts)


def _written(progress: Progress) -> str:
    return progress.text + "".join(call.arguments for call in progress.calls.values())


def _all_written(progress: Progress) -> str:
    thoughts = (str(part) for thought in progress.thoughts.values() for part in thought.values())
    return "".join(thoughts) + _written(progress)


def _missing(package: str | None) -> FolkmindError:
    return incomplete(f"It needs {package}. {how_to_get('llm')}")


def _too_slow(options: ModelOptions) -> FolkmindError:
    return FolkmindError(
        ErrorCode.MODEL_UNAVAILABLE,
        f"The model's server ({options.server}) was too slow for the time-out of"
        f" {options.timeout:g} seconds. Raise --model-timeout, or use a smaller model.",
    )
