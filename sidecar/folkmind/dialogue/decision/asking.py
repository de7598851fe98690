"""What the questions share: the line that they show, and how one is asked."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic_core import from_json

from folkmind.dialogue.answers import as_line, parsed, without_thoughts
from folkmind.dialogue.chat import Answer, Question, answered_in_json, object_schema, one_of
from folkmind.dialogue.notes import statements
from folkmind.memory.plain_text import plain_text
from folkmind_protocol.errors import ErrorCode, FolkmindError

ReadT = TypeVar("ReadT")
Examples = Sequence[tuple[str, dict[str, Any]]]

TEXT = {"type": "string"}
CONTEXT_LENGTH = 200
_SHORT_ANSWER_TOKENS = 60


class Line(NamedTuple):
    """What the speaker said, between the character's words before it and after it."""

    said: str
    before: str = ""
    reply: str = ""

    @property
    def answers(self) -> str:
        """A small model takes notes on all that it is shown, so it sees only the last sentence."""
        return "".join(statements(self.before)[-1:])[-CONTEXT_LENGTH:]

    @property
    def alone(self) -> "Line":
        return Line(self.said)

    @property
    def own_words(self) -> str:
        return f'"{plain_text(self.said)[:CONTEXT_LENGTH]}"'

    def shown(self, lead: str = "The player says") -> str:
        said = f'{lead}: "{plain_text(self.said)}"'
        return f'Host: "{self.answers}"\n{said}' if self.answers else said


@dataclass(frozen=True)
class Query(Generic[ReadT]):
    """`read` gives None for an answer that does not follow the schema.

    `listed` are more examples, a line each. Every word of a prompt slows the answer, even cached.
    """

    task: str
    examples: Examples
    asked: str
    schema: dict[str, Any]
    read: Callable[[str], ReadT | None]
    max_tokens: int = _SHORT_ANSWER_TOKENS
    listed: Sequence[str] = ()


class Asker:
    def __init__(self, ask: Callable[[Question], Awaitable[Answer]], with_examples: bool) -> None:
        self._ask = ask
        self._with_examples = with_examples

    async def __call__(self, query: Query[ReadT]) -> ReadT:
        for room in (query.max_tokens, 4 * query.max_tokens):
            examples = query.examples if self._with_examples else ()
            earlier = [answered_in_json(*each) for each in examples]
            listed = ["Examples:", *query.listed] if examples and query.listed else []
            task = "\n".join([query.task, *listed])
            try:
                question = Question(task, earlier, query.asked, room, schema=query.schema)
                answer = await self._ask(question)
            except FolkmindError as error:
                if error.code != ErrorCode.CONTEXT_OVERFLOW or not earlier:
                    raise
                self._with_examples = False
                return await self(query)
            if (found := query.read(answer.text)) is not None:
                return found
        raise FolkmindError(
            ErrorCode.BAD_REPLY,
            "The model's choice of what to remember was cut short or ignored its schema, twice."
            " Turn its thinking off with --model-options, or try --model-mode tools.",
        )


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))


def fields_in(answer: str) -> dict[str, Any]:
    """What is whole in a cut answer counts, since a small model may run on without end."""
    with suppress(ValueError):
        cut = "{" + without_thoughts(answer).partition("{")[2]
        return parsed(answer) or dict(from_json(cut, allow_partial=True))
    return {}


def choice_in(answer: str, field: str, choices: Sequence[str]) -> str | None:
    chosen = as_line(fields_in(answer).get(field)).lower()
    return chosen if chosen in choices else None


def whether(
    task: str, examples: Examples, asked: str, choices: Sequence[str], *, yes: Collection[str]
) -> Query[bool]:
    """The model answers with one of `choices`, which it does better than with a yes or no."""

    def read(answer: str) -> bool | None:
        chosen = choice_in(answer, "answer", choices)
        return None if chosen is None else chosen in yes

    return Query(task, examples, asked, object_schema(answer=one_of(choices)), read)
