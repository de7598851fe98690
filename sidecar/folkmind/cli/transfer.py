"""`folkmind export` and `folkmind import`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkmind.cli.terminal import DataOption, WorldOption, data_folder, printable
from folkmind_protocol.errors import ErrorCode, FolkmindError

if TYPE_CHECKING:
    from rich.progress import Progress


def export(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The JSON file to write.")],
    data: DataOption = None,
    world: WorldOption = "default",
) -> None:
    """Write a world to a readable JSON file."""
    from folkmind.cli.offline import read_world
    from folkmind.storage.disk import PARTIAL_SUFFIX, explaining_failures, put_in_place
    from folkmind.world.exports import document_lines

    partial = file.with_name(file.name + PARTIAL_SUFFIX)
    with _progress() as progress:
        records = read_world(data_folder(data), world)
        with explaining_failures(file):
            try:
                with partial.open("w", encoding="utf-8", newline="\n") as output:
                    output.writelines(
                        document_lines(progress.track(records, description="Writing"))
                    )
                    output.flush()
                    os.fsync(output.fileno())
                put_in_place(partial, file.absolute())
            finally:
                partial.unlink(missing_ok=True)
    print(printable(f"Exported the world {world!r} to {file}"))


def import_(
    path: Annotated[
        Path,
        typer.Argument(
            exists=True,
            help="An export, a CSV file, or Microverse-style JSON: a file or its folder.",
        ),
    ],
    data: DataOption = None,
    world: WorldOption = "default",
) -> None:
    """Replace a world with an export, or add memories to it from JSON or CSV files."""
    from folkmind.cli.offline import run_operation
    from folkmind.world import exports
    from folkmind_protocol.operations.saves import ImportFiles, ImportWorld

    with _progress() as progress:
        files = {
            file.name: file.read_bytes()
            for file in progress.track(_files(path), description="Reading")
        }
        text = _export_text(path.name, files[path.name]) if path.is_file() else None
        if text is not None:
            exports.read(
                text, str(path), lambda records: progress.track(records, description="Checking")
            )
        storing = progress.add_task("Storing", total=None)
        if text is None:
            report, _ = run_operation(data_folder(data), world, ImportFiles(files=files))
        else:
            _, kept = run_operation(data_folder(data), world, ImportWorld(data=text))
        progress.update(storing, total=1, completed=1)
    if text is not None:
        note = f" What it held is in the slot {kept!r}." if kept else ""
        print(printable(f"Replaced the world {world!r}.{note}"))
        return
    for warning in report["warnings"]:
        print(printable(f"Warning: {warning}"))
    print(
        f"Imported {report['memories']} memories and {report['relationships']} relationships;"
        f" {report['already_present']} were already there."
    )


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
    from folkmind.world.exports import is_export

    try:
        text = decode_text(name, data)
    except FolkmindError:
        return None  # The readers of the other formats will say what is wrong with it.
    return text if is_export(text) else None


@contextmanager
def _progress() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal) as progress:
        yield progress
