"""Which sidecar the addon would start, and whether that works."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from folkmind.cli.addon import BUNDLE_FOLDER
from folkmind.cli.diagnosis import addon, extras
from folkmind.cli.diagnosis.findings import Finding, ok, problem, warning
from folkmind.cli.diagnosis.installation import describe
from folkmind.cli.godot_project import PLATFORM, GodotProject
from folkmind.cli.scratch import neutral_environment, scratch_folder
from folkmind.client.blocking import connect
from folkmind.client.sidecar_process import start_sidecar
from folkmind_protocol.errors import FolkmindError

_VARIABLE = "FOLKMIND_SIDECAR"
_SETTING = "folkmind/sidecar/executable"
_BUNDLE = f"addons/folkmind/{BUNDLE_FOLDER}/{PLATFORM}"
_START_MS = 20_000


def examine(project: GodotProject) -> Iterator[Finding]:
    executable, origin = find(project)
    if executable is None:
        yield _explain_absence()
        return
    configured = project.setting(_SETTING)
    if configured and origin not in (_VARIABLE, _SETTING):
        text = f"{_SETTING} names {configured}, which does not exist."
        yield warning("sidecar", text, "Clear that setting, or run `folkmind install-addon` again.")
    yield ok("sidecar", f"{executable}, found through {origin}.")
    if origin == _BUNDLE and not os.access(executable, os.X_OK):
        with suppress(OSError):  # As the addon does, since unzipping may drop the permission.
            executable.chmod(executable.stat().st_mode | stat.S_IXUSR)
    yield _try_out(executable, project)
    if installation := describe(executable, neutral_environment()):
        mismatches = list(addon.examine_protocol(project, installation.protocol))
        version = addon.version_in(project)
        if not mismatches and version and version != installation.version:
            text = f"The addon is version {version}, and the sidecar {installation.version}."
            yield warning("version", text, "Take the addon and the sidecar from one release.")
        yield from mismatches
        yield from extras.examine(project, installation)


def find(project: GodotProject) -> tuple[Path | None, str]:
    """Looks where connection/sidecar_finder.gd does. Also returns what led to the executable."""
    if chosen := os.environ.get(_VARIABLE):
        places = {_VARIABLE: _expand(chosen, project)}
    else:
        places = {
            _SETTING: _expand(project.setting(_SETTING), project),
            _BUNDLE: [project.folder / _BUNDLE / _with_extension("folkmind")],
            "PATH": _expand("folkmind", project),
        }
    # Unlike Path's, this test takes a folder that may not be read for an empty one.
    found = ((p, origin) for origin, paths in places.items() for p in paths if os.path.isfile(p))  # noqa: PTH113
    return next(found, (None, ""))


def _expand(executable: str, project: GodotProject) -> list[Path]:
    if "/" in executable or "\\" in executable:
        return [project.locate(executable)]
    folders = [each.strip('"') for each in os.environ.get("PATH", "").split(os.pathsep) if each]
    return [Path(folder, _with_extension(executable)) for folder in folders if executable]


def _with_extension(name: str) -> str:
    return f"{name}.exe" if PLATFORM == "windows" and not Path(name).suffix else name


def _explain_absence() -> Finding:
    if chosen := os.environ.get(_VARIABLE):
        text = f"{_VARIABLE} names {chosen}, which does not exist."
        return problem("sidecar", text, "Unset that variable, or point it at `folkmind`.")
    text = f"There is none at the setting {_SETTING}, in {_BUNDLE} or on PATH."
    return problem("sidecar", text, addon.REINSTALL)


def _try_out(executable: Path, project: GodotProject) -> Finding:
    allowed = project.setting("folkmind/deadlines/start_ms")
    seconds = (int(allowed) if allowed.isdecimal() else _START_MS) / 1000
    options = ["--tokenizer", str(project.tokenizer)] if project.tokenizer else []
    began = time.monotonic()
    try:
        with scratch_folder() as data, ExitStack() as stack:
            program, clean = [str(executable)], neutral_environment()
            ready = start_sidecar(stack, program, data, options, environment=clean, seconds=seconds)
            took = time.monotonic() - began
            with connect(*ready) as world:
                world.add_memory("Mara", {"content": "Wren returned my lantern"})
                found = world.search_memories("Mara", "lantern")
    except FolkmindError as error:
        cure = "Install Folkmind again, or unzip this platform's release into the project."
        if "tokenizer" in error.message:
            cure = "Mend that, or clear folkmind/sidecar/tokenizer."
        elif "is not ready after" in error.message:
            cure = f"On a slow machine, raise folkmind/deadlines/start_ms. Otherwise: {cure}"
        return problem("start", error.message, cure)
    if not found:
        return problem("start", "It answers, but lost a memory.", "Install Folkmind again.")
    return ok("start", f"It starts in {took:.1f} s, stores a memory and finds it again.")
