"""What dev.py tells the person who runs it."""

import sys


class SetupError(Exception):
    """A failure whose message says what went wrong and what to do. Shown without a traceback."""


def announce(message: str) -> None:
    # Standard output belongs to the command that dev.py runs.
    print(f"==> {message}", file=sys.stderr, flush=True)
