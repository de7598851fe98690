"""A memory as it is given, changed, filtered and returned."""

from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationInfo, ValidatorFunctionWrapHandler, field_validator
from pydantic_core import PydanticKnownError

from folkmind_protocol import limits
from folkmind_protocol.facts import Facts
from folkmind_protocol.values import (
    Content,
    Flag,
    Fraction,
    Label,
    Message,
    Metadata,
    Name,
    Names,
    Seconds,
    Text,
    Timestamp,
)


class Memory(NamedTuple):
    """One thing that a character remembers.

    In the protocol it is a list with the fields in this order. Later versions may add fields at the
    end.
    """

    id: str
    timestamp: int
    category: str = "conversation"
    participants: tuple[str, ...] = ()
    content: str = ""
    summary: str = ""
    importance: float = 0.5
    location: str = "unknown"
    tags: tuple[str, ...] = ()
    pinned: bool = False
    secret: bool = False
    source: str = ""
    confidence: float = 1.0
    metadata: dict[str, Any] = {}  # noqa: RUF012 (a memory is never changed in place)
    active: bool = True
    summary_id: str = ""
    facts: tuple[dict[str, Any], ...] = ()
    actor: str = ""
    refuted: bool = False


class _Absent(str):
    """Tells a `content` that was left out from an empty one."""


class NewMemory(Message):
    """A memory to store. Only `content` is needed."""

    id: Name | None = Field(
        default=None, description="Unique within a character. If you give none, Folkmind makes one."
    )
    timestamp: Timestamp | None = Field(
        default=None,
        description="When it happened. If you give none, it is the world's present time.",
    )
    category: Label = Field(default="conversation", description="Any word, such as `event`.")
    participants: Names = Field(default_factory=list, description="Who took part.")
    facts: Facts = Field(
        default_factory=list, description="What it claims. Beliefs are made from these."
    )
    content: Content = Field(
        default=_Absent(),
        validate_default=True,
        description="What happened. You may leave it out if each fact's attribute has a `text`.",
    )
    summary: Text = Field(default="", description="A shorter text. Prompts prefer it to `content`.")
    importance: Fraction = Field(default=0.5, description="How important it is, from 0 to 1.")
    location: Label = Field(default="unknown", description="Where it happened.")
    tags: Names = Field(default_factory=list, description="Labels that you can use in a filter.")
    pinned: Flag = Field(default=False, description="A pinned memory never leaves the active set.")
    secret: Flag = Field(
        default=False,
        description="A secret is kept out of gossip. A token needs the scope `secrets` to see it.",
    )
    source: Label = Field(
        default="", description="Who told it. It is empty if the character knows it first-hand."
    )
    confidence: Fraction = Field(
        default=1.0, description="How much the character believes it, from 0 to 1."
    )
    metadata: Metadata = Field(
        default_factory=dict,
        description="The game's own data. It can be anything that JSON can hold.",
    )

    @field_validator("content", mode="wrap")
    @classmethod
    def _content_or_facts(
        cls, content: object, check: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        # Facts that were refused are missing from the data, and have an error of their own.
        if content == "" and info.data.get("facts", True):
            return ""
        if isinstance(content, _Absent):
            raise PydanticKnownError("missing")
        return check(content)


NewMemories = Annotated[list[NewMemory], Field(max_length=limits.MAX_COUNT)]


class MemoryChanges(Message):
    """The fields to replace in a memory. You can give any field of `NewMemory`.

    If you give an `id`, it must be the memory's present id.
    """

    id: Name | None = None
    timestamp: Timestamp | None = None
    category: Label | None = None
    participants: Names | None = None
    content: Content | None = None
    summary: Text | None = None
    importance: Fraction | None = None
    location: Label | None = None
    tags: Names | None = None
    pinned: Flag | None = None
    secret: Flag | None = None
    source: Label | None = None
    confidence: Fraction | None = None
    metadata: Metadata | None = None
    facts: Facts | None = None


class MemoryFilter(Message):
    """Conditions for memories. A memory must meet all the conditions that you give."""

    category: Label | None = Field(default=None, description="Has this category.")
    participant: Name | None = Field(default=None, description="Has this participant.")
    min_importance: Fraction | None = Field(default=None, description="Is at least this important.")
    after_timestamp: Seconds | None = Field(default=None, description="Is later than this.")
    before_timestamp: Seconds | None = Field(default=None, description="Is earlier than this.")
    tags: Names | None = Field(default=None, description="Has every one of these tags.")
    location: Label | None = Field(default=None, description="Has this location.")
    secret: Flag | None = Field(
        default=None, description="With true, is secret. With false, is not secret."
    )
    heard: Flag | None = Field(
        default=None, description="With true, has a `source`. With false, is known first-hand."
    )
    summary_id: Name | None = Field(
        default=None, description="Is one of the memories that this summary was made from."
    )
    include_consolidated: Flag | None = Field(
        default=None,
        description="Also look outside the active set. By default, only searches and `summary_id`"
        " do.",
    )
    actor: Name | None = Field(default=None, description="Is an event with this actor.")
    source: Name | None = Field(default=None, description="Was told by this character.")
    min_confidence: Fraction | None = Field(default=None, description="Is at least this certain.")
    refuted: Flag | None = Field(
        default=None, description="Has been refuted. With false: has not been refuted."
    )
