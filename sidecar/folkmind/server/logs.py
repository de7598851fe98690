"""The sidecar's log: a file in the data folder, and standard error."""

import json
import logging
import queue
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from folkmind.storage.disk import explaining_failures

_FILE_BYTES = 2 * 1024 * 1024
_LINES_HELD = 4096
_FLUSH_SECONDS = 0.2
_FIELDS = ("world", "subject", "peer", "code")


class _StandardError(logging.Handler):
    """Writes on a thread and drops what does not fit, as a paused game reads none of its pipe."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str] = queue.Queue(_LINES_HELD)
        threading.Thread(target=self._write, name="folkmind-log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(self.format(record))

    def flush(self) -> None:
        give_up_at = time.monotonic() + _FLUSH_SECONDS
        while self._lines.unfinished_tasks and time.monotonic() < give_up_at:
            time.sleep(0.002)

    def _write(self) -> None:
        # A file object, since only that writes Unicode to a Windows console. Not sys.stderr, whose
        # lock a blocked write would hold when the interpreter ends.
        with suppress(OSError), open(2, "wb", closefd=False) as stream:
            while True:
                stream.write(f"{self._lines.get()}\n".encode(errors="backslashreplace"))
                stream.flush()
                self._lines.task_done()


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
        }
        line |= {name: value for name in _FIELDS if (value := getattr(record, name, ""))}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


def start_logging(data: Path | None, log_format: str) -> None:
    handlers: list[logging.Handler] = [_StandardError()]
    if data:
        with explaining_failures(data):
            data.mkdir(parents=True, exist_ok=True)
            handlers.append(RotatingFileHandler(data / "sidecar.log", "a", _FILE_BYTES, 1, "utf-8"))
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    for handler in handlers:
        handler.setFormatter(_JsonLines() if log_format == "json" else text)
    logging.raiseExceptions = False  # A full disk must not add to the trouble.
    logging.basicConfig(level=logging.WARNING, handlers=handlers)
    logging.getLogger("folkmind").setLevel(logging.INFO)
    # It reports each refused or broken connection with a traceback.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
