"""Notices when the process that started this one is gone."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.2


def when_input_closes(then: Callable[[], object]) -> None:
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
            if sys.platform == "win32":
                process.wait()  # There, a status comes from listing every process of the system.
            else:
                while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(_POLL_SECONDS)
        except psutil.AccessDenied:
            return  # It may well be alive, and the input is still watched.
        except psutil.NoSuchProcess:
            pass
        then()

    threading.Thread(target=watch, name="folkmind-parent", daemon=True).start()
