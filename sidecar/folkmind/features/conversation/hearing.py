"""Stores what was said, for the character that it was said to and for all who listened."""

from collections.abc import Iterable

from folkmind.dialogue import exchanges
from folkmind.dialogue.chat import Exchange
from folkmind.dialogue.notes import Revision
from folkmind.features.conversation import claims
from folkmind.features.feelings.records import trust_in
from folkmind.features.rumours.settings import gossip_settings
from folkmind.memory.entries import from_given
from folkmind.social import knowledge
from folkmind.social.gossip import CONFIDED
from folkmind.world.character import Character
from folkmind.world.state import WorldState
from folkmind_protocol import limits
from folkmind_protocol.memories import Memory, NewMemory
from folkmind_protocol.operations.conversation import Converse, RecordDialogue


class Hearing:
    """For one write. Make it before any change, since it may have to load the listeners."""

    def __init__(
        self, state: WorldState, request: Converse | RecordDialogue, *, is_confided: bool = False
    ) -> None:
        options = request.options
        self.is_secret = options.secret or is_confided
        self._state = state
        self._speaker = request.speaker
        self._options = options
        self._tags = [CONFIDED] if is_confided else []
        self._everyone = state.editing_all(list(dict.fromkeys([request.agent, *options.listeners])))
        self.agent, *self._listeners = self._everyone

    def store_exchange(self, exchange: Exchange, memory_id: str = "") -> str:
        agent, speaker = self.agent.name, self._speaker
        given = NewMemory.model_construct(
            content=exchanges.transcript(agent, speaker, exchange)[: limits.MAX_TEXT_LENGTH],
            tags=[exchanges.TAG],
            importance=self._options.importance,
        )
        memory = self._marked(given, memory_id)
        self._add(self.agent, memory)
        for listener in self._listeners:
            source = speaker if exchange.said and listener.name != speaker else agent
            others = tuple(name for name in (speaker, agent) if name != listener.name)
            self._add(listener, self._heard(listener, memory._replace(participants=others), source))
        return memory.id

    def store_note(self, given: NewMemory) -> None:
        self._add(self.agent, self._marked(given))

    def store_claims(self, revisions: Iterable[Revision]) -> None:
        state, speaker = self._state, self._speaker
        for revision in revisions:
            memory = self._marked(claims.as_claim(state, speaker, revision))
            outdated = {note.text for note in revision.outdated}
            for hearer in (each for each in self._everyone if each.name != speaker):
                heard = self._heard(hearer, memory, speaker)
                # Whoever believed a speaker believes its correction, even if trust has fallen.
                earlier = claims.standing_claims(state, hearer, speaker) if outdated else []
                believed = [old.confidence for note, old in earlier if note.text in outdated]
                self._add(hearer, heard._replace(confidence=max([heard.confidence, *believed])))

    def _marked(self, given: NewMemory, memory_id: str = "") -> Memory:
        """Everybody gets the same id, so that `knows` finds it and gossip does not repeat it."""

        def is_taken(candidate: str) -> bool:
            return any(each.uses_id(candidate) for each in self._everyone)

        memory = from_given(given, memory_id or self._state.mint_id(is_taken), self._state.now)
        return memory._replace(
            participants=(self._speaker,),
            location=self._options.location,
            secret=self.is_secret,
            tags=(*memory.tags[: limits.MAX_LABELS - 1], *self._tags),
        )

    def _heard(self, hearer: Character, memory: Memory, source: str) -> Memory:
        hop_confidence = gossip_settings(self._state)["hop_confidence"]
        confidence = knowledge.belief(hop_confidence, trust_in(self._state, hearer, source))
        return memory._replace(source=source, confidence=confidence)

    def _add(self, character: Character, memory: Memory) -> None:
        character.editor.add([memory], self._state.now, self._state.settings.memory_limit)
