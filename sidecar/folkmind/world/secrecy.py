"""What a caller without the `secrets` scope may see of an event."""

from typing import Any

from folkmind_protocol.events import Event
from folkmind_protocol.memories import Memory


class SecretText(str):
    """Marks a field that makes its whole event secret. On the wire it is plain text."""

    __slots__ = ()


class SecretDetail(str):
    """Marks a field that is emptied, in an event that is otherwise public."""

    __slots__ = ()


def without_secrets(event: Event) -> Event | None:
    """The event as such a caller may see it, or None. The given one is left as it is.

    It goes by the fields' values and not by the event's type, so it covers events added later.
    """
    shortened: dict[str, Any] = {}
    for name, value in vars(event).items():
        if isinstance(value, SecretDetail):
            shortened[name] = ""
        if not _holds_secret(value):
            continue
        if not isinstance(value, list):
            return None
        shortened[name] = [item for item in value if not _holds_secret(item)]
        if not shortened[name]:
            return None
    return type(event)(**vars(event) | shortened) if shortened else event


def _holds_secret(value: object) -> bool:
    if isinstance(value, Memory):
        return value.secret
    if isinstance(value, dict):
        return any(map(_holds_secret, value.values()))
    if isinstance(value, list | tuple):
        return any(map(_holds_secret, value))
    return isinstance(value, SecretText)
