"""Notices when the process that started this one is gone."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.2


def fill_missing_streams() -> None:
    """Or the first files that are opened would be read as the input, and get the log's lines."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        # Windows has no zombies, and a status there comes from listing every process.
        is_zombie = sys.platform != "win32" and process.status() == psutil.STATUS_ZOMBIE
        return process.is_running() and not is_zombie
    return False


def when_input_closes(then: Callable[[], object]) -> None:
    if sys.stdin is None:
        return  # Godot 4.4 on Linux and macOS gives none to any child after its first.
    # On Windows, a blocked read of standard input stalls whatever else touches that handle,
    # such as loading a library. So the read is of a private copy.
    watched = os.dup(0)
    with open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        with suppress(OSError):
            while os.read(watched, 4096):
                pass
        then()

    threading.Thread(target=watch, name="folkmind-input", daemon=True).start()


def when_process_ends(pid: int, then: Callable[[], object]) -> None:
    """Needed beside the input, which stays open if a later child of the game inherited it."""

    def watch() -> None:
        try:
            process = psutil.Process(pid)
            while is_alive(process):
                time.sleep(_POLL_SECONDS)
        except psutil.AccessDenied:
            return  # It may well be alive, and the input is still watched.
        except psutil.NoSuchProcess:
            pass
        then()

    threading.Thread(target=watch, name="folkmind-parent", daemon=True).start()
