"""The version of the stored format, and the way up from each earlier one."""

from collections.abc import Callable, Iterable

from folkmind.world.kinds import MEMORY, StoredMemory
from folkmind.world.records import Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.validation import quoted

FORMAT = 2

# A format's number to the step that turns its records into those of the next. Databases, slots and
# exports all go through these.
MIGRATIONS: dict[int, Callable[[Iterable[Record]], Iterable[Record]]] = {
    # Format 2 only adds: kinds, fields that have defaults, and the checksums that each store keeps.
    1: iter,
}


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


def first_fault(records: Iterable[Record]) -> str:
    """For records without checksums, so that an upgrade does not vouch for what cannot load."""
    needed, known = {"timestamp", "order"}, StoredMemory.model_fields.keys()
    for partition, kind, key, value in records:
        if kind == MEMORY.name and not (
            isinstance(value, dict) and needed <= value.keys() <= known
        ):
            return f"the memory {quoted(key)} of {quoted(partition)} has the wrong fields"
    return ""
