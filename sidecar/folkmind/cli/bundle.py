"""`folkmind bundle`: builds a sidecar that runs without Python."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from folkmind.cli.project_file import open_project
from folkmind.cli.terminal import printable
from folkmind_protocol.errors import ErrorCode, FolkmindError


class Extra(StrEnum):
    LLM = "llm"
    SEMANTIC = "semantic"
    TOKENIZER = "tokenizer"


def bundle(
    project: Annotated[
        Path | None,
        typer.Argument(help="The folder that holds project.godot.", show_default="this folder"),
    ] = None,
    extra: Annotated[
        list[Extra] | None,
        typer.Option(help="Include language models, search by meaning or exact token counts."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Build into this folder, and not into a project."),
    ] = None,
    codesign_identity: Annotated[
        str, typer.Option(metavar="NAME", help="On macOS, sign every binary with this identity.")
    ] = "",
) -> None:
    """Build a sidecar for this platform that needs no Python, to ship with a game."""
    if getattr(sys, "frozen", False):
        raise _refusal("A bundle cannot build another. Use a Folkmind that pip installed.")
    if project and output:
        raise _refusal("Give a project or --output, not both.")
    if codesign_identity and sys.platform != "darwin":
        raise _refusal("--codesign-identity works only on macOS.")
    from folkmind.cli.bundling import building, layout

    target = output.resolve() if output else _place_in(project or Path(), layout.PLATFORM)
    extras = sorted({chosen.value for chosen in extra or ()})
    building.build(target, extras, codesign_identity, lambda text: typer.echo(printable(text)))
    if not output:
        (target.parent / layout.GODOT_IGNORES).touch()
    size = layout.megabytes(target)
    typer.echo(printable(f"The bundle is in {target} ({size:.0f} MB)."))
    if not output:
        typer.echo(f"Exports for {layout.PLATFORM} will carry it.")


def _place_in(given: Path, platform: str) -> Path:
    project, _ = open_project(given.absolute())
    addon = (project / "addons" / "folkmind").resolve()
    if not (addon / "plugin.cfg").is_file():
        raise _refusal(f"{project} does not have the addon. Run `folkmind install-addon` first.")
    if addon.is_relative_to(Path(__file__).resolve().parents[3] / "godot_addon"):
        raise _refusal(
            "addons/folkmind is a link to Folkmind's source, where a bundle would get into its "
            "wheels. Replace the link with a copy, or use --output."
        )
    return addon / "bin" / platform


def _refusal(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
