"""How a feature lists the hot reads whose answers a game gets when it watches a character."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from folkmind_protocol.operation import Operation

# As an argument, it stands for every value that is not listed. The handler gets it as a name that
# nobody has, since no real one holds this character.
ANY = "\0"


class Question(NamedTuple):
    """A hot read with all of its arguments, in order. Its handler gives the answer."""

    operation: type[Operation]
    arguments: tuple[Any, ...]


class SameAnswer(NamedTuple):
    """Questions that differ only in their last argument, and are too many to ask one by one."""

    operation: type[Operation]
    arguments: tuple[Any, ...]
    last_arguments: Iterable[str]
    answer: bool


Questions: TypeAlias = Iterable[Question | SameAnswer]
