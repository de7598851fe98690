"""`folkmind check`."""

import typer

from folkmind.cli.terminal import DataOption, data_folder, printable
from folkmind_protocol.errors import ErrorCode, FolkmindError


def check(data: DataOption = None) -> None:
    """Read every world and slot in a data folder. Exits with 1 if any is unsound."""
    from folkmind.storage.check import check as findings_in
    from folkmind.storage.lock import locked

    folder = data_folder(data)
    if not (folder / "worlds").is_dir():
        raise FolkmindError(ErrorCode.NOT_FOUND, f"{folder} holds no worlds. Check --data.")
    problems = 0
    with locked(folder, "folkmind check"):
        for world, slot, sound, detail in findings_in(folder):
            subject = f"world {world!r}" if slot is None else f"  slot {slot!r}"
            print(printable(f"{'ok     ' if sound else 'PROBLEM'} {subject}: {detail}"))
            problems += not sound
    print(f"Problems found: {problems}")
    if problems:
        raise typer.Exit(1)
