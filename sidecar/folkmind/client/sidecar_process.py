"""Starts a sidecar as a child process, reads its ready line, and stops it."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from folkmind.own_command import HIDDEN_WINDOW
from folkmind_protocol.errors import ErrorCode, FolkmindError

_STOP_SECONDS = 30
_QUOTED_CHARACTERS = 2000


def start_sidecar(
    stack: ExitStack,
    program: Sequence[str],
    data: str | os.PathLike[str],
    options: Sequence[str] = (),
    *,
    environment: Mapping[str, str] | None = None,
    seconds: float | None = None,
    log: Path | None = None,
) -> tuple[str, str]:
    """Returns its URL and token. It runs until the stack closes, and `log` gets its errors."""
    # A file, since a pipe that nobody reads would freeze the sidecar once it is full.
    errors = stack.enter_context(log.open("w+b") if log else tempfile.TemporaryFile())  # noqa: SIM115
    serve = ["serve", f"--data={os.fspath(data)}", f"--exit-with={os.getpid()}"]
    try:
        process = subprocess.Popen(
            [*program, *serve, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=environment,
            creationflags=HIDDEN_WINDOW,
        )
    except OSError as error:
        raise _not_started(f"The system cannot run it: {error.strerror}.") from None
    stack.callback(_stop, process)
    address = None
    with ThreadPoolExecutor(1) as reader:
        try:
            if address := reader.submit(_read_address, process).result(seconds):
                return address
            outcome = f"It ended with code {process.wait(seconds)}."
        except (TimeoutError, subprocess.TimeoutExpired):
            outcome = f"It is not ready after {seconds:g} seconds."
        finally:
            if not address:
                _kill(process)  # This also ends the read.
    errors.seek(0)
    raise _not_started(outcome, errors.read().decode(errors="replace").strip())


def _read_address(process: "subprocess.Popen[bytes]") -> tuple[str, str] | None:
    for line in process.stdout or ():
        with suppress(ValueError, LookupError, TypeError):
            ready = json.loads(line)
            return str(ready["url"]), str(ready["token"])
    return None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        try:
            process.communicate(timeout=_STOP_SECONDS)  # The end of its input stops it.
        except subprocess.TimeoutExpired:
            _kill(process)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        # On Windows the executable that pip installs is a launcher, with the sidecar as its child.
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()


def _not_started(outcome: str, output: str = "") -> FolkmindError:
    """The sidecar's own error, if its output ends with one."""
    for code in ErrorCode:
        if output.endswith(f" [{code}]"):
            return FolkmindError(code, output.rpartition("Error: ")[2].removesuffix(f" [{code}]"))
    message = f"The sidecar did not start. {outcome} {output[-_QUOTED_CHARACTERS:]}"
    return FolkmindError(ErrorCode.UNAVAILABLE, message.strip())
