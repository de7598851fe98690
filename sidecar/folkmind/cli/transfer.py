"""`folkmind export` and `folkmind import`."""

from pathlib import Path
from typing import Annotated

import typer

from folkmind.cli.terminal import DataOption, WorldOption

DatabaseOption = Annotated[
    str,
    typer.Option(
        "--database",
        envvar="FOLKMIND_DATABASE",
        metavar="URL",
        help="A PostgreSQL database, in place of a data folder.",
        show_default=False,
    ),
]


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
    from folkmind.cli import places, world_files

    world_files.export(places.chosen_place(context, data, database), world, file)


def import_(
    context: typer.Context,
    path: Annotated[
        Path,
        typer.Argument(
            exists=True,
            help="An export, a spreadsheet, a character card, a lorebook or Microverse-style JSON:"
            " a file or its folder.",
        ),
    ],
    data: DataOption = None,
    database: DatabaseOption = "",
    world: WorldOption = "default",
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Replaces {{user}} in cards and lorebooks. By default: the player."
        ),
    ] = None,
) -> None:
    """Replace a world with an export, or add characters and memories to it from other files."""
    from folkmind.cli import places, world_files

    world_files.import_(places.chosen_place(context, data, database), world, path, player)
