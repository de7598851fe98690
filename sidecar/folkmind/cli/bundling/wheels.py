"""Downloads another platform's wheels of the packages that Folkmind requires."""

import os
import re
import subprocess
import sys
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

from uv import find_uv_bin

from folkmind.cli.bundling.layout import PYTHON_VERSION, Target
from folkmind_protocol.errors import ErrorCode, FolkmindError

_EXTRA_MARKER = re.compile(r"""(?:;| and) extra == ['"](.+)['"]$""")
# Older releases of onnxruntime require these, for tools that a bundle leaves out.
_NOT_NEEDED = ("coloredlogs", "humanfriendly", "mpmath", "pyreadline3", "sympy")
_QUOTED_CHARACTERS = 1500


def requirements(extras: Collection[str]) -> list[str]:
    declared = (_EXTRA_MARKER.split(line) for line in metadata.requires("folkmind") or ())
    chosen = [line for line, *extra in declared if not extra or extra[0] in extras]
    # An older numpy is much larger, and loads the parts that a bundle leaves out.
    return [*chosen, "numpy>=2"]


def install(target: Target, extras: Collection[str], scratch: Path) -> Path:
    """Returns the folder of the packages. pip would choose them for the builder's system."""
    wanted = "\n".join(requirements(extras))
    (scratch / "wanted.in").write_text(wanted, encoding="utf-8")
    # uv keeps an earlier result's versions where it can, so a game ships what it was made with.
    installed = {package.name: package.version for package in metadata.distributions()}
    versions = "".join(f"{name}=={version}\n" for name, version in installed.items())
    (scratch / "chosen.txt").write_text(versions, encoding="utf-8")
    left_out = [f"--no-emit-package={name}" for name in _NOT_NEEDED]
    for arguments in (
        ["compile", "wanted.in", "--output-file=chosen.txt", "--generate-hashes", *left_out],
        ["install", "--requirements=chosen.txt", "--require-hashes", "--no-deps", "--target=site"],
    ):
        _uv(arguments, target, extras, scratch)
    return scratch / "site"


def _uv(arguments: list[str], target: Target, extras: Collection[str], folder: Path) -> None:
    # onnxruntime has no wheels for an older macOS.
    oldest_macos = "13.0" if "semantic" in extras else "11.0"
    result = subprocess.run(
        [
            *(find_uv_bin(), "pip", *arguments, "--quiet", "--color=never", "--system-certs"),
            *(f"--python={sys.executable}", f"--python-version={PYTHON_VERSION}"),
            *(f"--python-platform={target.uv_name}", "--only-binary=:all:"),
        ],
        cwd=folder,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": oldest_macos},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode != 0:
        raise FolkmindError(
            ErrorCode.UNAVAILABLE,
            f"Could not download the packages for {target.platform} ({target.processor}, Python "
            f"{PYTHON_VERSION}). Check your internet connection, and try again. To use a mirror, "
            "set UV_DEFAULT_INDEX. If a package has no wheel, run this command with an older "
            f"Python. The cause:\n{result.stderr.strip()[:_QUOTED_CHARACTERS]}",
        )
