"""`folkmind check`."""

import typer

from folkmind.cli.terminal import DataOption, printable
from folkmind.cli.transfer import DatabaseOption


def check(context: typer.Context, data: DataOption = None, database: DatabaseOption = "") -> None:
    """Read every world and slot in a data folder or database. Exits with 1 if any is unsound."""
    from folkmind.cli.places import chosen_place

    problems = 0
    for world, slot, sound, detail in chosen_place(context, data, database).findings():
        subject = f"world {world!r}" if slot is None else f"  slot {slot!r}"
        print(printable(f"{'ok     ' if sound else 'PROBLEM'} {subject}: {detail}"))
        problems += not sound
    print(f"Problems found: {problems}")
    if problems:
        raise typer.Exit(1)
