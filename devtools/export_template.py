"""Finds the export templates that suit a Godot, and fetches or compiles them if need be."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from devtools.debian_package import DebianPackage
from devtools.godot import cache_folder, fetched_godot
from devtools.messages import SetupError, announce
from devtools.official_release import RELEASE, OfficialRelease
from devtools.windows_template import compile_template

VARIABLES = {"linux": "GODOT_TEMPLATE", "windows": "GODOT_WINDOWS_TEMPLATE"}
_OFFICIAL_FILES = {
    "linux": "templates/linux_release.x86_64",
    "windows": "templates/windows_release_x86_64.exe",
}


class DebianTemplate(DebianPackage):
    title = "Debian's export template"
    folder_name = f"{DebianPackage.folder_name}-template"
    package = "godot-template-release"
    executable = f"usr/bin/{package}"


class OfficialTemplates(OfficialRelease):
    title = f"the official export templates of Godot {RELEASE}"
    folder_name = f"{RELEASE}-templates"

    def __init__(self) -> None:
        super().__init__()
        self._archive = f"Godot_v{RELEASE}_export_templates.tpz"
        self.executable = _OFFICIAL_FILES["linux"]
        self._members = list(_OFFICIAL_FILES.values())


def find_template(godot: Path, platform: str) -> Path:
    """For x86-64."""
    variable = VARIABLES[platform]
    if chosen := os.environ.get(variable):
        if not Path(chosen).is_file():
            raise SetupError(f"{variable} is set to {chosen}, which is no file.")
        return Path(chosen).absolute()
    version = subprocess.run([godot, "--version"], capture_output=True, text=True).stdout.strip()
    cure = f"Set {variable} to the {platform} export template of Godot {version}."
    if "debian" not in version and not version.startswith(RELEASE.replace("-", ".")):
        raise SetupError(cure)
    try:
        if "debian" not in version:
            return _official_templates() / _OFFICIAL_FILES[platform]
        if platform == "linux":
            return fetched_godot([DebianTemplate()], cache_folder())
        template = cache_folder() / f"{DebianPackage.folder_name}-windows" / "template.exe"
        if not template.is_file():
            compile_template(template)
        return template
    except SetupError as error:
        raise SetupError(f"Could not get an export template: {error}\n{cure}") from None


def _official_templates() -> Path:
    source = OfficialTemplates()
    home = cache_folder() / source.folder_name
    if not home.is_dir():
        announce(f"Fetching {source.title} into {home}")
        home.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=home.parent) as scratch:
            staging = Path(scratch, "templates")
            staging.mkdir()
            source.unpack(staging, home)
            shutil.move(staging, home)
    return home
