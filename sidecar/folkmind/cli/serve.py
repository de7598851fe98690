"""`folkmind serve`."""

import gc
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from folkmind.cli.config import ConfigOption
from folkmind.cli.secret import SecretFileOption, read_secrets
from folkmind.cli.terminal import DataOption, data_folder


def _options_of(panel: str) -> Callable[..., Any]:
    def option(variable: str, metavar: str, text: str, **rules: Any) -> Any:
        return typer.Option(
            envvar=f"FOLKMIND_{variable}",
            metavar=metavar,
            help=text,
            rich_help_panel=panel,
            **rules,
        )

    return option


_model = _options_of("Language model (its key, if any, is read from FOLKMIND_MODEL_KEY)")
_hosting = _options_of("Hosting")
_limit = _options_of("Limits of each world (only with a secret; 0 is none)")


def serve(
    config: ConfigOption = None,
    data: DataOption = None,
    port: Annotated[
        int, typer.Option(envvar="FOLKMIND_PORT", min=0, max=65535, help="0 takes any free port.")
    ] = 0,
    exit_with: Annotated[
        int | None,
        typer.Option(min=1, metavar="PID", help="Stop when this process ends or input closes."),
    ] = None,
    game_instances: Annotated[int, typer.Option(min=0, max=100, hidden=True)] = 0,
    allow_origin: Annotated[
        list[str] | None,
        _hosting("ALLOW_ORIGIN", "ORIGIN", "Let web pages from this origin connect. Repeatable."),
    ] = None,
    secret_file: SecretFileOption = None,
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
    model: Annotated[str, _model("MODEL", "NAME", "The language model for converse.")] = "",
    model_url: Annotated[
        str, _model("MODEL_URL", "URL", "Its server, such as http://127.0.0.1:8080/v1.")
    ] = "",
    model_provider: Annotated[
        str, _model("MODEL_PROVIDER", "API", "openai (any compatible server) or anthropic.")
    ] = "openai",
    model_mode: Annotated[
        str, _model("MODEL_MODE", "MODE", "decision (openai's default) or tools (anthropic's).")
    ] = "",
    model_timeout: Annotated[
        float, _model("MODEL_TIMEOUT", "SECONDS", "How long the model may be silent.")
    ] = 30,
    model_options: Annotated[
        str, _model("MODEL_OPTIONS", "JSON", "Fields to add to each request to the model.")
    ] = "",
    database: Annotated[
        str, _hosting("DATABASE", "URL", "Keep worlds in PostgreSQL: postgresql://user@host/name.")
    ] = "",
    database_connections: Annotated[
        int, _hosting("DATABASE_CONNECTIONS", "N", "The size of the pool.", min=3)
    ] = 12,
    lease_seconds: Annotated[
        float, _hosting("LEASE_SECONDS", "S", "How long it keeps its worlds if frozen.", min=0.5)
    ] = 10,
    host: Annotated[
        str, _hosting("HOST", "ADDRESS", "Where to listen. Beyond loopback it needs a secret.")
    ] = "127.0.0.1",
    public_url: Annotated[
        str, _hosting("PUBLIC_URL", "URL", "Where other sidecars send this one's players.")
    ] = "",
    tls_cert: Annotated[
        Path | None, _hosting("TLS_CERT", "PATH", "Serve wss:// with this PEM certificate chain.")
    ] = None,
    tls_key: Annotated[Path | None, _hosting("TLS_KEY", "PATH", "Its key, if apart.")] = None,
    heartbeat_seconds: Annotated[
        float, _hosting("HEARTBEAT_SECONDS", "S", "Sets how soon a dead peer is noticed.", min=0.05)
    ] = 2,
    idle_seconds: Annotated[
        float, _hosting("IDLE_SECONDS", "S", "When an unused world leaves memory.", min=0.05)
    ] = 300,
    max_connections: Annotated[
        int, _hosting("MAX_CONNECTIONS", "N", "0 is 10,000 if hosted, or else 256.", min=0)
    ] = 0,
    metrics_port: Annotated[
        int | None, _hosting("METRICS_PORT", "PORT", "Serve Prometheus.", min=0, max=65535)
    ] = None,
    metrics_host: Annotated[str, _hosting("METRICS_HOST", "ADDRESS", "Where.")] = "127.0.0.1",
    log_format: Annotated[str, _hosting("LOG_FORMAT", "FORMAT", "text or json.")] = "text",
    world_megabytes: Annotated[
        float, _limit("WORLD_MEGABYTES", "MIB", "Stored records, without slots.", min=0)
    ] = 64,
    world_slots: Annotated[int, _limit("WORLD_SLOTS", "N", "Save slots.", min=0)] = 20,
    world_connections: Annotated[int, _limit("WORLD_CONNECTIONS", "N", "Clients.", min=0)] = 64,
    world_rate: Annotated[float, _limit("WORLD_RATE", "N", "Requests a second.", min=0)] = 200,
) -> None:
    """Run the sidecar. Once ready, it prints its URL and token as one line of JSON."""
    # Its arrays are small, and a pool of threads would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports make objects that live for good, which the collector need not look at now or later.
    gc.disable()
    from folkmind.llm.options import KEY_VARIABLE, ModelOptions
    from folkmind.server.options import Options, WorldLimits
    from folkmind.server.sidecar import run

    gc.freeze()
    gc.enable()
    signing = read_secrets(secret_file)
    token = os.environ.get("FOLKMIND_TOKEN", "")
    if not token and (exit_with or not signing):
        token = secrets.token_urlsafe(24)
    key = os.environ.get(KEY_VARIABLE, "").strip()
    chosen = ModelOptions(
        model, model_provider, model_url, model_mode, model_timeout, model_options, key
    )
    world_limits = WorldLimits(world_megabytes, world_slots, world_connections, world_rate)
    options = Options(
        data=data_folder(data) if data or not database else None,
        token=token,
        secrets=tuple(signing),
        database=database,
        database_connections=database_connections,
        lease_seconds=lease_seconds,
        host=host,
        port=port,
        public_url=public_url,
        tls_cert=tls_cert,
        tls_key=tls_key,
        origins=allow_origin or (),
        exit_with=exit_with,
        game_instances=game_instances,
        heartbeat_seconds=heartbeat_seconds,
        idle_seconds=idle_seconds,
        max_connections=max_connections,
        world_limits=world_limits if signing else WorldLimits(),
        metrics_host=metrics_host,
        metrics_port=metrics_port,
        log_format=log_format,
        embedding_model=embedding_model,
        tokenizer=tokenizer,
        model=chosen if model else None,
    )
    run(options)
