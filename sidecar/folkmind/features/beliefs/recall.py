"""What searches and prompts need to know of beliefs."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from folkmind.features.beliefs.mind import Mind, Topic
from folkmind.features.memories.facts import in_words
from folkmind.memory.plain_text import plain_gist, plain_text
from folkmind.memory.ranking import DAY
from folkmind.memory.table import WITH_FACTS
from folkmind.prompt.wording import Wording
from folkmind.world.character import Character
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory

# Bounds the work for a character with thousands of facts.
_TOPICS_FOR_EACH_BELIEF = 4


def disbelieved(state: WorldState, character: Character, found: list[Memory]) -> Iterator[str]:
    mind = Mind(state, character)
    for subject, attribute in dict.fromkeys(_topics(mind, found)):
        beaten = {each.side for each in mind.verdicts(subject, attribute) if each.is_beaten}
        for name in mind.names_of(subject) if beaten else ():
            claims = mind.claims(name, attribute)
            yield from (claim.memory_id for claim in claims if mind.side_of(claim) in beaten)


class BeliefsInPrompt:
    """A belief is told as the memory that is its evidence, so it keeps its time and its source."""

    def __init__(self, state: WorldState, character: Character, wording: Wording) -> None:
        self._state = state
        self._table = character.table
        self._mind = Mind(state, character)
        self._wording = wording

    def evidence(
        self, asked: list[Memory], recalled: list[Memory], present: Collection[str], count: int
    ) -> list[Memory]:
        """The best first: for what was asked, for promises, about those present, and the rest."""
        if not (rows := self._table.rows_with(*WITH_FACTS)):
            return []
        newest = list(filter(None, (self._table.rows[row] for row in sorted(rows, reverse=True))))
        promised = (each for each in newest if any(f["due"] is not None for f in each.facts))
        about_company = (
            each
            for each in newest
            if any(f["subject"] in present or f["value"] in present for f in each.facts)
        )
        most = count * _TOPICS_FOR_EACH_BELIEF
        evidence: dict[str, None] = {}
        for memories in (asked, promised, about_company, recalled, newest):
            for topic in dict.fromkeys(islice(_topics(self._mind, memories), most)):
                for belief in self._mind.beliefs(*topic):
                    if belief["status"] == "held":
                        evidence[belief["memory_id"]] = None
                if len(evidence) >= count:
                    break
        return list(filter(None, map(self._table.get, islice(evidence, count))))

    def marked(self, memory: Memory, text: str) -> str:
        """Says what the character now makes of a memory."""
        fill = self._wording.fill
        if memory.refuted:
            return fill("refuted", text=text)
        if not memory.facts:
            return text
        judged = [(fact, self._mind.verdict_on(fact)) for fact in memory.facts]
        lost = [(fact, verdict) for fact, verdict in judged if verdict and verdict.is_beaten]
        if lost:
            mark = "outdated" if all(v.status == "outdated" for _, v in lost) else "outweighed"
            text = fill(mark if len(lost) == len(judged) else "partly_outdated", text=text)
        # Beside a mark, what is still believed is spelt out even if the text has it.
        gist = plain_gist(memory).casefold() if judged and not lost else ""
        for fact, verdict in judged:
            if not (verdict and verdict.status == "held" and verdict.claim.memory_id == memory.id):
                continue
            words = plain_text(in_words(self._state, fact))
            if words and words.casefold() not in gist:
                text = fill("concluded", text=text, belief=words)
            if fact["due"] is not None:
                text = self._with_due(text, fact["due"] - self._state.now)
        return text

    def _with_due(self, text: str, seconds: float) -> str:
        days = int(seconds // (self._state.settings.day_length or DAY))
        if days < 1:
            return self._wording.fill("overdue" if seconds <= 0 else "due_soon", text=text)
        return self._wording.fill("due_later", text=text, count=days)


def _topics(mind: Mind, memories: Iterable[Memory]) -> Iterator[Topic]:
    for memory in memories:
        yield from (mind.topic_of(fact["subject"], fact["attribute"]) for fact in memory.facts)
