"""A fact, as a memory carries it."""

import math
from typing import Annotated

from pydantic import Field, PlainValidator

from folkmind_protocol import limits
from folkmind_protocol.values import Flag, Message, Name, Seconds

# The built-in attribute that says who somebody really is.
IDENTITY = "is"
# The built-in attributes of kind `many`, for what a speaker says and promises in a conversation.
NOTED, PROMISED = "noted", "promised"


def _value(value: object) -> object:
    if isinstance(value, str):
        if not value.strip() or "\0" in value or len(value) > limits.MAX_NAME_LENGTH:
            raise ValueError(f"should have 1 to {limits.MAX_NAME_LENGTH} characters, and no NUL")
    elif not isinstance(value, int | float):
        given = "null" if value is None else f"a {type(value).__name__}"
        raise ValueError(f"should be text, a number, or true or false, got {given}")
    elif not (abs(value) <= 2**53 and math.isfinite(value)):
        raise ValueError(f"is {value}; a number must be finite and within 2^53")
    # Godot's JSON makes every number a float.
    return int(value) if isinstance(value, float) and value.is_integer() else value


Value = Annotated[str | float | int | bool, PlainValidator(_value)]


class Fact(Message):
    """One thing that a memory claims, such as that the key's place is the chest."""

    subject: Name = Field(description="Who or what it is about.")
    attribute: Name = Field(description="The subject's property, such as `place`.")
    value: Value = Field(description="Text, a number, or true or false.")
    negated: Flag = Field(default=False, description="The claim is that this is not the value.")
    due: Seconds | None = Field(
        default=None, description="For a promise: the time at which `belief_due` is raised."
    )


Facts = Annotated[list[Fact], Field(max_length=limits.MAX_FACTS)]
