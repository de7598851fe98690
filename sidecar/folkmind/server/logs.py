"""The sidecar's log: a file in the data folder, and standard error."""

import logging
import os
import queue
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from folkmind.storage.disk import explaining_failures

_FILE_BYTES = 2 * 1024 * 1024
_LINES_HELD = 256


class _StandardError(logging.Handler):
    """Writes on a thread and drops what does not fit, as a paused game reads none of its pipe."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str] = queue.Queue(_LINES_HELD)
        threading.Thread(target=self._write, name="folkmind-log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(self.format(record))

    def _write(self) -> None:
        with suppress(OSError):
            while True:
                os.write(2, f"{self._lines.get()}\n".encode(errors="backslashreplace"))


def start_logging(data: Path) -> None:
    with explaining_failures(data):
        file = RotatingFileHandler(data / "sidecar.log", "a", _FILE_BYTES, 1, "utf-8")
    logging.raiseExceptions = False  # A full disk must not add to the trouble.
    logging.basicConfig(
        level=logging.WARNING,
        format="%(asctime)s %(levelname)s %(message)s",
        handlers=[file, _StandardError()],
    )
    logging.getLogger("folkmind").setLevel(logging.INFO)
    # It reports each refused or broken connection with a traceback.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
