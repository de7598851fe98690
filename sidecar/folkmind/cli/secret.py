"""Where the commands get the secret that signs tokens. It is no flag, as others can read those."""

import os
from json import detect_encoding
from pathlib import Path
from typing import Annotated

import typer

from folkmind_protocol.errors import ErrorCode, FolkmindError

SecretFileOption = Annotated[
    Path | None,
    typer.Option(
        envvar="FOLKMIND_SECRET_FILE",
        metavar="PATH",
        help="A file with the secret that signs tokens, in place of FOLKMIND_SECRET.",
    ),
]


def read_secrets(file: Path | None) -> list[str]:
    """One to a line. The first signs; the others are earlier ones, still accepted."""
    text = os.environ.get("FOLKMIND_SECRET", "")
    if file is None and not text:
        return []
    from folkmind.tokens import require_strong, secrets_in

    if file is not None:
        text = read_text(file, "--secret-file")
    secrets = secrets_in(text)
    for secret in secrets:
        require_strong(secret, f"The secret in {file or 'FOLKMIND_SECRET'}")
    return secrets


def read_text(file: Path, flag: str) -> str:
    try:
        data = file.read_bytes()
        # Windows PowerShell's `>` writes UTF-16. Only Unicode is read, as a guess would not do.
        return data.decode(detect_encoding(data))
    except OSError as error:
        cause = error.strerror
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text"
    raise FolkmindError(ErrorCode.INVALID_ARGUMENT, f"Cannot read {flag} {file}: {cause}.")
