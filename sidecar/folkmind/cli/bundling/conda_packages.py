"""Downloads another platform's Python, and the libraries that it needs, from conda-forge.

The packages are only read. Installing them would rewrite binaries, and break macOS's signatures.
"""

import asyncio
import hashlib
import os
import posixpath
from pathlib import Path
from typing import NamedTuple

import platformdirs
import rattler
from rattler import exceptions
from rattler.package_streaming import PackageArchive, download_bytes

from folkmind.cli.bundling.layout import PYTHON_VERSION, Files, Target
from folkmind_protocol.errors import ErrorCode, FolkmindError

CHANNEL_VARIABLE = "FOLKMIND_CONDA_CHANNEL"
_SECONDS = 900
_OLDEST_SYSTEMS = {
    "windows": {"__win": "10"},
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"},
    "macos": {"__unix": "0", "__osx": "11.0"},
}
# A player's system has the C and C++ libraries. The rest serve modules that a bundle leaves out,
# and readline would bring the GPL into a game. libuuid's package lacks its own licence text.
_NOT_NEEDED = (
    *("ucrt", "libgcc", "libstdcxx", "libgomp", "_openmp", "ld_impl", "python_abi"),
    *("tk", "ncurses", "readline", "libnsl", "libuuid", "libxcrypt", "tzdata"),
)
_CONSTRAINTS = (
    # Some builds of SQLite take 30 MB of Unicode tables with them.
    "icu <0.0a0",
    # Not the free-threaded build, which needs other wheels.
    f"python_abi * *_cp{PYTHON_VERSION.replace('.', '')}",
)


class CondaPackage(NamedTuple):
    name: str
    version: str
    licence: str
    files: Files


def fetch_python(target: Target) -> list[CondaPackage]:
    try:
        return asyncio.run(_fetch(target))
    except exceptions.SolverError as error:
        raise FolkmindError(
            ErrorCode.NOT_FOUND,
            f"conda-forge has no Python {PYTHON_VERSION} for {target.conda_name}. Run this command "
            f"with another version of Python. The cause:\n{error}",
        ) from error
    # rattler's errors have no base class, and a cut download raises a bare one.
    except (exceptions.GatewayError, exceptions.InvalidChannelError, RuntimeError) as error:
        raise _not_downloaded(f"Python for {target.platform}", str(error)) from error


async def _fetch(target: Target) -> list[CondaPackage]:
    cache = platformdirs.user_cache_path("folkmind", appauthor=False) / "bundles"
    cache.mkdir(parents=True, exist_ok=True)
    client = rattler.Client.default_client(timeout=_SECONDS)
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _OLDEST_SYSTEMS[target.platform].items()
    ]
    records = await rattler.solve(
        [os.environ.get(CHANNEL_VARIABLE) or "conda-forge"],
        # Before 3.13, libmpdec is a part of Python, whose package lacks its licence.
        [f"python {PYTHON_VERSION}.*", "libmpdec"],
        gateway=rattler.Gateway(cache / "index", client=client),
        platforms=[rattler.Subdir(target.conda_name), rattler.Subdir("noarch")],
        virtual_packages=system,
        constraints=_CONSTRAINTS,
    )
    return [
        CondaPackage(
            record.name.normalized,
            str(record.version),
            record.license or "",
            await _read(await _download(record, client, cache)),
        )
        for record in records
        if not record.name.normalized.startswith(_NOT_NEEDED)
    ]


async def _download(record: rattler.RepoDataRecord, client: rattler.Client, cache: Path) -> Path:
    file = cache / f"{record.subdir}-{record.file_name}"
    # Checked at each use, so a file that an interruption cut short is fetched again.
    if not file.is_file() or hashlib.sha256(file.read_bytes()).digest() != record.sha256:
        content = await download_bytes(client, record.url)
        if hashlib.sha256(content).digest() != record.sha256:
            raise _not_downloaded(record.file_name, "It does not match its published hash.")
        file.write_bytes(content)
    return file


async def _read(file: Path) -> Files:
    """A link becomes a copy, since Windows, zips and Godot's asset installer lose links."""
    archive = await PackageArchive.from_path(file)
    files: Files = {}
    links: dict[str, str] = {}
    for section in ("info", "pkg"):
        async for entry in archive.stream(section):
            if entry.is_file:
                files[entry.name] = await entry.read()
            elif entry.link_target:
                start = posixpath.dirname(entry.name) if entry.is_symlink else ""
                links[entry.name] = posixpath.normpath(posixpath.join(start, entry.link_target))
    while found := [link for link, target in links.items() if target in files]:
        files |= {link: files[links.pop(link)] for link in found}
    return files


def _not_downloaded(what: str, cause: str) -> FolkmindError:
    return FolkmindError(
        ErrorCode.UNAVAILABLE,
        f"Could not download {what} from conda-forge. Check your internet connection, and try "
        f"again. To use a mirror, set {CHANNEL_VARIABLE}. The cause:\n{cause}",
    )
