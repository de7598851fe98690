"""What the subcommands share: their options, and safe output."""

import unicodedata
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data",
        envvar="FOLKMIND_DATA",
        metavar="DIR",
        readable=False,  # Folkmind's own error names the cure.
        help="The data folder. A game's is 'folkmind' in its user:// folder.",
        show_default="Folkmind's folder in your user data",
    ),
]
WorldOption = Annotated[str, typer.Option("--world", metavar="NAME", help="The world.")]


def data_folder(given: Path | None) -> Path:
    return given.absolute() if given else user_data_path("folkmind", appauthor=False)


def printable(text: str) -> str:
    """Text with its control characters spelt out, so that stored text cannot drive a terminal."""
    return "".join(c if c.isprintable() or _is_harmless(c) else ascii(c)[1:-1] for c in text)


def _is_harmless(character: str) -> bool:
    # Chinese has its own space, and Persian and emoji need the two joiners.
    return character in "\n\u200c\u200d" or unicodedata.category(character) == "Zs"
