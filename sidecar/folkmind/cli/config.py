"""Reads a command's options from a TOML file. A flag or a variable wins over the file."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from folkmind.cli.secret import read_text
from folkmind_protocol.errors import ErrorCode, FolkmindError

_PATHS = ("data", "tokenizer", "secret_file", "tls_cert", "tls_key")
_NAMES_OR_FOLDERS = ("embedding_model",)
_LISTS = ("allow_origin",)


def _apply(context: typer.Context, file: Path | None) -> Path | None:
    if file is None:
        return None
    try:
        given = tomllib.loads(read_text(file, "--config"))
    except tomllib.TOMLDecodeError as error:
        raise _invalid(file, f"it is not TOML: {error}") from None
    known = [str(each.name) for each in context.command.params if each.name != "config"]
    context.default_map = dict(_option(file, key, value, known) for key, value in given.items())
    return file


def _option(file: Path, key: str, value: Any, known: list[str]) -> tuple[str, Any]:
    from folkmind_protocol.validation import quoted, suggestion

    name = key.replace("-", "_")
    if name not in known:
        raise _invalid(file, f"there is no option {quoted(key)}{suggestion(name, known)}")
    if name in _LISTS:
        return name, [str(each) for each in (value if isinstance(value, list) else [value])]
    if isinstance(value, list | dict | bool):
        raise _invalid(file, f"{key} must be a string or a number")
    path = file.parent / str(value)
    is_path = name in _PATHS or (name in _NAMES_OR_FOLDERS and value and path.is_dir())
    # As text, so that it is checked as the flag's value would be.
    return name, str(path if is_path else value)


def _invalid(file: Path, cause: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, f"Cannot use {file}: {cause}.")


ConfigOption = Annotated[
    Path | None,
    typer.Option(
        envvar="FOLKMIND_CONFIG",
        metavar="PATH",
        callback=_apply,
        is_eager=True,
        help="A TOML file with any of these options.",
    ),
]
