"""`folkmind inspect`."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError


def inspect(
    source: Annotated[
        str,
        typer.Argument(
            help="A Godot project, a data folder, or a running sidecar's ws:// URL.",
            show_default="this folder if it is a project, else the usual data folder",
        ),
    ] = "",
    character: Annotated[str, typer.Argument(help="Show this character, not the list.")] = "",
    search: Annotated[
        str, typer.Option(metavar="TEXT", help="Search the character's memories, and explain.")
    ] = "",
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Show the prompt. --search is what was just said.")
    ] = False,
    talking_to: Annotated[str, typer.Option(metavar="NAME", help="For the prompt.")] = "",
    budget: Annotated[int, typer.Option(min=0, metavar="TOKENS", help="For the prompt.")] = 1000,
    count: Annotated[
        int, typer.Option(min=1, max=limits.MAX_COUNT, help="How many memories to show.")
    ] = 20,
    cursor: Annotated[str, typer.Option(help="Go on from where the last page ended.")] = "",
    world: Annotated[
        str, typer.Option(metavar="NAME", help="The world.", show_default="the project's")
    ] = "",
    token: Annotated[
        str, typer.Option(envvar="FOLKMIND_TOKEN", help="A running sidecar's token.")
    ] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every field.")] = False,
    beliefs: Annotated[
        bool, typer.Option("--beliefs", help="Show the character's beliefs, with the evidence.")
    ] = False,
    about: Annotated[
        str, typer.Option(metavar="SUBJECT", help="Show only the beliefs about this subject.")
    ] = "",
    in_mind_of: Annotated[
        str,
        typer.Option(metavar="NAME", help="Show what the character thinks that this one believes."),
    ] = "",
) -> None:
    """Show characters, memories, beliefs, feelings and prompts, whether the game runs or not."""
    from folkmind.cli.inspection import display, reports
    from folkmind.cli.inspection.beliefs import with_evidence
    from folkmind.cli.inspection.source import opened

    prompt = prompt or bool(talking_to)
    beliefs = beliefs or bool(about or in_mind_of)
    if beliefs and (search or prompt or cursor):
        message = "Beliefs cannot be shown with --search, --prompt or --cursor. Run it twice."
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
    if (search or prompt or cursor or beliefs) and not character:
        message = "Name a character after the source, as in: folkmind inspect . Mara --prompt"
        raise FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
    source = source or ("." if Path("project.godot").is_file() else os.getenv("FOLKMIND_DATA", ""))
    with opened(source, world, token, searching=bool(search)) as (connection, origin):
        report = {"source": origin} | reports.about_world(connection)
        if beliefs:
            report |= with_evidence(connection, character, about, in_mind_of)
        if character:
            # A liar may have nothing stored but what it made others believe.
            if not report.get("beliefs"):
                reports.require_known(connection, character)
            report["character"] = character
        if prompt:
            report |= reports.prompt(connection, character, talking_to, search, budget)
        elif search:
            report |= reports.search(connection, character, search, count)
        elif not character:
            report |= reports.overview(connection)
        elif not beliefs:
            report |= reports.character(connection, character, cursor, count)
    if as_json:
        print(json.dumps(report, indent=2))
    else:
        display.show(report)
