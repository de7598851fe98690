"""How an operation is declared. Clients and the reference are generated from these facts."""

import re
from collections.abc import Container
from enum import StrEnum
from typing import Any, ClassVar

from folkmind_protocol.values import Message


class Scope(StrEnum):
    """The right that a caller needs."""

    READ = "read"
    # The part of `WRITE` that is safe in a world which players share: see `in_play`.
    PLAY = "play"
    WRITE = "write"
    ADMIN = "admin"
    MODEL = "model"
    # No operation needs this alone. Without it, secret memories do not exist for the caller.
    SECRETS = "secrets"


class Call(StrEnum):
    """How GDScript makes the call."""

    QUEUED = "queued"
    BLOCKING = "blocking"
    SIGNALLED = "signalled"


def snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Operation(Message):
    """A request's arguments, in the order that every client takes them."""

    op: ClassVar[str]
    scope: ClassVar[Scope]
    call: ClassVar[Call]
    returns: ClassVar[Any]
    writes: ClassVar[bool]
    bulk: ClassVar[bool]
    fallback: ClassVar[Any]
    heavy: ClassVar[bool]
    replacing: ClassVar[bool]
    quota_exempt: ClassVar[bool]
    any_epoch: ClassVar[bool]
    needs_state: ClassVar[bool]
    hot: ClassVar[bool]
    lengthy: ClassVar[bool]
    in_play: ClassVar[bool]

    def __init_subclass__(
        cls,
        *,
        scope: Scope,
        call: Call = Call.BLOCKING,
        returns: Any = None,
        writes: bool | None = None,
        bulk: bool = False,
        fallback: Any = None,
        heavy: bool = False,
        replacing: bool = False,
        quota_exempt: bool = False,
        any_epoch: bool = False,
        needs_state: bool = True,
        hot: bool = False,
        lengthy: bool = False,
        in_play: bool = False,
    ) -> None:
        """Declares the operation's traits. Its name is its class name in snake case.

        `writes`: it carries a sequence number and applies once; by default, all but `READ` do.
        `bulk`: its size or time grows with the world, so it gets the long deadline.
        `fallback`: what GDScript returns on failure, where an empty value would mislead.
        `heavy`: it copies or reloads a whole world, so a rate limit charges more for it.
        `replacing`: it puts another playthrough in the place of this one.
        `quota_exempt`: a full world may still do it, since it makes room or takes none.
        `any_epoch`: it does no harm in a playthrough other than the one that it was made for.
        `needs_state`: false if it can be answered while the world's records are unreadable.
        `hot`: the addon holds its answers. Its arguments are plain values, and its result no list.
        `lengthy`: even a small request may take long, so its handler always runs on a thread.
        `in_play`: the scope `play` allows it too, since it is something that happens in a game.
        """
        super().__init_subclass__()
        cls.op = snake_case(cls.__name__)
        cls.scope = scope
        cls.call = call
        cls.returns = returns
        cls.writes = scope is not Scope.READ if writes is None else writes
        cls.bulk = bulk
        cls.fallback = fallback
        cls.heavy = heavy or replacing
        cls.replacing = replacing
        cls.quota_exempt = quota_exempt
        cls.any_epoch = any_epoch
        cls.needs_state = needs_state
        cls.hot = hot
        cls.lengthy = lengthy
        cls.in_play = in_play

    @classmethod
    def is_allowed(cls, scopes: Container[str]) -> bool:
        return cls.scope in scopes or (cls.in_play and Scope.PLAY in scopes)

    def changes_definitions(self) -> bool:
        """For an operation `in_play` that does so with some of its arguments."""
        return False
