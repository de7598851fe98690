"""Turns Python arguments into bytes for the wire."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgpack

from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.memories import Memory, NewMemory
from folkmind_protocol.wire import too_large

# Room for the envelope around the arguments.
_ENVELOPE_BYTES = 512


def packed_arguments(op: str, args: dict[str, Any], limit: int) -> bytes:
    """Packs at the call, so that changing an argument afterwards does not change a replay."""
    given = {name: value for name, value in args.items() if value is not None}
    packer = msgpack.Packer(default=_plain, strict_types=True)
    pieces = [packer.pack_map_header(len(given))]
    for name, value in given.items():
        try:
            pieces += packer.pack(name), packer.pack(value)
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            message = f"{op}: {name} cannot be sent: {error}"
            raise FolkmindError(ErrorCode.INVALID_ARGUMENT, message) from None
    packed = b"".join(pieces)
    if len(packed) + _ENVELOPE_BYTES > limit:
        raise too_large(op, len(packed) + _ENVELOPE_BYTES, limit)
    return packed


def _plain(value: object) -> object:
    if isinstance(value, Memory):
        # These two are the sidecar's to decide.
        return {name: getattr(value, name) for name in NewMemory.model_fields}
    if isinstance(value, str):
        return str.__str__(value)
    if type(value) is int:
        raise OverflowError("it has an integer of more than 64 bits")
    for plain in (int, float):
        if isinstance(value, plain):
            return plain(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"it has a {type(value).__name__}; use text, numbers, lists and dictionaries")
