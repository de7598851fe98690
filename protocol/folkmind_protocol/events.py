"""How an event is declared. Each stands beside the operations of its area."""

from typing import ClassVar

from folkmind_protocol.operation import snake_case


class Event:
    """A pushed message. On the wire its fields are a list, in order, which may grow."""

    event: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.event = snake_case(cls.__name__)
