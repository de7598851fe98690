"""The value types that messages are made of.

They are strict, except where Godot cannot help it: its JSON makes every number a float.
"""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import to_json

from folkmind_protocol import limits


class Message(BaseModel):
    """A validated map. An unknown key is an error, since it is most likely a typing mistake."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,  # Keeps start-up short: a validator is built at its first use.
    )


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("contains a NUL character, at which Godot would cut it short; remove it")
    return text


def _not_blank(text: str) -> str:
    if not text or text.isspace():
        raise ValueError("must not be blank")
    return text


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _whole_seconds(value: object) -> object:
    return math.floor(value) if isinstance(value, float) and math.isfinite(value) else value


def _json_value(value: object, depth: int) -> object:
    if depth > limits.MAX_NESTING:
        raise ValueError(f"is nested more than {limits.MAX_NESTING} levels deep")
    match value:
        case str():
            return _without_nul(value)
        case float() if not math.isfinite(value):
            raise ValueError(f"contains {value}; only finite numbers can be stored")
        case int() if not -(2**63) <= value < 2**63:
            raise ValueError(f"contains {value}, which does not fit Godot's 64-bit integer")
        case None | int() | float():
            return value
        case list():
            return [_json_value(item, depth + 1) for item in value]
        case dict():
            converted = {_json_key(key): _json_value(value[key], depth + 1) for key in value}
            if len(converted) < len(value):
                raise ValueError("has a number and a string that spell the same key")
            return converted
    raise ValueError(f"contains {type(value).__name__}; use text, numbers, lists and maps")


def _json_key(key: object) -> str:
    if isinstance(key, bool) or not isinstance(key, str | int):
        raise ValueError(f"has a key of type {type(key).__name__}; keys must be text or integers")
    return _without_nul(str(key))


def _metadata(value: object) -> object:
    converted = _json_value(value, 1)
    size = len(to_json(converted))
    if size > limits.MAX_METADATA_BYTES:
        raise ValueError(f"takes {size} bytes; the limit is {limits.MAX_METADATA_BYTES}")
    return converted


WHOLE = BeforeValidator(_whole)

Flag = Annotated[bool, Field(strict=True)]
Label = Annotated[
    str, Field(strict=True, max_length=limits.MAX_NAME_LENGTH), AfterValidator(_without_nul)
]
Name = Annotated[Label, AfterValidator(_not_blank)]
Names = Annotated[list[Name], Field(max_length=limits.MAX_LABELS)]
Text = Annotated[
    str, Field(strict=True, max_length=limits.MAX_TEXT_LENGTH), AfterValidator(_without_nul)
]
Content = Annotated[Text, AfterValidator(_not_blank)]
Integer = Annotated[int, Field(strict=True, ge=-(2**53), le=2**53), WHOLE]
Count = Annotated[int, Field(strict=True, ge=0, le=2**53), WHOLE]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Fraction = Annotated[Number, Field(ge=0, le=1)]
Seconds = Annotated[Number, Field(ge=-limits.MAX_SECONDS, le=limits.MAX_SECONDS)]
Duration = Annotated[Number, Field(ge=0, le=limits.MAX_SECONDS)]
Timestamp = Annotated[
    int,
    Field(strict=True, ge=-limits.MAX_SECONDS, le=limits.MAX_SECONDS),
    BeforeValidator(_whole_seconds),
]
Metadata = Annotated[dict[str, Any], BeforeValidator(_metadata)]
JsonMap = Annotated[dict[str, Any], BeforeValidator(lambda value: _json_value(value, 1))]
