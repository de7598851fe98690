"""A world with its slots as one ZIP file, in which each is an ordinary export."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import FiniteFloat, TypeAdapter, ValidationError
from pydantic_core import to_json
from typing_extensions import TypedDict

from folkmind.runtime.exports import document_lines, within_limit
from folkmind.runtime.record_checks import Unreadable
from folkmind.world.records import Record
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.limits import MIB
from folkmind_protocol.operations.saves import Slot
from folkmind_protocol.validation import describe
from folkmind_protocol.values import Name

WORLD_FILE = "world.json"
_SLOT_LIST = "slots.json"


class ListedSlot(TypedDict):
    name: Name
    game_time: FiniteFloat
    real_time: FiniteFloat
    file: str


def write(
    path: Path, records: Iterable[Record], slots: Iterable[tuple[Slot, list[Record]]]
) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        _write_export(archive, WORLD_FILE, records)
        listed = []
        for number, (slot, saved) in enumerate(slots, 1):
            file = f"slots/{number}.json"
            _write_export(archive, file, saved)
            times = {"game_time": slot["game_time"], "real_time": slot["real_time"]}
            listed.append({"name": slot["name"], **times, "file": file})
        archive.writestr(_SLOT_LIST, to_json(listed, indent=2))


def listed_slots(path: Path) -> list[ListedSlot]:
    try:
        return TypeAdapter(list[ListedSlot]).validate_json(text_of(path, _SLOT_LIST))
    except ValidationError as error:
        raise _unreadable(path, f"its {_SLOT_LIST} is invalid: {describe(error)}") from None


def text_of(path: Path, file: str) -> str:
    with _explaining_damage(path, file), ZipFile(path) as archive, archive.open(file) as member:
        data = within_limit(iter(partial(member.read, MIB), b""), path.stat().st_size)
        return data.decode("utf-8-sig")


def _write_export(archive: ZipFile, file: str, records: Iterable[Record]) -> None:
    with TextIOWrapper(archive.open(file, "w", force_zip64=True), "utf-8", newline="\n") as text:
        text.writelines(document_lines(records))


@contextmanager
def _explaining_damage(path: Path, file: str) -> Iterator[None]:
    try:
        yield
    except KeyError:
        raise _unreadable(path, f"it has no {file}, as one from `folkmind export` has") from None
    except Unreadable as error:
        raise _unreadable(path, str(error)) from None
    except (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error) as error:
        raise _unreadable(path, f"it is damaged or cut short ({error})") from None


def _unreadable(path: Path, cause: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_IMPORT, f"{path} cannot be imported: {cause}.")
