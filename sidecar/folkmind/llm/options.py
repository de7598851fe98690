"""Which model a sidecar uses. Whoever starts the sidecar chooses, never a client."""

import json
import math
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from folkmind_protocol.errors import ErrorCode, FolkmindError

KEY_VARIABLE = "FOLKMIND_MODEL_KEY"


@dataclass(frozen=True)
class ModelOptions:
    name: str
    provider: str
    url: str
    mode: str
    timeout: float
    extra: str
    key: str = field(repr=False)

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    @property
    def server(self) -> str:
        """For messages: without the password or the query that a URL may hold."""
        return urlsplit(self.url).netloc.rpartition("@")[2] or self.provider

    def extra_fields(self) -> dict[str, Any]:
        try:
            fields = json.loads(self.extra or "{}")
        except ValueError:
            fields = None
        if not isinstance(fields, dict):
            raise incomplete('--model-options must be a JSON object, such as {"top_p": 0.9}.')
        return fields

    def check(self) -> None:
        if self.provider not in ("openai", "anthropic"):
            raise incomplete("--model-provider must be openai or anthropic.")
        if self.mode not in ("", "tools", "decision"):
            raise incomplete("--model-mode must be tools or decision.")
        if not 0 < self.timeout < math.inf:
            raise incomplete("--model-timeout must be a number of seconds above 0.")
        if (self.url or self.provider == "openai") and not _is_web_address(self.url):
            raise incomplete(
                "--model-url (folkmind/model/url in Godot) must be the address of the model's"
                " server, such as http://127.0.0.1:8080/v1."
            )
        if self.provider == "anthropic" and not self.key:
            raise incomplete(f"Set {KEY_VARIABLE} in the sidecar's environment.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise incomplete(f"{KEY_VARIABLE} holds a character that no key has. Copy it again.")
        self.extra_fields()


def incomplete(cure: str) -> FolkmindError:
    return FolkmindError(ErrorCode.NO_MODEL, f"The language model cannot be used. {cure}")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
