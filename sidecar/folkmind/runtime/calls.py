"""A request on its way through a world."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from folkmind.runtime.ledger import Stamp
from folkmind.world.callers import Caller
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.operation import Operation


@dataclass(slots=True)
class Call:
    """`request` is an error if it was invalid: as a write, it is still answered in order."""

    caller: Caller
    id: int
    request: Operation | FolkmindError
    stamp: Stamp | None = None
    is_large: bool = False
    # Whether the caller will hold the answer.
    holds: bool = False
    seconds_on_loop: float = 0.0
    seconds_on_thread: float = 0.0
    on_answer: Callable[[], None] | None = None

    def answer(self, outcome: Any) -> None:
        if self.stamp and isinstance(outcome, FolkmindError) and outcome.retryable:
            self.caller.halted_by = outcome
        self.caller.answer(self.id, outcome)
        if self.on_answer:
            self.on_answer()
