"""Notes about a speaker as memories with facts, so that they are beliefs with a source."""

from folkmind.blocks.archival_tools import NOTE_CATEGORY
from folkmind.dialogue.notes import ONE_AT_A_TIME, Note, Revision
from folkmind.features.beliefs.mind import Mind
from folkmind.memory.ranking import DAY
from folkmind.memory.table import MemoryTable
from folkmind.world.character import Character
from folkmind.world.state import WorldState
from folkmind.world.wording import wording_of
from folkmind_protocol import limits
from folkmind_protocol.facts import NOTED, PROMISED
from folkmind_protocol.memories import Memory, MemoryFilter, NewMemory

# In a claim's metadata: the note as a block has it.
_NOTE = "note"


def note_in(memory: Memory) -> str:
    """Empty unless the memory is a claim."""
    text = memory.metadata.get(_NOTE) if memory.facts and memory.category == NOTE_CATEGORY else ""
    return text if isinstance(text, str) else ""


def notes_on(table: MemoryTable, speaker: str) -> str:
    """All that the speaker has said of itself, outdated or not."""
    wanted = MemoryFilter.model_construct(participant=speaker, category=NOTE_CATEGORY)
    return "\n".join(map(note_in, table.at(table.select(wanted))))


def standing_claims(
    state: WorldState, character: Character, speaker: str
) -> list[tuple[Note, Memory]]:
    """What the speaker has said of itself and nothing has outdated, the oldest first."""
    mind, table = Mind(state, character), character.table
    found = []
    for attribute in (*ONE_AT_A_TIME, NOTED, PROMISED):
        for verdict in mind.verdicts(speaker, attribute):
            memory = table.get(verdict.claim.memory_id)
            stands = not (verdict.is_beaten or verdict.side[1] or verdict.claim.is_refuted)
            if stands and memory and (text := note_in(memory)):
                value = str(verdict.claim.fact["value"]) if attribute in ONE_AT_A_TIME else ""
                found.append((Note(text, attribute, value), memory))
    return sorted(found, key=lambda each: table.row_of[each[1].id])


def as_claim(state: WorldState, speaker: str, revision: Revision) -> NewMemory:
    note, outdated = revision
    facts = [note.fact(speaker, _due(state, note.days))] if note.text else []
    # Denied even where the new value would outdate it, since a game may define the attribute.
    denials = (old.fact(speaker, negated=True) for old in outdated)
    claimed = {(fact.attribute, fact.value) for fact in facts}
    facts += [fact for fact in denials if (fact.attribute, fact.value) not in claimed]
    text = note.text or wording_of(state).fill("negated", text=outdated[0].text)
    return NewMemory.model_construct(
        content=f"{speaker}: {text}"[: limits.MAX_TEXT_LENGTH],
        category=NOTE_CATEGORY,
        facts=facts[: limits.MAX_FACTS],
        metadata={_NOTE: note.text[: limits.MAX_METADATA_BYTES // 8]},
    )


def _due(state: WorldState, days: int | None) -> float | None:
    """The end of that day. Without a calendar, "today" lasts half a day."""
    if days is None:
        return None
    length, now = state.settings.day_length, state.now
    if length:
        due = now - (now - state.settings.midnight) % length + (days + 1) * length
    else:
        due = now + (days or 0.5) * DAY
    return min(due, limits.MAX_SECONDS)
