"""The `folkmind` command. Each subcommand imports what it needs only when it runs."""

import sys
from typing import Annotated

import typer

from folkmind.cli.addon import install_addon
from folkmind.cli.check import check
from folkmind.cli.serve import serve, summary_worker
from folkmind.cli.terminal import printable
from folkmind.cli.transfer import export, import_
from folkmind_protocol import VERSION
from folkmind_protocol.errors import FolkmindError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(serve)
app.command()(install_addon)
app.command()(export)
app.command("import")(import_)
app.command()(check)
app.command(hidden=True)(summary_worker)


def _show_version(asked: bool) -> None:
    if asked:
        print(VERSION)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Long-term memory for the characters of Godot 4 games."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would otherwise take the ANSI code page, and fail on most names.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="folkmind")
    except (FolkmindError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
