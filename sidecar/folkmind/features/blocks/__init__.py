"""Blocks of text that a game defines and a language model edits."""

from folkmind.features.blocks import handlers, records, tools
from folkmind.world.feature import Feature, handlers_in
from folkmind_protocol.operations.blocks import CallTool

FEATURE = Feature(
    kinds=(
        records.SETTINGS,
        records.DEFINITIONS,
        records.SHARED_WORDING,
        records.OWN,
        records.SHARED,
        records.DELETED,
    ),
    handlers=handlers_in(handlers, tools),
    preparations={CallTool: tools.embed_query},
    on_clock_shift=records.shift_histories,
    on_character_renamed=records.rename,
    definitions={"blocks": [records.DEFINITIONS], "shared_block": [records.SHARED_WORDING]},
    settings={"blocks": lambda state: records.block_settings(state).model_dump()},
)
