"""The `folkmind` command."""

import sys

from folkmind_protocol.errors import FolkmindError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would otherwise take the ANSI code page, and fail on most names.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    # No command for users, and Typer would make this process a third larger.
    if sys.argv[1:2] == ["summary-worker"]:
        from folkmind.cli import summary_worker

        summary_worker.run(int(sys.argv[-1]))
        return
    from folkmind.cli.commands import app
    from folkmind.cli.terminal import printable

    try:
        # On Windows it would otherwise expand wildcards, variables and ~ in a folder's name.
        app(prog_name="folkmind", windows_expand_args=False)
    except (FolkmindError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
