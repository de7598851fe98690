"""The version of the stored format, and the way up from each earlier one."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from folkmind.world.kinds import MEMORY, StoredMemory
from folkmind.world.records import Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.validation import quoted

FORMAT = 2


def _with_actors(records: Iterable[Record]) -> Iterator[Record]:
    """Format 1 kept an event's actor only in the link beside the memory.

    For the rest, format 2 only adds: kinds, fields that have defaults, and each store's checksums.
    """
    listed, actors = list(records), {}
    for partition, kind, key, value in listed:
        match kind, value:
            case "link", {"forgotten": True} | {"origin": "lied", "chain": [_]}:
                pass  # It is older than any memory with its id.
            case "link", {"deed": {"actor": actor}}:
                actors[partition, MEMORY.name, key] = actor
    for record in listed:
        actor = actors.get(record[:3]) if isinstance(record.value, dict) else None
        yield record._replace(value=record.value | {"actor": actor}) if actor else record


# A format's number to the step that turns its records into those of the next. Databases, slots and
# exports all go through these.
MIGRATIONS: dict[int, Callable[[Iterable[Record]], Iterable[Record]]] = {1: _with_actors}

# Several times quicker than `Record._make`, for reading a whole world.
as_record: Callable[[Iterable[object]], Record] = partial(tuple.__new__, Record)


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
