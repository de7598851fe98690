"""Writes a stored world to a file, and reads files into one."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import typer
from rich.console import Console
from rich.progress import Progress

from folkmind.cli.import_paths import export_text, read_path
from folkmind.cli.offline import add_slots, require_world_name, run_operation, started
from folkmind.cli.places import Place
from folkmind.cli.terminal import printable
from folkmind.runtime import exports
from folkmind.runtime.replacements import import_of
from folkmind.storage import world_zip
from folkmind.storage.disk import PARTIAL_SUFFIX, explaining_failures, put_in_place, sync_file
from folkmind.storage.world_zip import ListedSlot
from folkmind.world.records import Record
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.operations.saves import ImportFiles, Slot
from folkmind_protocol.validation import validate

SlotT = TypeVar("SlotT", Slot, ListedSlot)


def export(place: Place, world: str, file: Path) -> None:
    partial = file.with_name(file.name + PARTIAL_SUFFIX)
    left_out: list[str] = []
    with place.reading(world) as stored, _progress() as progress, explaining_failures(file):
        slots = stored.list_slots()
        records = progress.track(stored.read_records(), description="Writing")
        try:
            if _is_zip(file):
                readable = _readable(
                    slots, lambda s: stored.read_slot(s["name"]), left_out, progress
                )
                world_zip.write(partial, records, readable)
            else:
                with partial.open("w", encoding="utf-8", newline="\n") as output:
                    output.writelines(exports.document_lines(records))
            sync_file(partial)
            put_in_place(partial, file.absolute())
        finally:
            partial.unlink(missing_ok=True)
    print(printable(f"Exported the world {world!r} from {place} to {file}"))
    if _is_zip(file):
        _report_slots(len(slots), left_out)
    elif slots:
        print(f"Slots left behind: {len(slots)}. Export to a .zip to take them along.")


def import_(place: Place, world: str, path: Path, player: str | None) -> None:
    require_world_name(world)
    if path.is_file() and _is_zip(path):
        text = world_zip.text_of(path, world_zip.WORLD_FILE)
        return asyncio.run(_replace_world(place, world, path, text, world_zip.listed_slots(path)))
    if path.is_file() and (text := export_text(path)):
        return asyncio.run(_replace_world(place, world, path, text, []))
    files = read_path(path, _warn)
    given = {"files": files} | ({} if player is None else {"player": player})
    return asyncio.run(_add_files(place, world, validate(ImportFiles, given, "import")))


async def _replace_world(
    place: Place, world: str, path: Path, text: str, slots: list[ListedSlot]
) -> None:
    def read_slot(slot: ListedSlot) -> list[Record]:
        return exports.read(world_zip.text_of(path, slot["file"]), slot["file"])

    with _progress() as progress:
        records = exports.read(
            text, str(path), lambda listed: progress.track(listed, description="Checking")
        )
    left_out: list[str] = []
    async with started(place, world) as storage:
        with _progress("Storing"):
            _, kept = await run_operation(storage, world, import_of(records))
        note = f" What it held is in the slot {kept!r}." if kept else ""
        print(printable(f"Replaced the world {world!r} in {place}.{note}"))
        if not slots:
            return
        with _progress() as progress:
            notes = await add_slots(storage, world, _readable(slots, read_slot, left_out, progress))
    for note in notes:
        print(printable(note))
    _report_slots(len(slots), left_out)


async def _add_files(place: Place, world: str, request: ImportFiles) -> None:
    async with started(place, world) as storage:
        with _progress("Storing"):
            report, _ = await run_operation(storage, world, request)
    for warning in report["warnings"]:
        _warn(warning)
    if report["personas"] or report["lore"]:
        print(f"Defined {report['personas']} personas and {report['lore']} memories of group lore.")
    print(
        f"Imported {report['memories']} memories and {report['relationships']} relationships;"
        f" {report['already_present']} were already there."
    )


def _readable(
    slots: list[SlotT],
    read: Callable[[SlotT], list[Record]],
    left_out: list[str],
    progress: Progress,
) -> Iterator[tuple[SlotT, list[Record]]]:
    """One damaged save must not hold back the others."""
    for slot in progress.track(slots, description="Slots"):
        try:
            yield slot, read(slot)
        except FolkmindError as error:
            if error.retryable:
                raise
            cause = error.message.removesuffix(" The world is unchanged.")
            left_out.append(f"Left out the slot {slot['name']!r}. {cause}")


def _report_slots(total: int, left_out: list[str]) -> None:
    print(printable("\n".join([f"Slots taken along: {total - len(left_out)}", *left_out])))
    if left_out:
        raise typer.Exit(1)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _warn(warning: str) -> None:
    print(printable(f"Warning: {warning}"))


@contextmanager
def _progress(endless_task: str = "") -> Iterator[Progress]:
    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal) as progress:
        if endless_task:
            progress.add_task(endless_task, total=None)
        yield progress
