"""`folkmind doctor`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from folkmind.cli.diagnosis.findings import Finding, Level, problem
from folkmind.cli.diagnosis.installation import describe_this_one
from folkmind.cli.godot_project import GodotProject
from folkmind.cli.terminal import printable
from folkmind_protocol.errors import FolkmindError

_COLOURS = {Level.OK: "green", Level.WARNING: "yellow", Level.PROBLEM: "red"}


def doctor(
    project: Annotated[Path, typer.Argument(help="The folder that holds project.godot.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    describe_self: Annotated[bool, typer.Option("--describe-self", hidden=True)] = False,
) -> None:
    """Say why a Godot project's set-up does not work, and what to do. Exits with 1 if so."""
    if describe_self:
        print(json.dumps(describe_this_one()._asdict()))
        return
    findings = []
    for finding in _examine(project):
        findings.append(finding)
        if not as_json:
            _show(finding)
    levels = [finding.level for finding in findings]
    if as_json:
        print(json.dumps([finding._asdict() for finding in findings], indent=2))
    else:
        print(
            f"\nProblems: {levels.count(Level.PROBLEM)}. Warnings: {levels.count(Level.WARNING)}."
        )
    if Level.PROBLEM in levels:
        raise typer.Exit(1)


def _examine(given: Path) -> Iterator[Finding]:
    from folkmind.cli.diagnosis import addon, data, hosted, sidecar

    try:
        project = GodotProject(given)
    except FolkmindError as error:
        yield problem("project", error.message)
        return
    yield from addon.examine(project)
    if project.urls or project.setting("folkmind/sidecar/autostart") == "false":
        yield from hosted.examine(project)
    else:
        yield from sidecar.examine(project)
        yield from data.examine(project)


def _show(finding: Finding) -> None:
    label = typer.style(f"{finding.level:<8}", fg=_COLOURS[finding.level], bold=True)
    text = f"{finding.text}\nCure: {finding.cure}" if finding.cure else finding.text
    typer.echo(label + f"{finding.subject:<10}" + printable(text).replace("\n", "\n" + " " * 18))
