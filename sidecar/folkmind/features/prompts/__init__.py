"""Text for a language model's prompt."""

from folkmind.features.prompts import handlers
from folkmind.world.feature import Feature, handlers_in
from folkmind.world.wording import PROMPT_SETTINGS, prompt_settings
from folkmind_protocol.operations.prompts import BuildPrompt

FEATURE = Feature(
    kinds=(PROMPT_SETTINGS,),
    handlers=handlers_in(handlers),
    preparations={BuildPrompt: handlers.embed_query},
    settings={"prompts": prompt_settings},
)
