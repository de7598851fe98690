"""A Godot project as the addon sees it when the game is run from the editor on this machine."""

import os
import re
import sys
from pathlib import Path

from folkmind.cli.project_file import ProjectFile, open_project, strings_in

PLATFORM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
_FEATURES = {PLATFORM, "pc", "editor", "editor_runtime", "debug"}
_FEATURES |= {"linuxbsd"} if PLATFORM == "linux" else set()


class GodotProject:
    def __init__(self, given: Path) -> None:
        folder, file = open_project(given)
        self.folder = folder.absolute()
        self.values = file.values()
        if (override := folder / "override.cfg").is_file():
            self.values |= ProjectFile(override.read_bytes(), override.name).values()
        self.world = self.setting("folkmind/world/name", "default")
        listed = self.option("FOLKMIND_URL", "sidecar/url").split(",")
        self.urls = [url.strip() for url in listed if url.strip()]
        self.token = self.option("FOLKMIND_TOKEN", "sidecar/token")
        certificate = self.setting("folkmind/sidecar/trusted_certificate")
        self.certificate = self.locate(certificate) if certificate else None
        tokenizer = self.option("FOLKMIND_TOKENIZER", "sidecar/tokenizer")
        self.tokenizer = self.locate(tokenizer) if tokenizer else None
        self.data = self.locate(os.environ.get("FOLKMIND_DATA") or "user://folkmind")

    def setting(self, path: str, default: str = "") -> str:
        """A string's text, or a number or a flag as it is written."""
        overrides = (
            value
            for key, value in self.values.items()
            if key.startswith(f"{path}.") and _FEATURES & set(key[len(path) :].split("."))
        )
        value = next(overrides, self.values.get(path, default))
        return ",".join(strings_in(value)) if '"' in value else value

    def option(self, variable: str, key: str, default: str = "") -> str:
        """The environment variable if it is set, else the addon's setting."""
        return os.environ.get(variable) or self.setting(f"folkmind/{key}", default)

    @property
    def embedding_model(self) -> str:
        """A hub name, or the absolute path of a folder."""
        given = self.setting("folkmind/sidecar/embedding_model")
        given = given or os.environ.get("FOLKMIND_EMBEDDING_MODEL", "")
        is_folder = given and ("://" in given or self.locate(given).is_dir())
        return str(self.locate(given)) if is_folder else given

    def locate(self, path: str) -> Path:
        if path.startswith("user://"):
            return self._user_folder() / path.removeprefix("user://")
        if path.startswith("uid://"):
            # Scripts keep theirs in a file beside them.
            for file in self.folder.rglob("*.uid"):
                if file.is_file() and file.read_bytes().strip() == path.encode():
                    return file.with_suffix("")
        return self.folder / path.removeprefix("res://")

    def _user_folder(self) -> Path:
        name = self.setting("application/config/name").strip()
        name = {".": "dot", "..": "twodots"}.get(name, name)
        name = re.sub(r'[:*?"<>|/\\]', "-", name).rstrip(".")
        if name and self.setting("application/config/use_custom_user_dir") == "true":
            custom = self.setting("application/config/custom_user_dir_name")
            custom = re.sub(r'[:*?"<>|]|\.\.', "-", custom.replace("\\", "/").strip())
            return _application_data() / (custom.rstrip(".").lstrip("/") or name)
        godot = "godot" if PLATFORM == "linux" else "Godot"
        return _application_data() / godot / "app_userdata" / (name or "[unnamed project]")


def _application_data() -> Path:
    if PLATFORM == "macos":
        return Path.home() / "Library/Application Support"
    if PLATFORM == "windows":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    chosen = Path(os.environ.get("XDG_DATA_HOME", ""))
    return chosen if chosen.is_absolute() else Path.home() / ".local/share"
