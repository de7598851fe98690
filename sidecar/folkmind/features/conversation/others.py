"""What a turn may recall of other speakers.

Shown Alice's talk, a small model tells Bob that he said it, and gives him the replies to her.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from folkmind.dialogue import exchanges
from folkmind.dialogue.draft import Draft
from folkmind.features.conversation import claims
from folkmind.features.conversation.records import conversation_settings
from folkmind.prompt.repeats import Candidate
from folkmind.world.state import WorldState
from folkmind_protocol.memories import Memory
from folkmind_protocol.operations.conversation import Converse


class Others:
    """`topic` is the text of the latest exchanges."""

    def __init__(self, state: WorldState, request: Converse, draft: Draft, topic: str) -> None:
        table = state.reading(request.agent).table
        self._has_several = bool(conversation_settings(state).player)
        self._request = request
        self._here = {request.speaker, *request.options.present, *request.options.listeners}
        self._topic = topic
        self._terms = draft.terms
        self._noted_terms = cache(lambda name: draft.terms(claims.notes_on(table, name)))

    def kept_apart(self, candidates: Iterable[Candidate], section: str) -> list[Candidate]:
        shown = ((each, self._shown_of(each.memory, section)) for each in candidates)
        return [
            replace(each, memory=each.memory._replace(content=text)) for each, text in shown if text
        ]

    def _shown_of(self, memory: Memory, section: str) -> str:
        is_of_others = self._has_several and memory.participants
        if not is_of_others or self._is_in_play(memory, self._request.text):
            return memory.content
        if exchanges.TAG not in memory.tags:
            is_hidden = claims.note_in(memory) and not self._is_in_play(memory, self._topic)
            return "" if is_hidden else memory.content
        if section == "recent" and not memory.source:
            return ""
        if self._noted_terms(memory.participants[0]) & self._terms(memory.content):
            return ""
        return exchanges.without_reply(memory.content, self._request.agent)

    def _is_in_play(self, memory: Memory, talk: str) -> bool:
        return any(n in self._here or n.casefold() in talk.casefold() for n in memory.participants)
