"""How a sidecar is set up, and what set-ups are refused."""

import ipaddress
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from folkmind.llm.options import ModelOptions
from folkmind.tokens import require_strong
from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError

_HOSTED_CONNECTIONS = 10_000


@dataclass(frozen=True)
class WorldLimits:
    """What each world may use. 0 is no limit."""

    megabytes: float = 0
    slots: int = 0
    connections: int = 0
    requests_per_second: float = 0


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `folkmind serve`, which also has their defaults."""

    # None with a database, unless a log file is wanted.
    data: Path | None
    # Opens every world with every scope. Empty if only signed tokens are accepted.
    token: str = field(repr=False)
    secrets: Sequence[str] = field(repr=False)
    database: str = field(repr=False)
    database_connections: int
    lease_seconds: float
    host: str
    port: int
    public_url: str
    tls_cert: Path | None
    tls_key: Path | None
    origins: Sequence[str]
    exit_with: int | None
    # How many instances of the game may have data of their own. 0 unless the addon starts it.
    game_instances: int
    heartbeat_seconds: float
    idle_seconds: float
    max_connections: int
    world_limits: WorldLimits
    metrics_host: str
    metrics_port: int | None
    log_format: str
    embedding_model: str
    tokenizer: Path | None
    model: ModelOptions | None

    @property
    def is_hosted(self) -> bool:
        """Whether it serves others than the one game that it belongs to."""
        return bool(self.secrets or self.database)

    @property
    def heartbeat(self) -> float:
        # A game at a breakpoint answers no pings.
        return self.heartbeat_seconds if self.is_hosted else 0

    @property
    def connection_limit(self) -> int:
        usual = _HOSTED_CONNECTIONS if self.is_hosted else limits.MAX_CONNECTIONS
        return self.max_connections or usual

    def check(self) -> None:
        if not is_loopback(self.host):
            if not self.secrets:
                raise _refused(
                    f"--host {self.host} lets other machines connect, so it needs a secret in"
                    " FOLKMIND_SECRET or --secret-file. `folkmind token --new-secret` makes one."
                )
            if self.database and not self.public_url:
                raise _refused(
                    "Other sidecars send players to this one, so give its own address with"
                    " --public-url, such as wss://memory-1.example.com."
                )
        if self.secrets and self.token and not (self.exit_with and is_loopback(self.host)):
            require_strong(self.token, "Beside a secret, FOLKMIND_TOKEN")
        if self.public_url and not _is_websocket_url(self.public_url):
            raise _refused("--public-url must look like wss://HOST:PORT or ws://HOST:PORT.")
        for origin in self.origins:
            # A browser's is compared exactly, so any other would silently let nobody in.
            if not re.fullmatch(r"null|[a-z][a-z0-9+.-]*://[^/*,\sA-Z]+", origin):
                raise _refused(
                    f"--allow-origin {origin} must look like https://game.example.com: in lower"
                    " case, with no path, final slash or wildcard."
                )
        if self.tls_key and not self.tls_cert:
            raise _refused("--tls-key needs --tls-cert.")
        if self.log_format not in ("text", "json"):
            raise _refused("--log-format must be text or json.")
        for name, value in (vars(self) | vars(self.world_limits)).items():
            if isinstance(value, float) and not math.isfinite(value):
                raise _refused(f"{name.replace('_', ' ').capitalize()} must be a finite number.")


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def url_of(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def _is_websocket_url(url: str) -> bool:
    try:
        parse_uri(url)
    except (InvalidURI, ValueError):
        return False
    return True


def _refused(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_ARGUMENT, message)
