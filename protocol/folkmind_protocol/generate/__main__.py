"""`python -m folkmind_protocol.generate [--check]`, from the root of the repository."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from folkmind_protocol.generate import index


def _files() -> Iterator[tuple[str, str]]:
    yield from index.render().items()
    # Only now, since these import the index that has just been written.
    from folkmind_protocol.generate import gdscript, python, reference, result_classes

    for module in (gdscript, result_classes, python, reference):
        yield from module.render().items()


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the files that follow from the protocol.")
    parser.add_argument("--check", action="store_true", help="only fail if any is out of date")
    check = parser.parse_args().check
    if not Path("protocol/folkmind_protocol").is_dir():
        sys.exit("Run this from the root of Folkmind's repository.")
    stale = []
    for name, text in _files():
        path = Path(name)
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(name)
            if not check:
                path.write_text(text, encoding="utf-8", newline="\n")
    if check and stale:
        sys.exit(f"Out of date: {', '.join(stale)}. Run `python -m folkmind_protocol.generate`.")
    print(f"Wrote {', '.join(stale)}" if stale else "The generated files are up to date.")


main()
