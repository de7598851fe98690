"""Whether a sidecar could use the game's data folder. The worlds are read from copies."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from folkmind.cli.diagnosis.findings import Finding, ok, problem, warning
from folkmind.cli.godot_project import GodotProject
from folkmind.cli.scratch import copy_world, scratch_folder
from folkmind.storage.check import check
from folkmind.storage.lock import locked_if_free
from folkmind.storage.sqlite import SqliteStorage
from folkmind_protocol.errors import FolkmindError


def examine(project: GodotProject) -> Iterator[Finding]:
    data = project.data
    try:
        _try_writing(data)
    except OSError as error:
        cure = "Make it a writable folder with free space, or name another in FOLKMIND_DATA."
        yield problem("data", f"Cannot write to {data}: {error.strerror}.", cure)
        return
    if not data.exists():
        yield ok("data", f"{data} will be made when the game first runs.")
        return
    try:
        yield from _examine_worlds(data, project.world)
    except FolkmindError as error:
        yield problem("data", error.message)


def _try_writing(data: Path) -> None:
    nearest = next(folder for folder in (data, *data.parents) if folder.exists())
    with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
        file.write(b"folkmind")


def _examine_worlds(data: Path, own_world: str) -> Iterator[Finding]:
    with scratch_folder() as copy:
        with locked_if_free(data) as owner:
            for world in [] if owner else SqliteStorage(data).folders():
                copy_world(world, copy)
        if owner:
            text = f"{data} is in use by {owner}, so a game that starts now cannot use it."
            cure = "Stop that one. If it is the game's, quit the game."
            yield problem("data", text, cure)
            return
        yield ok("data", f"{data} is writable and free.")
        for name, _, is_sound, detail in check(copy):
            report = ok if is_sound else problem if name == own_world else warning
            yield report("world", f'"{name}": {detail.replace(str(copy), str(data))}')
