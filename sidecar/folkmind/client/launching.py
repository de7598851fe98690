"""Starts a sidecar for a Python program."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any

from folkmind.client.asynchronous import DEFAULT_TIMEOUT
from folkmind.client.blocking import World, connect
from folkmind.client.sidecar_process import start_sidecar
from folkmind.own_command import own_command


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
    given = {"embedding-model": embedding_model, "tokenizer": os.fspath(tokenizer)}
    options = [f"--{flag}={value}" for flag, value in given.items() if value]
    for key, value in (model or {}).items():
        flag = "--model" if key == "name" else f"--model-{key}"
        options.append(f"{flag}={json.dumps(value) if isinstance(value, Mapping) else value}")
    with ExitStack() as stack:
        url, token = start_sidecar(stack, own_command(), data_dir, options)
        connected = connect(url, token, world, events=events, timeout=timeout)
        stack.callback(connected._on_close.close)
        connected._on_close = stack.pop_all()
        return connected
