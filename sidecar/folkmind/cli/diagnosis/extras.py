"""Whether the sidecar has what the project's models need. No model is asked or downloaded."""

import os
import socket
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from folkmind.cli.diagnosis.findings import Finding, ok, problem
from folkmind.cli.diagnosis.installation import Installation
from folkmind.cli.godot_project import GodotProject
from folkmind.extras import how_to_get
from folkmind.llm.options import KEY_VARIABLE, ModelOptions
from folkmind_protocol.errors import FolkmindError

_CONNECT_SECONDS = 5


def examine(project: GodotProject, sidecar: Installation) -> Iterator[Finding]:
    if project.tokenizer and (lack := _lack("tokenizer", "tokenizer", ["tokenizers"], sidecar)):
        yield lack
    if project.embedding_model:
        yield _examine_embedding(project.embedding_model, sidecar)
    if name := project.option("FOLKMIND_MODEL", "model/name"):
        yield from _examine_model(_model_options(name, project), sidecar)


def _lack(subject: str, extra: str, needed: list[str], sidecar: Installation) -> Finding | None:
    missing = ", ".join(name for name in needed if name not in sidecar.packages)
    cure = how_to_get(extra, sidecar.is_bundle)
    return problem(subject, f"The sidecar lacks {missing}.", cure) if missing else None


def _examine_embedding(model: str, sidecar: Installation) -> Finding:
    folder = Path(model) if Path(model).is_absolute() else None
    needed = ["onnxruntime", "tokenizers", *([] if folder else ["huggingface_hub"])]
    if folder and not ((folder / "tokenizer.json").is_file() and any(folder.rglob("*.onnx"))):
        text = f"{folder} is not a folder with a tokenizer.json and an .onnx file."
        return problem("embedding", text, "Correct folkmind/sidecar/embedding_model.")
    lack = _lack("embedding", "semantic", needed, sidecar)
    return lack or ok("embedding", f"The sidecar has the packages for {model}.")


def _model_options(name: str, project: GodotProject) -> ModelOptions:
    def option(key: str, default: str = "") -> str:
        return project.option(f"FOLKMIND_MODEL_{key.upper()}", f"model/{key}", default)

    try:
        timeout = float(option("timeout", "30"))
    except ValueError:
        timeout = 0
    key = os.environ.get(KEY_VARIABLE, "").strip()
    provider = option("provider", "openai")
    return ModelOptions(
        name, provider, option("url"), option("mode"), timeout, option("options"), key
    )


def _examine_model(options: ModelOptions, sidecar: Installation) -> Iterator[Finding]:
    try:
        options.check()
    except FolkmindError as error:
        cure = "Correct that under folkmind/model in the project's settings."
        yield problem("model", error.message, cure if "--model" in error.message else "")
        return
    if lack := _lack("model", "llm", [options.provider], sidecar):
        yield lack
    if options.url:
        yield _examine_server(options)
    elif not lack:
        yield ok("model", f"{options.name} has its package and a key.")


def _examine_server(options: ModelOptions) -> Finding:
    parts = urlsplit(options.url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        socket.create_connection((parts.hostname, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        text = f"Nothing answers at {options.server} ({error})."
        return problem("model", text, "Start the model's server, or correct folkmind/model/url.")
    return ok("model", f"The server of {options.name} at {options.server} takes connections.")
