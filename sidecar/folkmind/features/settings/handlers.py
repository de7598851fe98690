"""A world's settings."""

from folkmind.features.clock.handlers import leave_wall_clock, set_clock
from folkmind.world.feature import handler
from folkmind.world.kinds import CLOCK, SETTINGS, GameClock
from folkmind.world.state import WorldState
from folkmind_protocol.operations.worlds import ConfigureWorld, SettingsChanged


@handler
def configure_world(state: WorldState, request: ConfigureWorld) -> None:
    old = state.settings
    new = old.model_copy(update=request.settings.model_dump(exclude_unset=True))
    if new == old:
        return
    # A playthrough that is under way keeps its clock, and the setting waits for a new game.
    is_blank = state.records.get(CLOCK) is None and not state.agents()
    switches_clock = new.game_time and not old.game_time and is_blank
    if switches_clock:
        leave_wall_clock(state, new.start_time, shift_memories=False)
    overfull = [
        name for name, tally in state.tallies().items() if tally["active"] > new.memory_limit
    ]
    for character in state.editing_all(sorted(overfull)):
        character.editor.apply_limit(state.now, new.memory_limit)
    if switches_clock:
        set_clock(state, GameClock(now=new.start_time, start=None))
    state.settings = new
    state.records.put(SETTINGS, "", new.model_dump(exclude_unset=True))
    state.events.append(SettingsChanged(new.model_dump()))
