"""The subcommands. A game waits for this, so each imports what is slow only when it runs."""

from typing import Annotated

import typer

from folkmind.cli.addon import install_addon
from folkmind.cli.bundle import bundle
from folkmind.cli.check import check
from folkmind.cli.doctor import doctor
from folkmind.cli.inspect import inspect
from folkmind.cli.serve import serve
from folkmind.cli.token import token
from folkmind.cli.transfer import export, import_
from folkmind_protocol import VERSION

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (install_addon, doctor, inspect, bundle, serve, token, export):
    app.command()(command)
app.command("import")(import_)
app.command()(check)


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
