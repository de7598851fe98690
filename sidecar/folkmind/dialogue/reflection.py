"""What a model is asked about several memories at once: a summary, or insights."""

import heapq
from collections.abc import Sequence
from typing import Any

from folkmind.dialogue.answers import as_line, parsed
from folkmind.dialogue.chat import Question, object_schema
from folkmind.memory.consolidation import IMPORTANT
from folkmind.memory.entries import gist
from folkmind.memory.plain_text import plain_text
from folkmind.memory.summaries import HIGHLIGHTS
from folkmind_protocol.memories import Memory, NewMemory

INSIGHT_CATEGORY = "insight"
# These keep a question within a context of 4,096 tokens.
_SHOWN = 24
_SHOWN_LENGTH = 240
_MAX_TOKENS = 400
_INSIGHTS = 3
_INSIGHT_LENGTH = 500
_TEXT = {"type": "string"}

_SUMMARY_TASK = (
    "These are memories of {agent}, a character in a game. Sum up what happened in at most {count}"
    " short sentences, in the memories' language. Keep names and numbers, and add nothing. Answer"
    ' in JSON: {{"sentences": ["..."]}}'
)
_INSIGHT_TASK = (
    "These are numbered memories of {agent}, a character in a game. Draw at most {count}"
    " conclusions that {agent} would come to about people or events. Each is one short sentence in"
    " the memories' language, goes beyond any single memory, and lists the numbers of those that it"
    ' rests on. Answer in JSON: {{"insights": [{{"text": "...", "sources": [1, 2]}}]}}'
)


def shown(memories: Sequence[Memory]) -> list[Memory]:
    """The most important, and of equals the latest, in order of time."""
    ranked = heapq.nlargest(_SHOWN, enumerate(memories), key=lambda e: (e[1].importance, e[0]))
    return [memory for _, memory in sorted(ranked, key=lambda e: (e[1].timestamp, e[0]))]


def summary_question(agent: str, memories: Sequence[Memory]) -> Question:
    schema = object_schema(sentences={"type": "array", "items": _TEXT})
    return _question(
        _SUMMARY_TASK.format(agent=plain_text(agent), count=HIGHLIGHTS), memories, schema
    )


def summary_sentences(answer: str) -> list[str]:
    given = parsed(answer).get("sentences")
    return list(filter(None, map(as_line, given if isinstance(given, list) else ())))[:HIGHLIGHTS]


def insight_question(agent: str, memories: Sequence[Memory]) -> Question:
    number = {"type": "integer", "enum": list(range(1, len(memories) + 1))}
    insight = object_schema(text=_TEXT, sources={"type": "array", "items": number})
    schema = object_schema(insights={"type": "array", "items": insight})
    return _question(
        _INSIGHT_TASK.format(agent=plain_text(agent), count=_INSIGHTS), memories, schema
    )


def insights(answer: str, memories: Sequence[Memory]) -> list[NewMemory]:
    """Those that cite a memory which the model was shown."""
    given = parsed(answer).get("insights")
    found: dict[str, NewMemory] = {}
    for each in given if isinstance(given, list) else ():
        match each:
            case {"text": text, "sources": list(numbers)}:
                cited = [memory for number, memory in enumerate(memories, 1) if number in numbers]
                if cited and (sentence := as_line(text)[:_INSIGHT_LENGTH]):
                    found[sentence] = _insight(sentence, cited, memories)
    return list(found.values())[:_INSIGHTS]


def _insight(text: str, cited: Sequence[Memory], seen: Sequence[Memory]) -> NewMemory:
    participants = dict.fromkeys(name for memory in cited for name in memory.participants)
    return NewMemory(
        content=text,
        category=INSIGHT_CATEGORY,
        participants=list(participants)[:_SHOWN],
        importance=IMPORTANT,
        # A model may draw on a secret without citing it.
        secret=any(memory.secret for memory in seen),
        confidence=min(memory.confidence for memory in cited),
        metadata={"sources": [memory.id for memory in cited]},
    )


def _question(task: str, memories: Sequence[Memory], schema: dict[str, Any]) -> Question:
    lines = (f"{number}. {_line(memory)}" for number, memory in enumerate(memories, 1))
    return Question(task, (), "\n".join(lines), _MAX_TOKENS, schema=schema)


def _line(memory: Memory) -> str:
    text = plain_text(gist(memory)[:_SHOWN_LENGTH])
    return f"(heard from {plain_text(memory.source)}) {text}" if memory.source else text
