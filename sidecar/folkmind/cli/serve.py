"""`folkmind serve`, and the worker process that it starts."""

import gc
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from folkmind.cli.terminal import DataOption, data_folder


def _model_option(suffix: str, metavar: str, text: str) -> Any:
    return typer.Option(
        envvar=f"FOLKMIND_MODEL{suffix}",
        metavar=metavar,
        help=text,
        rich_help_panel="Language model (its key, if any, is read from FOLKMIND_MODEL_KEY)",
    )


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
    model: Annotated[str, _model_option("", "NAME", "The language model for converse.")] = "",
    model_url: Annotated[
        str, _model_option("_URL", "URL", "Its server, such as http://127.0.0.1:8080/v1.")
    ] = "",
    model_provider: Annotated[
        str, _model_option("_PROVIDER", "API", "openai (any compatible server) or anthropic.")
    ] = "openai",
    model_mode: Annotated[
        str, _model_option("_MODE", "MODE", "decision (openai's default) or tools (anthropic's).")
    ] = "",
    model_timeout: Annotated[
        float, _model_option("_TIMEOUT", "SECONDS", "How long the model may be silent.")
    ] = 30,
    model_options: Annotated[
        str, _model_option("_OPTIONS", "JSON", "Fields to add to each request to the model.")
    ] = "",
) -> None:
    """Run the sidecar. Once ready, it prints its URL and token as one line of JSON."""
    # Its arrays are small, and a pool of threads would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make objects that live for good, which the collector need not look at now or later.
    gc.disable()
    from folkmind.llm.options import KEY_VARIABLE, ModelOptions
    from folkmind.server.sidecar import Options, run

    gc.freeze()
    gc.enable()

    token = os.environ.get("FOLKMIND_TOKEN") or secrets.token_urlsafe(24)
    origins = allow_origin or ()
    key = os.environ.get(KEY_VARIABLE, "").strip()
    chosen = ModelOptions(
        model, model_provider, model_url, model_mode, model_timeout, model_options, key
    )
    services = embedding_model, tokenizer, chosen if model else None
    run(Options(data_folder(data), token, port, exit_with, origins, *services))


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
