"""`folkmind token`."""

from secrets import token_urlsafe
from typing import Annotated

import typer

from folkmind.cli.secret import SecretFileOption, read_secrets
from folkmind_protocol.errors import ErrorCode, FolkmindError


def _print_new_secret(asked: bool) -> None:
    if asked:
        print(token_urlsafe(48))
        raise typer.Exit


def token(
    world: Annotated[str, typer.Argument(help="The one world that the token opens.")],
    scope: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="read, play, write, secrets, model or admin. Repeatable.",
            show_default="read and write",
        ),
    ] = None,
    expires_in: Annotated[float, typer.Option(metavar="SECONDS", help="Its lifetime.")] = 3600,
    subject: Annotated[
        str, typer.Option(help="Names the holder, for limits, logs and revoking.")
    ] = "",
    secret_file: SecretFileOption = None,
    new_secret: Annotated[
        bool,
        typer.Option(
            "--new-secret", callback=_print_new_secret, is_eager=True, help="Print a new secret."
        ),
    ] = False,
) -> None:
    """Print a token for one world of a hosted sidecar, signed with FOLKMIND_SECRET."""
    from folkmind.tokens import PLAYER_SCOPES, make_token

    secrets = read_secrets(secret_file)
    if not secrets:
        raise FolkmindError(
            ErrorCode.INVALID_ARGUMENT,
            "Give the sidecar's secret in FOLKMIND_SECRET or with --secret-file."
            " `folkmind token --new-secret` makes one.",
        )
    scopes = " ".join(scope or PLAYER_SCOPES).replace(",", " ")
    print(make_token(secrets[0], world, scopes=scopes, expires_in=expires_in, subject=subject))
