"""The envelopes around operations, and how messages become WebSocket frames."""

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
    except msgpack.StackError:
        cause = "it is nested too deeply"
    except msgpack.ExtraData:
        cause = "more bytes follow the first value"
    except UnicodeDecodeError:
        cause = "a string is not UTF-8"
    except TypeError:
        cause = "a map has a list or a map as a key"
    except (ValueError, OverflowError) as error:
        cause = str(error) or "it has a byte that starts no value"
    raise FolkmindError(ErrorCode.MALFORMED, f"The message is not valid msgpack: {cause}.")


def frames(packed: bytes) -> Iterator[bytes]:
    """A packed message as it is sent: whole, or in parts if it is too large for one frame."""
    if len(packed) <= limits.MAX_FRAME_BYTES:
        yield packed
        return
    for start in range(0, len(packed), PART_BYTES):
        end = start + PART_BYTES
        yield pack([Tag.PART, packed[start:end], end >= len(packed)])


class PartJoiner:
    """Reads frames back into messages. After the last frame of one, `size` is its size."""

    def __init__(self) -> None:
        self._parts = bytearray()
        self.size = 0

    @property
    def held(self) -> int:
        """The bytes of the unfinished message so far."""
        return len(self._parts)

    def feed(self, frame: bytes) -> tuple[bool, Any]:
        """Returns whether a message is complete, and the message."""
        message = unpack(frame)
        match message:
            case [Tag.PART, bytes(part), bool(last)]:
                self._parts += part
                if not last:
                    return False, None
                frame = bytes(self._parts)
                self._parts.clear()
                message = unpack(frame)
        self.size = len(frame)
        return True, message


def too_large(subject: str, size: int, limit: int) -> FolkmindError:
    return FolkmindError(
        ErrorCode.TOO_LARGE,
        f"{subject} takes {size} bytes, and the limit is {limit}. Send less at a time.",
    )
