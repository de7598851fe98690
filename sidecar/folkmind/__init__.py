"""Long-term memory for the characters of Godot 4 games.

The names in `__all__` are the public Python API. Every module below is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from folkmind_protocol import VERSION
from folkmind_protocol.errors import ErrorCode, FolkmindError

if TYPE_CHECKING:
    from folkmind.client.asynchronous import AsyncWorld, connect_async
    from folkmind.client.blocking import World, connect
    from folkmind.client.launching import launch
    from folkmind.tokens import make_token
    from folkmind_protocol.memories import Memory

__version__ = VERSION
__all__ = [
    "AsyncWorld",
    "ErrorCode",
    "FolkmindError",
    "Memory",
    "World",
    "connect",
    "connect_async",
    "launch",
    "make_token",
]

# Imported on first use, since the sidecar and its summary worker would also load the client.
_HOMES = {
    "AsyncWorld": "folkmind.client.asynchronous",
    "connect_async": "folkmind.client.asynchronous",
    "World": "folkmind.client.blocking",
    "connect": "folkmind.client.blocking",
    "launch": "folkmind.client.launching",
    "make_token": "folkmind.tokens",
    "Memory": "folkmind_protocol.memories",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'folkmind' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
