"""`folkmind export` and `folkmind import`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkmind.cli.places import DatabaseOption, Place, StoredWorld, chosen_place
from folkmind.cli.terminal import DataOption, WorldOption, printable
from folkmind_protocol.errors import ErrorCode, FolkmindError

if TYPE_CHECKING:
    from rich.progress import Progress

    from folkmind.storage.world_zip import ListedSlot
    from folkmind.world.records import Record
    from folkmind_protocol.operations.saves import Slot


def export(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(dir_okay=False, help="The file to write. A .zip holds the slots too.")
    ],
    data: DataOption = None,
    database: DatabaseOption = "",
    world: WorldOption = "default",
) -> None:
    """Write a world to a readable JSON file, or with its slots to a ZIP file."""
    from folkmind.runtime.exports import document_lines
    from folkmind.storage import world_zip
    from folkmind.storage.disk import PARTIAL_SUFFIX, explaining_failures, put_in_place, sync_file

    place = chosen_place(context, data, database)
    partial = file.with_name(file.name + PARTIAL_SUFFIX)
    left_out: list[str] = []
    with place.reading(world) as stored, _progress() as progress, explaining_failures(file):
        slots = stored.list_slots()
        records = progress.track(stored.read_records(), description="Writing")
        try:
            if _is_zip(file):
                world_zip.write(partial, records, _stored_slots(stored, slots, left_out, progress))
            else:
                with partial.open("w", encoding="utf-8", newline="\n") as output:
                    output.writelines(document_lines(records))
            sync_file(partial)
            put_in_place(partial, file.absolute())
        finally:
            partial.unlink(missing_ok=True)
    print(printable(f"Exported the world {world!r} from {place} to {file}"))
    if _is_zip(file):
        _report_slots(len(slots), left_out)
    elif slots:
        print(f"Slots left behind: {len(slots)}. Export to a .zip to take them along.")


def import_(
    context: typer.Context,
    path: Annotated[
        Path,
        typer.Argument(
            exists=True,
            help="An export, a CSV file, or Microverse-style JSON: a file or its folder.",
        ),
    ],
    data: DataOption = None,
    database: DatabaseOption = "",
    world: WorldOption = "default",
) -> None:
    """Replace a world with an export, or add memories to it from JSON or CSV files."""
    from folkmind.cli.offline import require_world_name
    from folkmind.storage import world_zip

    place = chosen_place(context, data, database)
    require_world_name(world)
    if path.is_file() and _is_zip(path):
        text = world_zip.text_of(path, world_zip.WORLD_FILE)
        return _replace_world(place, world, path, text, world_zip.listed_slots(path))
    files = {file.name: file.read_bytes() for file in _files(path)}
    if path.is_file() and (exported := _export_text(path.name, files[path.name])):
        return _replace_world(place, world, path, exported, [])
    return _add_files(place, world, files)


def _replace_world(
    place: Place, world: str, path: Path, text: str, slots: list["ListedSlot"]
) -> None:
    import asyncio

    from folkmind.cli.offline import add_slots, run_operation, started
    from folkmind.runtime import exports
    from folkmind.runtime.replacements import import_of

    with _progress() as progress:
        records = exports.read(
            text, str(path), lambda listed: progress.track(listed, description="Checking")
        )
    left_out: list[str] = []

    async def replace() -> None:
        async with started(storage, world):
            with _progress("Storing"):
                _, kept = await run_operation(storage, world, import_of(records))
            note = f" What it held is in the slot {kept!r}." if kept else ""
            print(printable(f"Replaced the world {world!r} in {place}.{note}"))
            if slots:
                with _progress() as progress:
                    readable = _zipped_slots(path, slots, left_out, progress)
                    notes = await add_slots(storage, world, readable)
                for note in notes:
                    print(printable(note))

    with place.writing() as storage:
        asyncio.run(replace())
    if slots:
        _report_slots(len(slots), left_out)


def _add_files(place: Place, world: str, files: dict[str, bytes]) -> None:
    import asyncio

    from folkmind.cli.offline import run_operation, started
    from folkmind_protocol.operations.saves import ImportFiles, ImportReport

    async def add() -> ImportReport:
        async with started(storage, world):
            report: ImportReport = (await run_operation(storage, world, request))[0]
            return report

    request = ImportFiles(files=files)
    with place.writing() as storage, _progress("Storing"):
        report = asyncio.run(add())
    for warning in report["warnings"]:
        print(printable(f"Warning: {warning}"))
    print(
        f"Imported {report['memories']} memories and {report['relationships']} relationships;"
        f" {report['already_present']} were already there."
    )


def _stored_slots(
    stored: StoredWorld, slots: list["Slot"], left_out: list[str], progress: "Progress"
) -> Iterator[tuple["Slot", list["Record"]]]:
    for slot in progress.track(slots, description="Slots"):
        with _leaving_out(slot["name"], left_out):
            yield slot, stored.read_slot(slot["name"])


def _zipped_slots(
    path: Path, slots: list["ListedSlot"], left_out: list[str], progress: "Progress"
) -> Iterator[tuple["ListedSlot", list["Record"]]]:
    from folkmind.runtime import exports
    from folkmind.storage.world_zip import text_of

    for slot in progress.track(slots, description="Slots"):
        with _leaving_out(slot["name"], left_out):
            yield slot, exports.read(text_of(path, slot["file"]), slot["file"])


@contextmanager
def _leaving_out(slot: str, left_out: list[str]) -> Iterator[None]:
    """One damaged save must not hold back the others."""
    try:
        yield
    except FolkmindError as error:
        if error.retryable:
            raise
        cause = error.message.removesuffix(" The world is unchanged.")
        left_out.append(f"Left out the slot {slot!r}. {cause}")


def _report_slots(total: int, left_out: list[str]) -> None:
    print(printable("\n".join([f"Slots taken along: {total - len(left_out)}", *left_out])))
    if left_out:
        raise typer.Exit(1)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _files(path: Path) -> list[Path]:
    from folkmind.importing.files import is_importable

    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.iterdir()) if file.is_file() and is_importable(file.name)]
    if not files:
        raise FolkmindError(
            ErrorCode.INVALID_IMPORT,
            f"{path} holds no *_memories.json, relationships.json or CSV file.",
        )
    return files


def _export_text(name: str, data: bytes) -> str | None:
    from folkmind.importing.text import decode_text
    from folkmind.runtime.exports import is_export

    try:
        text = decode_text(name, data)
    except FolkmindError:
        return None  # The readers of the other formats will say what is wrong with it.
    return text if is_export(text) else None


@contextmanager
def _progress(endless_task: str = "") -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal) as progress:
        if endless_task:
            progress.add_task(endless_task, total=None)
        yield progress
