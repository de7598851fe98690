"""Reads the file or folder that `folkmind import` was given, and says what it passes over."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from folkmind.importing.files import is_importable, may_be_card, why_no_card
from folkmind.importing.text import decode_text
from folkmind.importing.workbooks import WORKBOOK_SUFFIXES
from folkmind.runtime.exports import is_export
from folkmind_protocol.errors import ErrorCode, FolkmindError
from folkmind_protocol.limits import MAX_BULK_BYTES, MIB

_MAX_EXPORT_BYTES = 2**31
_TOO_LARGE = f"is over {MAX_BULK_BYTES // MIB} MiB"


def export_text(file: Path) -> str:
    """Empty unless the file is an exported world, which may be larger than other files."""
    size = file.stat().st_size
    if size > MAX_BULK_BYTES:
        with file.open("rb") as stream:
            start = stream.read(4096).replace(b"\0", b"").decode("ascii", "ignore")
        if not is_export(start):
            return ""
        if size > _MAX_EXPORT_BYTES:
            raise _refusal(f"{file} is an export of over {_MAX_EXPORT_BYTES // MIB} MiB.")
    with suppress(FolkmindError):  # The readers of the other formats will say what is wrong.
        text = decode_text(file.name, file.read_bytes())
        return text if is_export(text) else ""
    return ""


def read_path(path: Path, warn: Callable[[str], None]) -> dict[str, bytes]:
    files = _chosen(path, warn) if path.is_dir() else [path]
    if not files:
        raise _refusal(
            f"{path} holds no spreadsheet, character card, lorebook, *_memories.json or"
            " relationships.json."
        )
    if sum(file.stat().st_size for file in files) > MAX_BULK_BYTES:
        raise _refusal(f"{path} {_TOO_LARGE}, which is the limit of one import. Split it up.")
    return {file.name: file.read_bytes() for file in files}


def _chosen(folder: Path, warn: Callable[[str], None]) -> list[Path]:
    by_reason: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        by_reason.setdefault(_reason_to_pass_over(file), []).append(file)
    chosen = by_reason.pop("", [])
    for reason, (first, *others) in by_reason.items():
        also = f" (also {', '.join(file.name for file in others)})" if others else ""
        warn(f"{first.name}: {reason}; it was left out{also}")
    return chosen


def _reason_to_pass_over(file: Path) -> str:
    if file.is_dir():
        return "is a folder, which needs an import of its own"
    if file.suffix.lower() in WORKBOOK_SUFFIXES and file.with_suffix(".csv").is_file():
        return "has a CSV file of the same name, which is read in its place"
    if file.is_file() and is_importable(file.name):
        return ""
    if file.is_file() and may_be_card(file.name):
        is_huge = file.stat().st_size > MAX_BULK_BYTES
        return _TOO_LARGE if is_huge else why_no_card(file.name, file.read_bytes())
    return "is not a kind of file that Folkmind reads"


def _refusal(message: str) -> FolkmindError:
    return FolkmindError(ErrorCode.INVALID_IMPORT, message)
