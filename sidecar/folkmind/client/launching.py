"""Starts a sidecar for a Python program."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, NoReturn

from folkmind.client.asynchronous import DEFAULT_TIMEOUT
from folkmind.client.blocking import World, connect
from folkmind.own_command import HIDDEN_WINDOW, own_command
from folkmind_protocol.errors import ErrorCode, FolkmindError

_STOP_SECONDS = 30


def launch(
    data_dir: str | os.PathLike[str],
    world: str = "default",
    *,
    embedding_model: str = "",
    tokenizer: str | os.PathLike[str] = "",
    model: Mapping[str, Any] | None = None,
    events: Iterable[str] | None = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> World:
    """Starts a sidecar on a data folder and connects to it. Closing the world stops it.

    `model` has a language model's `name`, and any of `url`, `provider`, `mode`, `timeout` and
    `options`, as the `--model` flags of `folkmind serve` take them.
    """
    command = own_command("serve", f"--data={os.fspath(data_dir)}", f"--exit-with={os.getpid()}")
    if embedding_model:
        command.append(f"--embedding-model={embedding_model}")
    if tokenizer:
        command.append(f"--tokenizer={os.fspath(tokenizer)}")
    for key, value in (model or {}).items():
        flag = "--model" if key == "name" else f"--model-{key}"
        command.append(f"{flag}={json.dumps(value) if isinstance(value, Mapping) else value}")
    with ExitStack() as stack:
        # A file, since a pipe that nobody reads would freeze the sidecar once it is full.
        errors = stack.enter_context(tempfile.TemporaryFile())
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            creationflags=HIDDEN_WINDOW,
        )
        stack.callback(_stop, process)
        assert process.stdout
        line = process.stdout.readline()
        if not line:
            process.wait()
            errors.seek(0)
            _raise_failure(errors.read().decode(errors="replace").strip())
        ready = json.loads(line)
        connected = connect(ready["url"], ready["token"], world, events=events, timeout=timeout)
        stack.callback(connected._on_close.close)
        connected._on_close = stack.pop_all()
        return connected


def _stop(process: "subprocess.Popen[bytes]") -> None:
    try:
        process.communicate(timeout=_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()


def _raise_failure(output: str) -> NoReturn:
    for code in ErrorCode:
        if output.endswith(f" [{code}]"):
            message = output.rpartition("Error: ")[2].removesuffix(f" [{code}]")
            raise FolkmindError(code, message)
    raise FolkmindError(ErrorCode.UNAVAILABLE, f"The sidecar did not start: {output[-2000:]}")
