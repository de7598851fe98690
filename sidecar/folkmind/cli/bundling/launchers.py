"""The program of a bundle. It starts the bundle's Python, and gives it its own path."""

from importlib import resources

from folkmind.cli.bundling import bytecode
from folkmind.cli.bundling.layout import ENTRY_MODULE, LIBRARIES, Files, Target

# Paths hold any Unicode, whatever the player's locale.
_ARGUMENTS = f"-X utf8 -m {ENTRY_MODULE}"
_SCRIPT = """\
#!/bin/sh
# Starts Folkmind. `command -p` finds the system's tools also with an empty PATH.
self=$0
if [ -L "$self" ]; then self=$(command -p readlink -f "$self"); fi
case $self in /*) ;; *) self=$PWD/$self ;; esac
for processor in "$(command -p uname -m)" arm64 x86_64; do
  python=${{self%/*}}/{libraries}/$processor/{python}
  if [ -f "$python" ]; then
    # Zips and copies through Windows lose the permission to run.
    [ -x "$python" ] || command -p chmod +x "$python"
    exec "$python" {arguments} "$self" "$@"
  fi
done
echo "${{self%/*}}/{libraries} is missing or incomplete. Install it again." >&2
exit 1
"""


def launcher(target: Target) -> bytes:
    if target.platform != "windows":
        return _SCRIPT.format(
            libraries=LIBRARIES, python=target.python, arguments=_ARGUMENTS
        ).encode()
    # The launcher that pip gives to every command. It is a console program, since the sidecar needs
    # its pipes. It finds its command line just before a zip at its own end.
    program = resources.files("distlib").joinpath("t64.exe").read_bytes()
    python = f"<launcher_dir>/{target.folder}/{target.python}".replace("/", "\\")
    return program + f"#!{python} {_ARGUMENTS}\r\n".encode() + bytecode.zipped({})


def search_path(target: Target, entries: list[str]) -> Files:
    """The file that tells Python where its modules are, and makes it ignore any other Python."""
    lines = "".join("../" * target.python.count("/") + f"{entry}\n" for entry in entries)
    return {f"{target.python.removesuffix('.exe')}._pth": lines.encode()}
