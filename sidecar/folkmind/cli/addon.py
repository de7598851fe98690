"""`folkmind install-addon`: puts the addon into a Godot project and switches it on."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from folkmind.cli.project_file import ProjectFile, open_project, quoted, strings_in
from folkmind_protocol.errors import ErrorCode, FolkmindError

PLUGIN = "res://addons/folkmind/plugin.cfg"
MANAGER = "res://addons/folkmind/memory_manager.gd"
# A bundled sidecar, which the game's developer put there.
BUNDLE_FOLDER = "bin"


def install_addon(
    project: Annotated[Path, typer.Argument(help="The folder that holds project.godot.")],
) -> None:
    """Copy the addon into a Godot project, and enable it there."""
    project, settings = open_project(project)
    original = settings.to_bytes()
    addon = addon_folder()
    _enable_plugin(settings)
    autoload_note = _register_autoload(settings, addon)
    settings.set("folkmind", "sidecar/executable", quoted(_own_executable().as_posix()))

    typer.echo(_copy_addon(addon, project / "addons" / "folkmind"))
    if settings.to_bytes() != original:
        _replace_file((project / "project.godot").resolve(), settings.to_bytes())
    typer.echo("The plugin is enabled, and starts this installation's sidecar.")
    typer.echo(autoload_note)
    typer.echo("If the project is open in Godot, reload it without saving its settings.")


def addon_folder() -> Path:
    packages = Path(__file__).resolve().parents[2]
    # By path, not by import: an editable install's `folkmind_addon` is a stale copy.
    for folder in (packages.parent / "godot_addon/addons/folkmind", packages / "folkmind_addon"):
        if (folder / "plugin.cfg").is_file():
            return folder
    raise FolkmindError(ErrorCode.NOT_FOUND, "The addon's files are missing. Reinstall Folkmind.")


def _own_executable() -> Path:
    if getattr(sys, "frozen", False):
        return Path(sys.executable)
    from importlib import metadata  # Slow to import, and `serve` does not need it.

    # The installer's record is right for a venv, pipx and `pip install --user` alike.
    for distribution in metadata.distributions(name="folkmind"):
        for file in distribution.files or ():
            if file.name in ("folkmind", "folkmind.exe") and Path(file.locate()).is_file():
                return Path(file.locate()).resolve()
    raise FolkmindError(ErrorCode.NOT_FOUND, "The folkmind command is missing. Reinstall Folkmind.")


def _copy_addon(addon: Path, target: Path) -> str:
    is_link = target.resolve() != target.parent.resolve() / target.name
    if is_link or target.resolve() == addon:
        return "addons/folkmind is a link or the addon's own source, so its files were left alone."
    for old in target.glob("*"):
        if old.name != BUNDLE_FOLDER:
            shutil.rmtree(old) if old.is_dir() and not old.is_symlink() else old.unlink()
    but_bundle = shutil.ignore_patterns(BUNDLE_FOLDER)
    shutil.copytree(addon, target, ignore=but_bundle, dirs_exist_ok=True)
    return "Copied the addon to addons/folkmind."


def _replace_file(path: Path, content: bytes) -> None:
    # By a rename, so that a full disk cannot cut the file short.
    draft = path.with_name(f".{path.name}.folkmind")
    try:
        draft.write_bytes(content)
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _enable_plugin(settings: ProjectFile) -> None:
    plugins = strings_in(settings.get("editor_plugins", "enabled") or "")
    if PLUGIN not in plugins:
        listed = ", ".join(map(quoted, [*plugins, PLUGIN]))
        settings.set("editor_plugins", "enabled", f"PackedStringArray({listed})")


def _register_autoload(settings: ProjectFile, addon: Path) -> str:
    existing = settings.get("autoload", "MemoryManager")
    # The editor may refer to a script by its UID.
    uid = (addon / "memory_manager.gd.uid").read_text(encoding="utf-8").strip()
    if existing is None:
        settings.set("autoload", "MemoryManager", quoted(f"*{MANAGER}"))
    elif existing.strip('"*') not in (MANAGER, uid):
        return (
            "The project has its own autoload named MemoryManager, which was kept. To use "
            f"Folkmind, point it at {MANAGER}, or add that script under another name. If it is"
            " the Microverse game's, see docs/microverse.md."
        )
    return "The autoload MemoryManager is registered."
