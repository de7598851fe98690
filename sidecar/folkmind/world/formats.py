"""The version of the stored format, and the way up from each earlier one."""

from collections.abc import Callable, Iterable

from folkmind.world.records import Record
from folkmind_protocol.errors import ErrorCode, FolkmindError

FORMAT = 1

# A format's number to the step that turns its records into those of the next. Databases, slots and
# exports all go through these.
MIGRATIONS: dict[int, Callable[[Iterable[Record]], Iterable[Record]]] = {}


def require_known(version: int, subject: str) -> None:
    if version > FORMAT:
        raise FolkmindError(
            ErrorCode.NEWER_FORMAT,
            f"{subject} has format {version}, and this Folkmind reads up to format {FORMAT}."
            " It was left as it is. Use a later version of Folkmind or of the game.",
        )


def upgraded(records: Iterable[Record], version: int) -> list[Record]:
    for step in range(version, FORMAT):
        records = MIGRATIONS[step](records)
    return list(records)
