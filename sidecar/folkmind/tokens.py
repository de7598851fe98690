"""Tokens that admit their holder to one world for a while: JSON Web Tokens, signed with HS256."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.operation import Scope
from folkmind_protocol.validation import quoted, suggestion

PLAYER_SCOPES = ("read", "write")
# HS256 is only as strong as its key, and anyone with a token can guess at that offline.
SHORTEST_SECRET = 32
_AUDIENCE = "folkmind"
_ALGORITHM = "HS256"
# How far a backend's clock may be ahead. Some libraries set "nbf" to their own present, unasked.
_CLOCK_SKEW_SECONDS = 60
# As seconds this is the year 5138, and as milliseconds 1973.
_LATEST_EXPIRY = 10**11


@dataclass(frozen=True)
class Grant:
    """What a connection may do. By default everything, for ever, as the sidecar's own token may."""

    scopes: frozenset[str] = frozenset(Scope)
    world: str | None = None
    expires_at: float | None = None
    subject: str = ""
    # 0 for a token that does not say, which a revoking therefore always reaches.
    issued_at: float = 0
    # Whom its requests and connections are charged to: the subject, or else this very token.
    holder: str = ""

    @property
    def is_admin(self) -> bool:
        return Scope.ADMIN in self.scopes


def make_token(
    secret: str,
    world: str,
    *,
    scopes: Iterable[str] = PLAYER_SCOPES,
    expires_in: float = 3600,
    subject: str = "",
) -> str:
    """Returns a token for one world. Call it on a backend: the secret must never reach a game.

    `secret` may be the whole text of a secret file, whose first line signs.
    `scopes` are any of "read", "play", "write", "secrets", "model" and "admin". `expires_in` is in
    seconds. `subject` names the holder, for the limits, the log and `revoke_tokens`.
    """
    import jwt

    if isinstance(secret, str):
        secret = secrets_in(secret)[0]
    require_strong(secret)
    if not isinstance(world, str) or not 0 < len(world) <= limits.MAX_NAME_LENGTH:
        raise _invalid(f"world must be a name of 1 to {limits.MAX_NAME_LENGTH} characters.")
    if not 0 < expires_in < _LATEST_EXPIRY / 2:
        raise _invalid(f"expires_in must be a lifetime in seconds, above 0, got {expires_in}.")
    wanted = scopes.split() if isinstance(scopes, str) else list(scopes)
    known = [scope.value for scope in Scope]
    for scope in wanted:
        if scope not in known:
            raise _invalid(
                f"There is no scope {quoted(scope)}{suggestion(scope, known)}."
                f" The scopes are {', '.join(known)}."
            )
    claims = {
        "aud": _AUDIENCE,
        "world": world,
        "scope": " ".join(dict.fromkeys(wanted)),
        "exp": math.ceil(time.time() + expires_in),
    }
    return jwt.encode(
        claims | ({"sub": str(subject), "iat": time.time()} if subject else {}), secret, _ALGORITHM
    )


def read_token(token: str, secrets: Sequence[str]) -> Grant:
    import jwt

    for secret in secrets:
        try:
            claims = jwt.decode(
                token,
                secret,
                [_ALGORITHM],
                audience=_AUDIENCE,
                options={"require": ["exp", "world"], "verify_iat": False},
                leeway=_CLOCK_SKEW_SECONDS,
            )
        except jwt.InvalidSignatureError:
            continue
        except jwt.ExpiredSignatureError:
            raise _expired() from None
        except (jwt.PyJWTError, OverflowError, TypeError) as error:
            raise _refused(f"The token cannot be used: {error}.") from None
        expires_at = int(claims["exp"])
        if expires_at <= time.time():
            raise _expired()
        if expires_at > _LATEST_EXPIRY:
            raise _refused('The token\'s claim "exp" must be seconds since 1970, not milliseconds.')
        world, scope = claims["world"], claims.get("scope", " ".join(PLAYER_SCOPES))
        if not isinstance(world, str) or not isinstance(scope, str):
            raise _refused('The token\'s claims "world" and "scope" must be strings.')
        scopes = frozenset(scope.split()) & frozenset(Scope)
        subject, issued_at = str(claims.get("sub", "")), claims.get("iat", 0)
        if not isinstance(issued_at, int | float) or issued_at > _LATEST_EXPIRY:
            issued_at = 0
        holder = f"subject {subject}" if subject else token
        return Grant(scopes, world, expires_at, subject, issued_at, holder)
    raise _refused("The token was signed with another secret than this sidecar's.")


def secrets_in(text: str) -> list[str]:
    """One to a line, and at least one, be it empty."""
    lines = text.removeprefix("\ufeff").splitlines()
    return [line.strip() for line in lines if line.strip()] or [""]


def require_strong(secret: str, name: str = "The secret") -> None:
    if not isinstance(secret, str) or len(secret) < SHORTEST_SECRET:
        raise _invalid(
            f"{name} must be a string of at least {SHORTEST_SECRET} characters."
            " `folkmind token --new-secret` makes one."
        )


def _invalid(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)


def _expired() -> FolkmindError:
    return _refused("The token has expired. Get a new one.")


def _refused(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.UNAUTHORIZED, message)
