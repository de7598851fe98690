"""The campaign archive."""

from folkmind.features.archive import handlers, records
from folkmind.world.feature import Feature, handlers_in

FEATURE = Feature(
    kinds=records.KINDS,
    handlers=handlers_in(handlers),
    settings={"archive": lambda state: records.archive_settings(state.records).model_dump()},
)
