"""`folkmind bundle`: builds a sidecar that runs without Python."""

import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from folkmind.cli.project_file import open_project
from folkmind.cli.terminal import printable
from folkmind.extras import how_to_get
from folkmind_protocol.errors import ErrorCode, FolkmindError


class Extra(StrEnum):
    LLM = "llm"
    SEMANTIC = "semantic"
    TOKENIZER = "tokenizer"


class Platform(StrEnum):
    WINDOWS = "windows"
    LINUX = "linux"
    MACOS = "macos"
    ALL = "all"


def _one_of(choices: type[StrEnum]) -> Callable[[str], StrEnum]:
    """Typer's own refusal begins with the words "Value error"."""

    def choice(given: str) -> StrEnum:
        try:
            return choices(given.lower())
        except ValueError:
            raise typer.BadParameter(f"{given!r} is not one of {', '.join(choices)}.") from None

    return choice


def bundle(
    project: Annotated[
        Path | None,
        typer.Argument(help="The folder that holds project.godot.", show_default="this folder"),
    ] = None,
    extra: Annotated[
        list[Extra] | None,
        typer.Option(
            parser=_one_of(Extra),
            metavar="|".join(Extra),
            help="Include language models, search by meaning or exact token counts.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Build into this folder, and not into a project."),
    ] = None,
    codesign_identity: Annotated[
        str, typer.Option(metavar="NAME", help="On macOS, sign every binary with this identity.")
    ] = "",
    platform: Annotated[
        Platform | None,
        typer.Option(
            parser=_one_of(Platform),
            metavar="|".join(Platform),
            help="The platform of the players.",
            show_default="this one",
        ),
    ] = None,
    embedding_model: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="Include this model, a hub name or a folder, to search by meaning."
        ),
    ] = "",
) -> None:
    """Build a sidecar that needs no Python, to ship with a game."""
    if getattr(sys, "frozen", False):
        raise _refusal("A bundle cannot build another. Use a Folkmind that pip installed.")
    if project and output:
        raise _refusal("Give a project or --output, not both.")
    if codesign_identity and (sys.platform != "darwin" or platform in ("windows", "linux")):
        raise _refusal("--codesign-identity works only on macOS, for a bundle for macOS.")
    folder = output.resolve() if output else _bundles_of(project or Path())
    try:
        from folkmind.cli.bundling import building, layout
    except ModuleNotFoundError as error:
        cure = how_to_get("bundle")
        message = f"Building a bundle needs the package {error.name}. {cure}"
        raise FolkmindError(ErrorCode.NOT_FOUND, message) from None

    places = {
        folder if output and platform != Platform.ALL else folder / targets[0].platform: targets
        for targets in layout.targets_for(platform)
    }
    extras = {chosen.value for chosen in extra or ()} | ({"semantic"} if embedding_model else set())
    building.build(places, sorted(extras), embedding_model, codesign_identity, _say)
    if not output:
        for name, text in layout.BESIDE_BUNDLES.items():
            (folder / name).write_bytes(text.encode())
    for place, targets in places.items():
        size = f"{layout.megabytes(place):.0f} MB{', for two processors' * (len(targets) - 1)}"
        _say(f"The bundle is in {place} ({size}).")
        if not output:
            _say(f"Exports for {place.name} will carry it.")


def _say(text: str) -> None:
    typer.echo(printable(text))


def _bundles_of(given: Path) -> Path:
    project, _ = open_project(given.absolute())
    addon = (project / "addons" / "folkmind").resolve()
    if not (addon / "plugin.cfg").is_file():
        raise _refusal(f"{project} does not have the addon. Run `folkmind install-addon` first.")
    if addon.is_relative_to(Path(__file__).resolve().parents[3] / "godot_addon"):
        raise _refusal(
            "addons/folkmind is a link to Folkmind's source, where a bundle would get into its "
            "wheels. Replace the link with a copy, or use --output."
        )
    return addon / "bin"


def _refusal(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
