"""Connects to a world, wherever it is, without changing it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from folkmind.cli.godot_project import GodotProject
from folkmind.cli.scratch import copy_world, neutral_environment, scratch_folder, trusting
from folkmind.cli.terminal import data_folder
from folkmind.client.blocking import World, connect
from folkmind.client.sidecar_process import start_sidecar
from folkmind.own_command import own_command
from folkmind.storage.lock import locked_if_free, read_address
from folkmind.storage.sqlite import SqliteStorage
from folkmind.storage.world_folder import WorldFolder
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.validation import quoted

_START_SECONDS = 120


@contextmanager
def opened(source: str, world: str, token: str, *, searching: bool) -> Iterator[tuple[World, str]]:
    """Gives the connection, and says in words what it leads to. `world` may be empty."""
    if "://" in source:
        with connect(source, token, world or "default") as connection:
            yield connection, source
        return
    path = Path(source)
    is_project = path.name == "project.godot" or (path / "project.godot").is_file()
    project = GodotProject(path) if is_project else None
    if project and project.urls:
        name, trust = world or project.world, trusting(project.certificate)
        with connect(project.urls, token or project.token, name, ssl=trust) as connection:
            yield connection, ", ".join(project.urls)
        return
    data = project.data if project else _find_data(source)
    folder = _choose_world(data, world, project.world if project else "default")
    options = _serve_options(project, searching) if project else []
    yield from _in_folder(data, folder, token, options)


def _find_data(source: str) -> Path:
    folder = data_folder(Path(source) if source else None)
    # The game's user:// folder is what Godot's own menu opens.
    return folder / "folkmind" if (folder / "folkmind/worlds").is_dir() else folder


def _choose_world(data: Path, asked: str, usual: str) -> WorldFolder:
    worlds = {folder.name: folder for folder in SqliteStorage(data).folders()}
    if not worlds:
        raise FolkmindError(
            ErrorCode.NOT_FOUND,
            f"{data} holds no worlds. Run the game once, or give a Godot project's folder, a data"
            " folder or a sidecar's ws:// URL.",
        )
    name = asked or (usual if len(worlds) > 1 else next(iter(worlds)))
    if name not in worlds:
        others = ", ".join(map(quoted, worlds))
        message = f"{data} has no world {quoted(name)}. Choose with --world: {others}."
        raise FolkmindError(ErrorCode.NOT_FOUND, message)
    return worlds[name]


def _serve_options(project: GodotProject, searching: bool) -> list[str]:
    """Those that make scores and token counts the same as the game's."""
    options = ["--tokenizer", str(project.tokenizer)] if project.tokenizer else []
    if searching and project.embedding_model:
        options += ["--embedding-model", project.embedding_model]
    return options


def _in_folder(
    data: Path, folder: WorldFolder, token: str, options: list[str]
) -> Iterator[tuple[World, str]]:
    with ExitStack() as stack:
        copy = stack.enter_context(scratch_folder())
        with locked_if_free(data) as owner:
            if not owner:
                copy_world(folder, copy)
        if owner:
            address, origin = _reach_owner(data, owner, token), f"{data}, through {owner}"
        else:
            clean = neutral_environment()
            address = start_sidecar(
                stack, own_command(), copy, options, environment=clean, seconds=_START_SECONDS
            )
            origin = str(data)
        try:
            world = stack.enter_context(connect(*address, folder.name))
            if "--embedding-model" in options and not owner:
                # Vectors are made only for loaded characters.
                world.watch_agents(world.list_agents())
                while _is_busy(world):
                    time.sleep(0.05)
            yield world, origin
        except FolkmindError as error:
            raise FolkmindError(error.code, error.message.replace(str(copy), str(data))) from None


def _is_busy(world: World) -> bool:
    return world.get_world_info()["pending_jobs"] > 0


def _reach_owner(data: Path, owner: str, token: str) -> tuple[str, str]:
    if address := read_address(data):
        return address
    urls = [word for word in owner.split() if "://" in word]
    if urls and token:
        return urls[0], token
    cure = "Give its token with --token or FOLKMIND_TOKEN." if urls else "Try again in a moment."
    raise FolkmindError(ErrorCode.FOLDER_IN_USE, f"{data} is in use by {owner}. {cure}")
