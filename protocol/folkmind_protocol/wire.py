"""The envelopes around operations, and how messages become WebSocket frames."""

import asyncio
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated, Any

import msgpack
from pydantic import ConfigDict, Field

from folkmind_protocol import limits
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.values import Flag, Label, Message, Name, Names, Text

HELLO_ID = 0
PART_BYTES = limits.MAX_FRAME_BYTES // 2
_UNPACKED_AT_ONCE = 64 * 1024
# A list of three that begins with `Tag.PART`, in any of the widths that msgpack allows.
_PART_START = re.compile(rb"(\x93|\xdc\x00\x03|\xdd\x00{3}\x03)([\xcc-\xd3]\x00*)?\x04")
_UNPACKING_ERRORS = (ValueError, OverflowError, TypeError)
_CAUSES = {
    msgpack.StackError: "it is nested too deeply",
    msgpack.ExtraData: "more bytes follow the first value",
    UnicodeDecodeError: "a string is not UTF-8",
    TypeError: "a map has a list or a map as a key",
}
_Serial = Annotated[int, Field(strict=True, ge=0, lt=2**63)]


class Tag(IntEnum):
    """The first item of each message that is a list."""

    REPLY = 0
    ERROR = 1
    EVENT = 2
    EPOCH = 3
    PART = 4
    HELD = 5


class Hello(Message):
    """The first message of a connection."""

    model_config = ConfigDict(extra="ignore")

    protocol: _Serial = Field(description="The protocol version.")
    token: Text = Field(description="The sidecar's token.")
    world: Name = Field(
        default="default", description="The world to open. It is created if it does not exist."
    )
    client: Name = Field(description="A random id that the client keeps across reconnections.")
    events: Names = Field(
        default_factory=list, description="The events that the sidecar should send."
    )


class Subscribe(Message):
    """The arguments of `subscribe`."""

    events: Names


class Hold(Message):
    """The arguments of `hold`."""

    generation: _Serial
    watched: Annotated[list[Label], Field(max_length=limits.MAX_COUNT)]


class Request(Message):
    """A call of an operation."""

    id: _Serial = Field(description="It is returned with the answer. The hello has the id 0.")
    op: Name = Field(description="The operation.")
    args: dict[Any, Any] = Field(default_factory=dict, description="Its arguments, by name.")
    seq: _Serial = Field(
        default=0, description="For writes: 1 for the client's first write, then 2, and so on."
    )
    oldest: _Serial = Field(
        default=0, description="For writes: the lowest `seq` that has no answer yet."
    )
    epoch: _Serial = Field(
        default=0, description="For writes: the epoch that the client knew when it made the write."
    )
    hold: Flag = Field(
        default=False, description="For hot reads: keep the answer current from now on."
    )


def pack(message: object) -> bytes:
    packed: bytes = msgpack.packb(message)
    return packed


def unpack(data: bytes) -> Any:
    try:
        return msgpack.unpackb(data, strict_map_key=False)
    except _UNPACKING_ERRORS as error:
        raise _malformed(error) from None


async def unpack_gradually(data: bytes) -> Any:
    """Lets other work in between the slices of a large message."""
    if len(data) <= _UNPACKED_AT_ONCE:
        return unpack(data)
    unpacker = msgpack.Unpacker(strict_map_key=False, max_buffer_size=len(data))
    try:
        for start in range(0, len(data), _UNPACKED_AT_ONCE):
            unpacker.feed(data[start : start + _UNPACKED_AT_ONCE])
            for message in unpacker:
                if unpacker.tell() < len(data):
                    raise msgpack.ExtraData(message, b"")
                return message
            await asyncio.sleep(0)
        raise ValueError("it ends in the middle of a value")
    except _UNPACKING_ERRORS as error:
        raise _malformed(error) from None


def _malformed(error: Exception) -> FolkmindError:
    known = (cause for sort, cause in _CAUSES.items() if isinstance(error, sort))
    cause = next(known, str(error) or "it has a byte that starts no value")
    return FolkmindError(ErrorCode.MALFORMED, f"The message is not valid msgpack: {cause}.")


def frames(packed: bytes) -> Iterator[bytes]:
    """A packed message as it is sent: whole, or in parts if it is too large for one frame."""
    if len(packed) <= limits.MAX_FRAME_BYTES:
        yield packed
        return
    for start in range(0, len(packed), PART_BYTES):
        end = start + PART_BYTES
        yield pack([Tag.PART, packed[start:end], end >= len(packed)])


class PartJoiner:
    """Joins frames back into packed messages."""

    def __init__(self) -> None:
        self._parts = bytearray()

    @property
    def held(self) -> int:
        """The bytes of the unfinished message so far."""
        return len(self._parts)

    def feed(self, frame: bytes) -> bytes | None:
        """Returns the message that the frame completes, if it does."""
        match _PART_START.match(frame) and unpack(frame):
            case [Tag.PART, bytes(part), bool(last)]:
                self._parts += part
                if not last:
                    return None
                frame = bytes(self._parts)
                self._parts.clear()
        return frame


def too_large(subject: str, size: int, limit: int) -> FolkmindError:
    return FolkmindError(
        ErrorCode.TOO_LARGE,
        f"{subject} takes {size} bytes, and the limit is {limit}. Send less at a time.",
    )
