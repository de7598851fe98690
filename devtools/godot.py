"""Finds a Godot that is new enough, and fetches one if the machine has none."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from devtools.debian_package import DebianPackage
from devtools.messages import SetupError, announce
from devtools.official_release import OfficialRelease

OLDEST = (4, 4)
WANTED = f"Godot {OLDEST[0]}.{OLDEST[1]} or newer"
COMMAND_NAMES = ("godot", "godot4", "godot-4", "Godot")
ABANDONED_AFTER_SECONDS = 24 * 3600


class Source(Protocol):
    """Somewhere to get Godot from."""

    title: str
    folder_name: str
    executable: str

    def suits_this_machine(self) -> bool: ...

    def unpack(self, staging: Path, home: Path) -> None:
        """Fills `staging`, which will be renamed to `home`."""


def find_godot() -> Path:
    return installed_godot() or fetched_godot([DebianPackage(), OfficialRelease()], cache_folder())


def installed_godot() -> Path | None:
    """Returns the Godot that $GODOT names, or else the first suitable one on PATH."""
    if chosen := os.environ.get("GODOT"):
        in_app = Path(chosen, "Contents", "MacOS", "Godot")
        found = shutil.which(str(in_app) if in_app.is_file() else chosen)
        if found is None:
            raise SetupError(f"GODOT is set to {chosen}, which is no program. Correct or unset it.")
        if not _is_suitable(Path(found)):
            raise SetupError(f"GODOT is set to {chosen}, which does not run as {WANTED}.")
        return Path(found).absolute()
    # Folder by folder, so that a Godot 3 early on PATH does not hide a Godot 4.
    for folder in os.get_exec_path():
        for name in COMMAND_NAMES:
            found = shutil.which(name, path=folder)
            if found and _is_suitable(Path(found)):
                return Path(found).absolute()
    return None


def fetched_godot(sources: Sequence[Source], cache: Path) -> Path:
    """Returns a Godot from the cache, after filling it from the first source that works."""
    sources = [source for source in sources if source.suits_this_machine()]
    for source in sources:
        if _is_suitable(cached := cache / source.folder_name / source.executable):
            return cached
    failures = ""
    for source in sources:
        announce(f"Fetching {source.title} into {cache}")
        try:
            return _fetch(source, cache)
        except (SetupError, OSError) as error:
            announce(f"That failed: {error}")
            failures += f"\n  {source.title}: {error}"
    raise SetupError(
        f"Found no {WANTED}, and could not fetch one.{failures}\n"
        "Get it from https://godotengine.org/download and set the variable GODOT to its path."
    )


def cache_folder() -> Path:
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local"
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base, "folkmind", "godot").absolute()


def _fetch(source: Source, cache: Path) -> Path:
    cache.mkdir(parents=True, exist_ok=True)
    for leftover in cache.glob("partial-*"):
        # A young one may belong to a run in another checkout.
        if time.time() - leftover.stat().st_mtime > ABANDONED_AFTER_SECONDS:
            shutil.rmtree(leftover, ignore_errors=True)
    home = cache / source.folder_name
    godot = home / source.executable
    # An engine gets its place by one rename, so an interruption leaves no half of it there.
    with tempfile.TemporaryDirectory(
        prefix="partial-", dir=cache, ignore_cleanup_errors=True
    ) as scratch:
        staging = Path(scratch, "engine")
        staging.mkdir()
        source.unpack(staging, home)
        if _is_suitable(godot):  # Another run was quicker, and may be using it.
            return godot
        shutil.rmtree(home, ignore_errors=True)
        staging.rename(home)
    if not _is_suitable(godot):
        shutil.rmtree(home, ignore_errors=True)
        raise SetupError(f"it does not run on this machine as {WANTED}")
    return godot


def _is_suitable(godot: Path) -> bool:
    try:
        output = subprocess.run(
            [godot, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    version = re.search(rb"^(\d+)\.(\d+)\.", output, re.MULTILINE)
    return version is not None and (int(version[1]), int(version[2])) >= OLDEST
