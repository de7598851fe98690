"""`folkmind serve`, and the worker process that it starts."""

import gc
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from folkmind.cli.terminal import DataOption, data_folder


def serve(
    data: DataOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    exit_with: Annotated[
        int | None,
        typer.Option(min=1, metavar="PID", help="Stop when this process ends or input closes."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let web pages from this origin connect. Repeatable."),
    ] = None,
    embedding_model: Annotated[
        str,
        typer.Option(
            envvar="FOLKMIND_EMBEDDING_MODEL",
            metavar="NAME",
            help="Also search by meaning, with this ONNX model: a hub name or a folder.",
        ),
    ] = "",
    tokenizer: Annotated[
        Path | None,
        typer.Option(
            envvar="FOLKMIND_TOKENIZER",
            metavar="PATH",
            help="Count the tokens of prompts exactly, with this tokenizer.json.",
        ),
    ] = None,
) -> None:
    """Run the sidecar. Once ready, it prints its URL and token as one line of JSON."""
    # Its arrays are small, and a pool of threads would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make objects that live for good, which the collector need not look at now or later.
    gc.disable()
    from folkmind.server.sidecar import Options, run

    gc.freeze()
    gc.enable()

    token = os.environ.get("FOLKMIND_TOKEN") or secrets.token_urlsafe(24)
    origins = allow_origin or ()
    run(Options(data_folder(data), token, port, exit_with, origins, embedding_model, tokenizer))


def summary_worker(exit_with: Annotated[int, typer.Option()]) -> None:
    import signal

    import psutil

    from folkmind.server.lifetime import when_process_ends

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the sidecar, which ends this one.
    when_process_ends(exit_with, lambda: os._exit(0))
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    from folkmind.workers import highlights

    highlights.serve()
