"""Gives each running instance of a game a data folder of its own, or refuses it.

The folder's lock ends with the sidecar. A claim lasts as long as the game, so that no other
instance gets the folder while a sidecar is being restarted.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from folkmind.server.lifetime import is_alive
from folkmind_protocol.errors import ErrorCode, FolkmindError

_CLAIM_FILE = "game.json"
# A game that restarts itself starts the new instance before the old one has ended.
_QUIT_SECONDS = 3
# Less than the addon waits for a start. A kill loses nothing that was acknowledged.
_STOP_SECONDS = 15
_POLL_SECONDS = 0.05


class AlreadyRunning(FolkmindError):
    """Every folder that this instance may use belongs to another."""


def claim_folder(data: Path, game: int, instances: int) -> Path:
    """Returns the first of so many folders that no other instance has, once its sidecar is gone."""
    folders = [data, *(data / "instances" / str(n) for n in range(2, instances + 1))]
    give_up_at = time.monotonic() + _QUIT_SECONDS
    try:
        while not (folder := _claim_first_free(folders, game)):
            if time.monotonic() > give_up_at:
                message = f"The game is already running, and that instance uses {data}."
                raise AlreadyRunning(ErrorCode.FOLDER_IN_USE, message)
            time.sleep(_POLL_SECONDS)
    except OSError:
        return data  # Even on a full disk the game must start. The lock still keeps others out.
    return folder


def _claim_first_free(folders: list[Path], game: int) -> Path | None:
    with FileLock(folders[0] / "game.lock"):
        folder = next((each for each in folders if _is_free(each, game)), None)
        if folder is None:
            return None
        last_sidecar = _claimant(folder, "sidecar")
        with suppress(OSError, psutil.Error):
            _write_claim(folder, game)
    # Two sandboxes may give their sidecars the same number.
    if last_sidecar and last_sidecar.pid != os.getpid():
        _await_end(last_sidecar)
    return folder


def _is_free(folder: Path, game: int) -> bool:
    claimant = _claimant(folder, "game")
    return claimant is None or claimant.pid == game


def _claimant(folder: Path, role: str) -> psutil.Process | None:
    """That process, if it still runs. The time of its start tells it from a later one."""
    with suppress(OSError, ValueError, LookupError, TypeError, psutil.Error):
        pid, started = json.loads((folder / _CLAIM_FILE).read_bytes())[role]
        process = psutil.Process(pid)
        if process.create_time() == started and is_alive(process):
            return process
    return None


def _write_claim(folder: Path, game: int) -> None:
    roles = {"game": game, "sidecar": os.getpid()}
    claim = {role: [pid, psutil.Process(pid).create_time()] for role, pid in roles.items()}
    folder.mkdir(parents=True, exist_ok=True)
    (draft := folder / f"{_CLAIM_FILE}.new").write_text(json.dumps(claim), encoding="utf-8")
    draft.replace(folder / _CLAIM_FILE)


def _await_end(sidecar: psutil.Process) -> None:
    """Its game has ended or has given it up, so it is stopping, unless it is stuck."""
    kill_at = time.monotonic() + _STOP_SECONDS
    with suppress(psutil.Error):
        while is_alive(sidecar) and time.monotonic() < kill_at:
            time.sleep(_POLL_SECONDS)
        if is_alive(sidecar):
            sidecar.kill()
