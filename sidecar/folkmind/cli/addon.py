"""`folkmind install-addon`: puts the addon into a Godot project and switches it on."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from folkmind_protocol.errors import ErrorCode, FolkmindError

_PLUGIN = '"res://addons/folkmind/plugin.cfg"'
_MANAGER = "res://addons/folkmind/memory_manager.gd"
_GODOT_4_CONFIG_VERSION = 5
# A bundled sidecar, which the game's developer put there.
_BUNDLE_FOLDER = "bin"
_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"{_STRING}|;[^\n]*|\S|\n", re.DOTALL)


def install_addon(
    project: Annotated[Path, typer.Argument(help="The folder that holds project.godot.")],
) -> None:
    """Copy the addon into a Godot project, and enable it there."""
    if project.name == "project.godot" and project.is_file():
        project = project.parent
    project_file = project / "project.godot"
    if not project_file.is_file():
        raise _refusal(
            f"{project} is not a Godot project: it holds no project.godot. "
            "Give the folder that does, or create the project in Godot first."
        )
    original = project_file.read_bytes()
    settings = _ProjectSettings(original)
    version = settings.get("", "config_version") or ""
    if version.isdecimal() and int(version) < _GODOT_4_CONFIG_VERSION:
        raise _refusal(f"{project} is from Godot 3 or older. Convert it with Godot 4.4 or newer.")

    addon = _addon_folder()
    _enable_plugin(settings)
    autoload_note = _register_autoload(settings, addon)
    settings.set("folkmind", "sidecar/executable", _quoted(_own_executable().as_posix()))

    typer.echo(_copy_addon(addon, project / "addons" / "folkmind"))
    if settings.to_bytes() != original:
        _replace_file(project_file.resolve(), settings.to_bytes())
    typer.echo("The plugin is enabled, and starts this installation's sidecar.")
    typer.echo(autoload_note)
    typer.echo("If the project is open in Godot, reload it without saving its settings.")


def _refusal(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)


def _addon_folder() -> Path:
    packages = Path(__file__).resolve().parents[2]
    # By path, not by import: an editable install's `folkmind_addon` is a stale copy.
    for folder in (packages.parent / "godot_addon/addons/folkmind", packages / "folkmind_addon"):
        if (folder / "plugin.cfg").is_file():
            return folder
    raise FolkmindError(ErrorCode.NOT_FOUND, "The addon's files are missing. Reinstall Folkmind.")


def _own_executable() -> Path:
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
    target.mkdir(parents=True, exist_ok=True)
    for old in _all_but_bundle(target):
        if old.is_dir() and not old.is_symlink():
            shutil.rmtree(old)
        else:
            old.unlink()
    for new in _all_but_bundle(addon):
        (shutil.copytree if new.is_dir() else shutil.copyfile)(new, target / new.name)
    return "Copied the addon to addons/folkmind."


def _all_but_bundle(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if entry.name != _BUNDLE_FOLDER]


def _replace_file(path: Path, content: bytes) -> None:
    # By a rename, so that a full disk cannot cut the file short.
    draft = path.with_name(f".{path.name}.folkmind")
    try:
        draft.write_bytes(content)
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _enable_plugin(settings: "_ProjectSettings") -> None:
    value = settings.get("editor_plugins", "enabled") or ""
    plugins = [token for token in _TOKEN.findall(value) if token.startswith('"')]
    if _PLUGIN not in plugins:
        listed = ", ".join([*plugins, _PLUGIN])
        settings.set("editor_plugins", "enabled", f"PackedStringArray({listed})")


def _register_autoload(settings: "_ProjectSettings", addon: Path) -> str:
    existing = settings.get("autoload", "MemoryManager")
    # The editor may refer to a script by its UID.
    uid_file = addon / "memory_manager.gd.uid"
    uid = uid_file.read_text(encoding="utf-8").strip() if uid_file.is_file() else None
    if existing is None:
        settings.set("autoload", "MemoryManager", _quoted(f"*{_MANAGER}"))
    elif existing.strip('"*') not in (_MANAGER, uid):
        return (
            "The project has its own autoload named MemoryManager, which was kept. To use "
            f"Folkmind, point it at {_MANAGER}, or add that script under another name."
        )
    return "The autoload MemoryManager is registered."


def _quoted(text: str) -> str:
    # Godot reads JSON's escapes.
    return json.dumps(text, ensure_ascii=False)


class _Statement(NamedTuple):
    """A section's header, which has no key, or a setting, with where its value lies."""

    section: str
    key: str | None
    start: int
    end: int


class _ProjectSettings:
    """The text of a project.godot. It changes the values that are set, and no other byte."""

    def __init__(self, content: bytes) -> None:
        self._text = content.decode("utf-8", "surrogateescape")
        self._newline = "\r\n" if "\r\n" in self._text else "\n"

    def to_bytes(self) -> bytes:
        return self._text.encode("utf-8", "surrogateescape")

    def get(self, section: str, key: str) -> str | None:
        found = self._find(section, key)
        return self._text[found.start : found.end] if found else None

    def set(self, section: str, key: str, value: str) -> None:
        text, newline = self._text, self._newline
        if found := self._find(section, key):
            self._text = text[: found.start] + value + text[found.end :]
            return
        if text and not text.endswith("\n"):
            text += newline
        line = f"{key}={value}{newline}"
        if header := self._find(section, None):
            # First in its section, so that the project's other autoloads start after ours.
            position = text.index("\n", header.end) + 1
            position += len(newline) if text.startswith(newline, position) else 0
            self._text = text[:position] + line + text[position:]
        else:
            self._text = f"{text}{newline}[{section}]{newline}{newline}{line}"

    def _find(self, section: str, key: str | None) -> _Statement | None:
        # Of two settings with one name, Godot takes the last.
        return {(found.section, found.key): found for found in self._parse()}.get((section, key))

    def _parse(self) -> Iterator[_Statement]:
        section = ""
        for start, end in self._statement_spans():
            statement = self._text[start:end]
            if statement.startswith("["):
                section = statement.strip("[] ")
                yield _Statement(section, None, start, end)
            else:
                key, _, value = statement.partition("=")
                yield _Statement(section, key.strip().strip('"'), end - len(value.lstrip()), end)

    def _statement_spans(self) -> Iterator[tuple[int, int]]:
        """A statement runs to the end of its line, unless a string or a bracket is open there."""
        start, end, depth = None, 0, 0
        for match in _TOKEN.finditer(self._text + "\n"):
            token = match[0]
            if token == "\n":
                if depth == 0 and start is not None:
                    yield start, end
                    start = None
            elif not token.startswith((";", "\ufeff")):
                start = match.start() if start is None else start
                end = match.end()
                depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
                if token == '"':  # A quote that no other closes.
                    break
        if start is not None:
            line = self._text.count("\n", 0, start) + 1
            raise _refusal(
                f"Line {line} of project.godot has an unmatched quote or bracket. "
                "Nothing was changed. Mend the file and try again."
            )
