"""How large an import may be. A small file can unpack to gigabytes, so that is measured first."""

import zlib
from collections.abc import Callable
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from folkmind.importing.findings import Findings
from folkmind_protocol.errors import FolkmindError
from folkmind_protocol.limits import MIB

MAX_UNPACKED_BYTES = 64 * MIB
MAX_CELLS = 2_000_000


def unzipped(data: bytes, is_wanted: Callable[[str], bool], findings: Findings) -> dict[str, bytes]:
    """The wanted members of a ZIP file. The others, such as pictures, stay packed."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if is_wanted(each.filename)]
            if sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
                raise too_large(findings)
            # Without a size, a member that understates its own would be unpacked whole.
            return {each.filename: archive.open(each).read(each.file_size + 1) for each in members}
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
        raise damaged(findings, error) from None


def inflated(data: bytes, findings: Findings) -> bytes:
    try:
        unpacked = zlib.decompressobj().decompress(data, MAX_UNPACKED_BYTES + 1)
    except zlib.error as error:
        raise damaged(findings, error) from None
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise too_large(findings)
    return unpacked


def too_large(findings: Findings) -> FolkmindError:
    return findings.error(
        "", f"holds more than {MAX_UNPACKED_BYTES // MIB} MiB of text once unpacked; split it up"
    )


def damaged(findings: Findings, error: Exception) -> FolkmindError:
    return findings.error(
        "", f"is damaged or cut short ({str(error)[:200]!r}); save it or download it again"
    )
