"""What a world starts with when it has nothing but slots from another computer."""

from typing import Any

from folkmind.world.kinds import CLOCK, SETTINGS, GameClock
from folkmind.world.records import Record
from folkmind_protocol.settings import WorldSettings


def starting_records(setup: list[Record]) -> list[Record]:
    """A slot's set-up, with the clock that its settings would have started."""
    stored: dict[str, Any] = next(
        (record.value for record in setup if record.kind == SETTINGS.name), {}
    )
    settings = WorldSettings.model_construct(**stored)
    if not settings.game_time:
        return setup
    clock = GameClock(now=settings.start_time, start=None)
    return [*setup, Record(CLOCK.partition, CLOCK.name, "", clock)]
