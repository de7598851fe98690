"""Compiles Python code, and packs it into zips that Python imports from.

Loose, it would be thousands of files: slow to copy and to scan, with paths too long for Windows.
"""

import functools
import io
import marshal
import warnings
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import PurePosixPath

from folkmind.cli.bundling.layout import Files


def compiled(files: Files) -> Files:
    return dict(
        (f"{path}c", _compile(path, content)) if path.endswith(".py") else (path, content)
        for path, content in files.items()
    )


def split_off_pure_packages(files: Files) -> tuple[Files, Files]:
    """Returns those that can be zipped, and those whose libraries or data must be real files."""
    impure = {_package_of(path) for path in files if not path.endswith(".pyc")}
    pure = {path: data for path, data in files.items() if _package_of(path) not in impure}
    return pure, {path: data for path, data in files.items() if path not in pure}


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A package without __init__ is found only by its folder's entry.
        for folder in sorted({str(f) for path in files for f in PurePosixPath(path).parents[:-1]}):
            archive.writestr(zipfile.ZipInfo(f"{folder}/"), b"")
        for path, content in sorted(files.items()):
            # Python reads its encodings before it can load zlib.
            is_read_early = path.startswith("encodings/")
            method = zipfile.ZIP_STORED if is_read_early else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(path), content, method)
    return buffer.getvalue()


# The platforms of one run share nearly all of their code.
@functools.cache
def _compile(path: str, source: bytes) -> bytes:
    with warnings.catch_warnings(action="ignore"):
        # Not optimised: help texts and tool descriptions are docstrings.
        code = compile(source, path, "exec", dont_inherit=True, optimize=0)
    # The empty fields would describe the source, which is not shipped.
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _package_of(path: str) -> str:
    return path.partition("/")[0]
