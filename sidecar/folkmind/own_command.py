"""How to start another process of this same program."""

import subprocess
import sys

HIDDEN_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def own_command(*arguments: str) -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, *arguments]
    # -P keeps a folder named folkmind in the working directory from being imported instead.
    return [sys.executable, "-P", "-m", "folkmind", *arguments]
