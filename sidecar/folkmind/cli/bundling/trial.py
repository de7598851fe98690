"""Runs a new bundle as a player's machine would, so that a broken one is never shipped."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from folkmind.cli.bundling import assembling
from folkmind.cli.scratch import scratch_folder
from folkmind.client.blocking import World, connect
from folkmind.client.sidecar_process import start_sidecar
from folkmind_protocol.errors import ErrorCode, FolkmindError

_SECONDS = 240
_QUOTED_CHARACTERS = 2000
_EXTRA_MODULES = {
    "llm": ("anthropic", "openai"),
    "semantic": ("huggingface_hub", "onnxruntime", "tokenizers"),
    "tokenizer": ("tokenizers",),
}
_FIRE = "The barn burned down"
_BREAKFAST = "Zoé said “the crème brûlée at the café is très bon” – and paid 5 €"
# As Excel saves it on a Western European Windows.
_SHEET = f"agent,content\r\nWren,{_BREAKFAST}\r\n"


def try_out(executable: Path, extras: Sequence[str]) -> None:
    try:
        _import_modules(executable, extras)
        with scratch_folder() as folder:
            (folder / "sheet.csv").write_bytes(_SHEET.encode("cp1252"))
            _run(executable, "import", str(folder / "sheet.csv"), f"--data={folder / 'data'}")
            _serve(executable, folder)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _failure(str(error)) from error


def _without_python() -> dict[str, str]:
    hidden = ("FOLKMIND_", "PYTHON", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "DYLD_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    return kept | {"PATH": "", "ORT_DISABLE_TELEMETRY": "1"}


def _import_modules(executable: Path, extras: Sequence[str]) -> None:
    modules = [
        path.removesuffix(".py").replace("/", ".").removesuffix(".__init__")
        for path in assembling.own_files()
        if path.endswith(".py") and not path.endswith("__main__.py")
        if sys.platform == "win32" or "windows" not in path
    ]
    wanted = {module for extra in extras for module in _EXTRA_MODULES[extra]}
    optional = {"psycopg"}.union(*_EXTRA_MODULES.values()) - wanted
    printed = _run(executable, "--missing-modules", *modules, *sorted(wanted))
    if missing := {name for name in printed.split() if name.partition(".")[0] not in optional}:
        raise _failure(f"It lacks {', '.join(sorted(missing))}.")


def _run(executable: Path, *arguments: str) -> str:
    result = subprocess.run(
        [executable, *arguments],
        env=_without_python(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_SECONDS,
    )
    if result.returncode != 0:
        raise _failure(result.stderr or f"It ended with code {result.returncode}.")
    return result.stdout


def _serve(executable: Path, folder: Path) -> None:
    program, data, log = [str(executable)], folder / "data", folder / "errors.txt"
    try:
        with ExitStack() as stack:
            address = start_sidecar(
                stack, program, data, environment=_without_python(), seconds=_SECONDS, log=log
            )
            with connect(*address, timeout=_SECONDS) as world:
                if [memory.content for memory in world.get_memories("Wren")] != [_BREAKFAST]:
                    raise ValueError("A sheet in Windows-1252 was read wrongly.")
                _remember_and_summarise(world, log)
    except (ValueError, FolkmindError) as error:
        raise _failure(f"{log.read_text('utf-8', 'replace')}\n{error}") from error


def _remember_and_summarise(world: World, log: Path) -> None:
    world.set_time(0, True)
    for day in range(8):
        world.add_memory("Mara", {"content": f"Ate lunch at table {day}", "importance": 0.5})
    world.add_memory("Mara", {"content": _FIRE, "importance": 0.4})
    if not world.search_memories("Mara", "burning barns"):
        raise ValueError("A search found nothing.")
    world.advance_time(30 * 24 * 3600)
    world.consolidate_old_memories("Mara")
    deadline = time.monotonic() + _SECONDS
    # A draft quotes the most important memories. Only the summary worker picks out the fire.
    while not any(
        memory.category == "summary" and _FIRE in memory.content
        for memory in world.get_memories("Mara")
    ):
        if b"summary worker" in log.read_bytes() or time.monotonic() > deadline:
            raise ValueError("The summary worker failed.")
        time.sleep(0.2)


def _failure(cause: str) -> FolkmindError:
    return FolkmindError(
        ErrorCode.INTERNAL,
        "The new bundle does not work, and was not kept. The "
        f"cause:\n{cause.strip()[-_QUOTED_CHARACTERS:]}\n",
    )
