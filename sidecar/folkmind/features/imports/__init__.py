"""Adding authors' files to a world."""

from folkmind.features.imports import handlers
from folkmind.world.feature import Feature, handlers_in
from folkmind_protocol.operations.saves import ImportFiles

FEATURE = Feature(handlers=handlers_in(handlers), preparations={ImportFiles: handlers.read})
