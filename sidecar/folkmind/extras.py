"""What to tell someone who lacks an optional part."""

import sys


def how_to_get(extra: str, is_bundle: bool = getattr(sys, "frozen", False)) -> str:
    if is_bundle:
        return f"Make the bundle again, with: folkmind bundle --extra {extra}"
    return f'In the folder of Folkmind, with the sidecar\'s Python, run: pip install ".[{extra}]"'
