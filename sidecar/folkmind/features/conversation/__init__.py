"""Talk through the sidecar's own language model, and what that model does between turns."""

from folkmind.features.conversation import handlers, jobs, records, turns
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=(
        records.SETTINGS,
        records.ACTIONS,
        records.SPENT,
        records.TOKEN_LIMIT,
        records.REFLECTED,
    ),
    handlers=handlers_in(handlers),
    jobs=jobs.jobs_for,
    component=turns.Turns,
    on_character_renamed=records.rename,
    definitions={"actions": [records.ACTIONS]},
    settings={"conversation": lambda state: records.conversation_settings(state).model_dump()},
)
