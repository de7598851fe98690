"""What an examination reports."""

from enum import StrEnum
from functools import partial
from typing import NamedTuple


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    PROBLEM = "problem"


class Finding(NamedTuple):
    """`cure` is empty if all is well, or if `text` quotes an error that names its own."""

    level: Level
    subject: str
    text: str
    cure: str = ""


ok = partial(Finding, Level.OK)
warning = partial(Finding, Level.WARNING)
problem = partial(Finding, Level.PROBLEM)
