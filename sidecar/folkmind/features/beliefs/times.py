"""Moves the times in what is kept of beliefs, when a world leaves the wall clock."""

from typing import Any

from folkmind.features.beliefs.other_minds import EXCHANGE, SEEN_WITH
from folkmind.features.beliefs.promises import AWAITED, NEXT_DUE
from folkmind.features.beliefs.records import STANDING, Conclusion, Standing
from folkmind.world.character import Character
from folkmind.world.state import WorldState


def shift(state: WorldState, characters: list[Character], seconds: int) -> None:
    def moved(when: Any) -> Any:
        return when if isinstance(when, bool) else [when[0] + seconds, when[1]]

    def due_later(conclusions: list[Conclusion]) -> list[Conclusion]:
        """So that a promise is known again. The rest follows from the shifted memories."""
        return [
            each if (due := each["due"]) is None else {**each, "due": due + seconds}
            for each in conclusions
        ]

    for key, awaited in list(state.records.items(AWAITED)):
        state.records.put(AWAITED, key, due_later(awaited))
    if (earliest := state.records.get(NEXT_DUE)) is not None:
        state.records.put(NEXT_DUE, "", earliest + seconds)
    for records in (character.records for character in characters):
        for kind in (SEEN_WITH, EXCHANGE):
            for key, times in list(records.items(kind)):
                records.put(kind, key, {name: moved(when) for name, when in times.items()})
        for key, standing in list(records.items(STANDING)):
            shifted: Standing = {**standing, "conclusions": due_later(standing["conclusions"])}
            records.put(STANDING, key, shifted)
