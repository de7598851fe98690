"""The start of the summary worker, which only the sidecar runs."""

import os
import signal
from contextlib import suppress

import psutil

from folkmind.server.lifetime import when_process_ends


def run(sidecar_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the sidecar, which ends this one.
    when_process_ends(sidecar_pid, lambda: os._exit(0))
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    from folkmind.workers import highlights  # Slow, so it waits for the lower priority.

    highlights.serve()
